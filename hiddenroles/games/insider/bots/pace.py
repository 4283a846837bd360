"""When bots speak: at a person's pace, and no more often than their share."""

from collections.abc import Hashable
from random import Random

from hiddenroles.games.insider.rules.options import may_suspect, waiting_for
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.typed import MOST_QUESTIONS
from hiddenroles.kit import Pace

SECONDS_A_QUESTION = 12
"""How often a table asks. A person's turn is left free, whether they take it or not."""
FIRST_QUESTION_SECONDS = 5
PATIENCE_SECONDS = 10
"""How long past its turn a bot waits for a quiet moment, before it joins the queue."""


class InsiderPace(Pace[InsiderState]):
    def cue(self, public: InsiderState, seat: int) -> Hashable | None:
        if public.phase in ("questions", "time_up"):
            open_ = public.open_questions
            if seat == public.leader:
                return (public.step, open_[0].number) if open_ else None
            if public.phase == "time_up" or public.times_asked.get(seat, 0) >= MOST_QUESTIONS:
                return None
            if any(question.asker == seat for question in open_):
                return None
            if open_ and _until_turn(public, seat) > -PATIENCE_SECONDS:
                return None
            return public.step, public.times_asked.get(seat, 0)
        if may_suspect(public, seat):
            return public.step, len(public.suspicions)
        if public.phase == "discussion" and set(public.seats) - public.away - {*public.suspicions}:
            return None
        return (public.step,) if seat in waiting_for(public) else None

    def seconds(self, public: InsiderState, seat: int, rng: Random) -> float:
        match public.phase:
            case "questions" if seat != public.leader:
                return max(_until_turn(public, seat) + rng.uniform(-3, 3), rng.uniform(3, 5))
            case "questions" | "time_up" | "word":
                return rng.uniform(1.5, 3)
            case "discussion" if may_suspect(public, seat):
                return rng.uniform(3, 7)
            case "vote" | "tie_break":
                return rng.uniform(2, 5)
        return rng.uniform(4, 6)  # Time for everyone to read the board.


def _until_turn(public: InsiderState, seat: int) -> float:
    """The seconds from the latest question or answer to a seat's turn, which may be past."""
    askers, asked = public.askers, public.questions.values()
    now = max([0.0, *(q.seconds for q in asked), *(a.seconds for a in public.answers[-1:])])
    own = max((each.seconds for each in asked if each.asker == seat), default=None)
    if own is not None:
        return own + SECONDS_A_QUESTION * len(askers) - now
    assert public.leader is not None
    place = (seat - public.leader - 1) % len(public.names)
    return FIRST_QUESTION_SECONDS + SECONDS_A_QUESTION * place - now


PACE = InsiderPace()

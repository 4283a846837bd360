"""Who steered an ended match: an estimate from its public questions and the word."""

from dataclasses import dataclass

from hiddenroles.games.insider.reasoning.narrowing import Narrowing, narrow_down, words_at_the_start
from hiddenroles.games.insider.reasoning.suspicion import chances, evidence, weight
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.words.knowledge import knowledge

MOST_UNREAD = 1 / 3
"""The share of Yes and No answers that the table may fail to follow. Past it, all looks lucky."""
TELLING = 1.5
"""The least weight of a question that gives the Insider away."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Step(Narrowing):
    """An answered question, with each seat's chance of being the Insider after it."""

    chances: tuple[float, ...]


@dataclass(frozen=True)
class Steering:
    """A whole match's estimate. With False trail, its chances leave room for no Insider."""

    words: int
    """How many fit at the start."""
    prior: tuple[float, ...]
    steps: list[Step]
    most_telling: Step | None
    """The Insider's luckiest question, if any was lucky."""


def narrowing(state: InsiderState) -> list[Narrowing]:
    """The answered questions, or none where the table cannot follow the match."""
    if not state.answered or (word := _row_of_word(state)) is None:
        return []
    steps = list(narrow_down(state, word))
    telling = [step for step in steps if step.question.answer != "dont_know"]
    unread = sum(step.bits is None for step in telling)
    return steps if telling and unread <= MOST_UNREAD * len(telling) else []


def steering(state: InsiderState) -> Steering | None:
    narrowed, word = narrowing(state), _row_of_word(state)
    if word is None or not narrowed:
        return None

    def after(count: int) -> tuple[float, ...]:
        found = chances(state, evidence(state, narrowed[:count]), "insider", {})
        return tuple(found.get(seat, 0.0) for seat in state.seats)

    steps = [
        Step(s.question, s.words_left, s.bits, s.outcomes, s.is_disputed, chances=after(count))
        for count, s in enumerate(narrowed, 1)
    ]
    own = (step for step in steps if state.roles[step.question.asker] == "insider")
    lucky = [step for step in own if weight(step, "insider") >= TELLING]
    most_telling = max(lucky, key=lambda step: weight(step, "insider"), default=None)
    return Steering(int(words_at_the_start(state, word).sum()), after(0), steps, most_telling)


def _row_of_word(state: InsiderState) -> int | None:
    return knowledge(state.deck.language).find_word(state.word or "")

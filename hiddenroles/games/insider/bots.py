"""Zasvěcenec without people: simulated by bots, or stepped through in a notebook."""

from collections.abc import Callable, Iterator
from math import log
from random import Random

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import BotTable, GameBots, Stepping, Translator

TIMEOUT_SHARE = 0.25
LATE_TAP_SHARE = 0.1


def play_out(simulated: BotTable[InsiderState, m.Move]) -> None:
    """Bots cannot talk, so chance makes up the time that talking takes."""
    match, moment = simulated.match, simulated.moment
    rules, state = match.rules, match.referee
    while not state.outcome:
        step, limit = state.step, rules.hourglass(state)
        pause = _talking_time(state, limit, moment.rng)
        runs_out = limit is not None and moment.seconds + pause >= limit
        if limit is not None and runs_out:
            pause = limit - moment.seconds
        simulated.seconds += pause
        moment.seconds += pause
        if runs_out:
            simulated.happen(None, rules.time_up(state, moment))
        else:
            seat = moment.rng.choice(rules.waiting_for(state))
            # Chance says whether a guess came just before the end.
            missed = state.phase == "time_up" and moment.rng.random() >= LATE_TAP_SHARE
            simulated.move(seat, [m.NotGuessed()] if missed else match.options(seat))
        if state.step != step:
            moment.seconds = 0.0


def _talking_time(state: InsiderState, limit: int | None, rng: Random) -> float:
    if limit is None:
        return rng.uniform(1, 6)
    if state.phase == "discussion":
        return rng.uniform(0.2, 1.2) * limit
    # Every second tap of a random Leader is the guess, so guesses come at half this rate.
    return rng.expovariate(-2 * log(TIMEOUT_SHARE) / limit)


def _fill_in(move: m.Move, draw_word: Callable[[], str]) -> m.Move:
    if isinstance(move, m.SetWord | m.Ask | m.Guess) and move.text is None:
        return type(move)(draw_word())
    return move


BOTS = GameBots(
    thinking_seconds=(2.5, 7.0),
    demo_settings={"question_seconds": 60, "discussion_seconds": 30, "voting": "phones"},
    caveat="Bots do not talk, so these figures say nothing about people.",
    play_out=play_out,
    fill_in=_fill_in,
)


class InsiderStepping(Stepping[InsiderState, Settings]):
    def remarks(self, state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
        if seat == state.leader and state.word:
            yield _("The word: {word}", word=state.word)


STEPPING = InsiderStepping()

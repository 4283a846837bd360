"""How a simulated match of Zasvěcenec passes its time."""

from collections.abc import Hashable
from math import inf, log
from random import Random

from hiddenroles.games.insider.bots.pace import PACE
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import BotTable

TIMEOUT_SHARE = 0.25
LATE_TAP_SHARE = 0.1


def play_out(simulated: BotTable[InsiderState, m.Move]) -> None:
    (_play_typed if simulated.match.public.is_typed else _play_aloud)(simulated)


def _play_typed(simulated: BotTable[InsiderState, m.Move]) -> None:
    """Play at the pace of a live room."""
    match, moment = simulated.match, simulated.moment
    rules, public = match.rules, match.public
    waits: dict[int, tuple[Hashable, float]] = {}
    while not public.outcome:
        step, limit = public.step, rules.hourglass(public)
        for seat in public.seats:
            cue = PACE.cue(public, seat)
            if cue is None or not (simulated.is_level(seat) or match.options(seat)):
                waits.pop(seat, None)
            elif seat not in waits or waits[seat][0] != cue:
                waits[seat] = cue, moment.seconds + PACE.seconds(public, seat, moment.rng)
        due, seat = min(((due, seat) for seat, (_cue, due) in waits.items()), default=(inf, 0))
        now = round(min(due, limit or inf), 1)
        simulated.seconds += now - moment.seconds
        moment.seconds = now
        if now == limit:
            simulated.happen(None, rules.time_up(match.referee, moment))
        else:
            del waits[seat]
            simulated.move(seat, match.options(seat))
        if public.step != step:
            moment.seconds = 0.0


def _play_aloud(simulated: BotTable[InsiderState, m.Move]) -> None:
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

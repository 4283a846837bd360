"""How a simulation plays a match of Rozvrat."""

from hiddenroles.engine.messages import HOST
from hiddenroles.games.rozvrat.rules.messages import Move
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit.bot_match import BotMatch

LONGEST_MATCH = 10_000
"""Rounds after which the host ends a simulated match that has no cap."""


def play_out(simulated: BotMatch[RozvratState, Move]) -> None:
    match, state = simulated.match, simulated.match.referee
    pace = min(simulated.moment.rng.uniform(15, 35), state.settings.round_seconds or 35)
    match.drop(match.public)
    while not state.outcome:
        # Nothing here changes until someone goes out.
        alive = state.alive
        turns = [(seat, match.options(seat)) for seat in alive]
        pause = pace / len(alive)
        while state.alive is alive and not state.outcome:
            if state.round > LONGEST_MATCH:
                simulated.happen(HOST, match.rules.abort(state))
                break
            for seat, options in turns:
                simulated.seconds += pause
                simulated.move(seat, options)
        for seat in set(alive).difference(state.alive):
            match.drop(match.seats[seat])

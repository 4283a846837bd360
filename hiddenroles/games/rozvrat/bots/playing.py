"""How a simulation plays a match of Rozvrat."""

from hiddenroles.engine.messages import Abandoned
from hiddenroles.games.rozvrat.rules import Choice, Move, RozvratState
from hiddenroles.games.rozvrat.rules.resolution import RandomDice, resolve
from hiddenroles.games.rozvrat.rules.rules import finish_round
from hiddenroles.kit import EVERYONE, HOST, BotTable

LONGEST_MATCH = 10_000
"""Rounds after which the host ends a simulated match that has no cap."""


def play_out(simulated: BotTable[RozvratState, Move]) -> None:
    """Play to the end. All bots choose before any choice is played, recorded or not."""
    match, state, rng = simulated.match, simulated.match.referee, simulated.moment.rng
    pace = min(rng.uniform(15, 35), state.settings.round_seconds or 35)
    ask, roll = simulated.ask, RandomDice(rng)
    last_round = state.round - 1 + (simulated.most_rounds or LONGEST_MATCH)
    match.drop(match.public)
    while not state.outcome:
        # Nothing here changes until someone goes out.
        alive = state.alive
        turns = [(seat, match.seats[seat], match.options(seat)) for seat in alive]
        pause = pace / len(alive)
        while state.alive is alive and not state.outcome:
            if state.round > last_round:
                simulated.happen(HOST, [(EVERYONE, Abandoned()), *match.rules.abort(state)])
            elif simulated.is_recorded:
                for seat, move in [(seat, ask(seat, options)) for seat, _view, options in turns]:
                    simulated.seconds += pause
                    simulated.make(seat, move)
            else:
                # The same round with no events for choosing. All that they would leave in a view
                # by the next round is its own play.
                choices, number, seconds = {}, state.round, simulated.seconds
                for seat, view, options in turns:
                    choice = ask(seat, options)
                    assert type(choice) is Choice  # The living are allowed nothing else.
                    choices[seat] = view.plays[number] = choice
                    seconds += pause
                simulated.seconds = seconds
                match.adopt(finish_round(state, resolve(state, choices, roll)))
        for seat, view, _options in turns:
            if seat not in state.alive:
                match.drop(view)

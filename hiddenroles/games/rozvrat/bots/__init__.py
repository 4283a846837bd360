"""Rozvrat's bots, and how a simulation plays a match between them."""

from hiddenroles.engine.messages import Abandoned
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion import Champion, champion_without
from hiddenroles.games.rozvrat.bots.simple import Casual, Defender, Racer, Strategist
from hiddenroles.games.rozvrat.rules import ACTIONS, Choice, Move, RozvratState
from hiddenroles.games.rozvrat.rules.rules import RandomDice, finish_round, resolve
from hiddenroles.kit import EVERYONE, HOST, N_, BotTable, GameBots, RandomBot

ROUND_CAP = 200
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


BOTS = GameBots(
    built_in=(RandomBot, Racer, Casual, Defender, Strategist, Champion),
    demo_lineup=("casual", "racer", "defender", "casual"),
    demo_settings=GAME.presets["party"].settings,
    simulation_settings={"round_cap": ROUND_CAP},
    levels={N_("Easy bot"): "casual", N_("Normal bot"): "racer", N_("Hard bot"): "champion"},
    strongest="champion",
    without={action: champion_without(action) for action in ACTIONS},
    typical="casual",
    play_out=play_out,
)

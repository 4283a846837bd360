"""Zasvěcenec: guess the word, then unmask who steered you to it."""

from hiddenroles.engine.game import Game
from hiddenroles.games.insider import messages, options, rules, state, wire

INSIDER = Game(
    name="insider",
    settings=messages.Settings,
    events=messages.EVENTS,
    player_counts=options.player_counts,
    new_state=state.InsiderState,
    evolve=state.evolve,
    phase=wire.phase,
    waiting_for=options.waiting_for,
    hourglass=options.hourglass,
    options=options.options,
    allows=options.allows,
    begin=rules.begin,
    decide=rules.decide,
    time_up=rules.time_up,
    leave=rules.leave,
    abort=rules.abort,
    write_view=wire.write_view,
    write_move=wire.write_move,
    read_move=wire.read_move,
)

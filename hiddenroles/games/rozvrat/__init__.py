"""Rozvrat: secret simultaneous spy actions over a matrix of state secrets."""

from hiddenroles.engine.game import Game
from hiddenroles.games.rozvrat import messages, options, rules, state, wire

ROZVRAT = Game(
    name="rozvrat",
    settings=messages.Settings,
    events=messages.EVENTS,
    player_counts=options.player_counts,
    new_state=state.RozvratState,
    evolve=state.evolve,
    phase=wire.phase,
    waiting_for=options.waiting_for,
    hourglass=options.hourglass,
    options=options.options,
    allows=options.allows,
    begin=rules.begin,
    decide=options.decide,
    time_up=rules.time_up,
    leave=rules.leave,
    abort=rules.abort,
    write_view=wire.write_view,
    write_move=wire.write_move,
    read_move=wire.read_move,
    coverable=True,
)

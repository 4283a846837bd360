"""The rules of Zasvěcenec. They are pure: no I/O, no clock, and chance is an argument."""

from hiddenroles.engine.rules import Rules
from hiddenroles.games.insider.rules import messages, options, rules, settings, state, wire

RULES = Rules(
    settings=settings.Settings,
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
    patience=options.patience,
)

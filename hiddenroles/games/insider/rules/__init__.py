"""The rules of Zasvěcenec. They are pure: no I/O, no clock, and chance is an argument."""

from typing import get_args

from hiddenroles.games.insider.rules import messages, options, rules, settings, state, views
from hiddenroles.kit import Rules

RULES = Rules(
    settings=settings.Settings,
    events=messages.EVENTS,
    moves=get_args(messages.Move),
    players=options.player_counts,
    state=state.InsiderState,
    evolve=state.evolve,
    phase=views.phase,
    waiting_for=options.waiting_for,
    hourglass=options.hourglass,
    options=options.options,
    host_options=options.options,
    stampless=("withdraw", "strike", "suspect"),
    allows=options.allows,
    begin=rules.begin,
    decide=rules.decide,
    time_up=rules.time_up,
    abort=rules.abort,
    write_view=views.write_view,
    patience=options.patience,
)

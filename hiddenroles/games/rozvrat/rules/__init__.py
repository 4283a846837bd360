"""The rules of Rozvrat. They are pure: no I/O, no clock, and chance is an argument."""

from hiddenroles.games.rozvrat.rules import (
    asides,
    messages,
    options,
    rules,
    settings,
    state,
    table,
    wire,
)
from hiddenroles.kit import CarryOn, Facts, Moment, Rules


def _decide(match: state.RozvratState, actor: int, move: messages.Move, moment: Moment) -> Facts:
    """Where each move leads. It stands here, since the table's rules build on the phones'."""
    if isinstance(move, messages.Choice):
        return rules.choose(match, actor, move, moment)
    if isinstance(move, messages.BecomeGhost):
        return rules.become_ghost(match, actor)
    assert not isinstance(move, CarryOn)  # The engine turns it into `time_up`.
    return table.decide(match, move, moment)


RULES = Rules(
    settings=settings.Settings,
    events=messages.EVENTS,
    players=range(3, 13),
    state=state.RozvratState,
    evolve=state.evolve,
    phase=wire.phase,
    waiting_for=options.waiting_for,
    hourglass=options.hourglass,
    options=options.options,
    host_options=options.options,
    allows=options.allows,
    begin=rules.begin,
    decide=_decide,
    time_up=rules.time_up,
    leave=rules.leave,
    abort=rules.abort,
    write_view=wire.write_view,
    write_move=wire.write_move,
    read_move=wire.read_move,
    asides={"note": asides.note, "predict": asides.predict},
)

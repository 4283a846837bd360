"""The rules of Rozvrat. They are pure: no I/O, no clock, and chance is an argument."""

from hiddenroles.games.rozvrat.rules import asides, options, rules, table, wire
from hiddenroles.games.rozvrat.rules.messages import (
    ACTIONS,
    EVENTS,
    BecomeGhost,
    Choice,
    Move,
    Step,
)
from hiddenroles.games.rozvrat.rules.rules import SAVING, chance
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.games.rozvrat.rules.state import RozvratState, evolve
from hiddenroles.kit import CarryOn, Facts, Moment, Rules

__all__ = ["ACTIONS", "SAVING", "Choice", "Move", "RozvratState", "Settings", "Step", "chance"]


def _decide(match: RozvratState, actor: int, move: Move, moment: Moment) -> Facts:
    """Hand a move to the phones' rules or to the table's, which build on them."""
    if isinstance(move, Choice):
        return rules.choose(match, actor, move, moment)
    if isinstance(move, BecomeGhost):
        return rules.become_ghost(match, actor)
    assert not isinstance(move, CarryOn)  # The engine turns it into `time_up`.
    return table.decide(match, move, moment)


RULES = Rules(
    settings=Settings,
    events=EVENTS,
    players=range(3, 13),
    state=RozvratState,
    evolve=evolve,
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

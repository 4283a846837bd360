"""Who may do what, and who is meant to learn what. Options never depend on a secret."""

from collections.abc import Sequence
from functools import lru_cache

from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules import rules, table
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import GAME_MASTER, HOST, CarryOn, Event


def hourglass(view: RozvratState) -> int | None:
    return None if view.settings.at_table else view.settings.round_seconds


def waiting_for(view: RozvratState) -> list[int]:
    return [] if view.settings.at_table else [s for s in view.alive if s not in view.committed]


def options(view: RozvratState, actor: int) -> Sequence[m.Move]:
    if view.settings.mode == "table":
        return ()
    if actor in view.alive:
        return choices(actor, view.alive)
    if view.settings.ghosts and actor in view.eliminated.keys() - view.left - {*view.ghosts}:
        return (m.BecomeGhost(),)
    return (CarryOn(),) if actor == HOST else ()


@lru_cache(maxsize=512)
def choices(seat: int, alive: tuple[int, ...]) -> tuple[m.Choice, ...]:
    targets = [other for other in alive if other != seat]
    risks = (False, True)
    return (
        *(m.Choice("snoop", target, risky) for target in targets for risky in risks),
        *(m.Choice("steal", target) for target in targets),
        rules.SAVING,
        *(m.Choice("see", target, see_mode="mine") for target in targets),
        *(m.Choice("see", target, see_mode="theirs") for target in targets),
        *(
            m.Choice("sabotage", target, risky, blocks=action)
            for target in targets
            for risky in risks
            for action in m.ACTIONS
        ),
        *(m.Choice("rozvrat", target) for target in targets),
    )


_WELL_FORMED = frozenset(choices(-1, tuple(range(12))))


def allows(view: RozvratState, actor: int, move: m.Move) -> bool:
    if view.settings.mode == "table":
        return actor == GAME_MASTER and table.allows(view, move)
    if type(move) is not m.Choice:
        return move in options(view, actor)
    alive, target = view.alive, move.target
    is_possible = actor in alive and move in _WELL_FORMED
    return is_possible and (target is None or (target != actor and target in alive))


def reveals(state: RozvratState, viewer: int | None, message: Event | m.Move) -> bool:
    """Whether a viewer is meant to learn from this. `check_game` holds the game to it."""
    match message:
        case m.Learned():
            return viewer == message.seat
        case m.RoundResolved() | m.RoundShown():
            return viewer in state.ghosts
        case m.Reported():
            return state.settings.news
    return isinstance(message, m.Eliminated)

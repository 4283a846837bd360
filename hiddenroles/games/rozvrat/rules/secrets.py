"""Who is meant to learn what. `check_game` holds the rules and the pages to this."""

from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Event


def reveals(state: RozvratState, viewer: int | None, message: Event | m.Move) -> bool:
    match message:
        case m.Learned():
            return viewer == message.seat
        case m.RoundResolved() | m.RoundShown():
            return viewer in state.ghosts
        case m.Reported():
            return state.settings.news
    return isinstance(message, m.Eliminated)

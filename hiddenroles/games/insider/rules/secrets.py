"""Who is meant to learn what. `check_game` holds the rules and the pages to this."""

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import Command, Event


def reveals(state: InsiderState, viewer: int | None, message: Event | m.Move) -> bool:
    match message:
        case m.RoleDealt():
            return message.role == "leader"
        case m.WordShown():
            return state.is_guessed or (viewer is not None and state.roles[viewer] != "civilian")
        case m.TraitorAnnounced() | m.BallotsOpened() | m.CardTurned() | m.Accused():
            return True
        case m.SetWord() | m.Vote() | m.RaiseHand():
            return False
    return isinstance(message, Command)

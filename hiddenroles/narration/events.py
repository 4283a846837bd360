"""Any event in a sentence."""

from collections.abc import Sequence

from hiddenroles.engine import messages as m
from hiddenroles.i18n import Translator
from hiddenroles.narration import insider, rozvrat
from hiddenroles.narration.terms import ENDINGS


def event_in_words(event: m.Event, names: Sequence[str], _: Translator) -> str | None:
    """None for what is not worth a sentence, and for a resolution, which takes one per step."""
    match event:
        case m.Ended():
            return outcome_in_words(event, names, _)
        case m.Renamed():
            return _("A new nickname: {name}", name=names[event.seat])
        case m.SeatMoved():
            return _("{name} now plays on another phone.", name=names[event.seat])
        case m.Paused():
            return _("The hourglass is paused.")
        case m.Resumed():
            return _("The hourglass runs again.")
        case m.TimeAdded():
            return _("The host adds {seconds} s.", seconds=event.seconds)
        case m.Uncovered():
            return _("The host uncovers the matrix.")
        case m.Covered():
            return _("The matrix is covered again.")
        case m.ConsoleOpened():
            return _("The game master's console is open.")
        case m.ConsoleClosed():
            return _("The game master's console is closed.")
    return insider.event_in_words(event, names, _) or rozvrat.event_in_words(event, names, _)


def outcome_in_words(outcome: m.Ended, names: Sequence[str], _: Translator) -> str:
    if not outcome.winners:
        return _(ENDINGS[outcome.ending])
    winners = ", ".join(names[seat] for seat in outcome.winners)
    return _("Victory: {names}", names=winners)

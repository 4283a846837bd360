"""Shows the word in the drawing of a match that is stepped through."""

from collections.abc import Iterator

from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import Stepping, Translator


class InsiderStepping(Stepping[InsiderState, Settings]):
    def remarks(self, state: InsiderState, seat: int, _: Translator) -> Iterator[str]:
        if seat == state.leader and state.word:
            yield _("The word: {word}", word=state.word)


STEPPING = InsiderStepping()

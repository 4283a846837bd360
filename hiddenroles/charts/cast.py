"""The players of a recorded match, as every chart names and colours them."""

from collections.abc import Iterable
from typing import Any

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Translator, translator
from hiddenroles.narration.terms import GAMES
from hiddenroles.store.records import Participant, Record


class Cast:
    """It refuses a running match, and with `game` a match of the other game."""

    def __init__(self, match: Record, lang: str, game: str | None = None) -> None:
        header = match.header
        if game not in (None, header.game):
            raise Refusal(
                "wrong_game",
                "This chart needs a match of {needed}, not of {given}.",
                needed=GAMES[game or ""],
                given=GAMES[header.game],
            )
        self._ = translator(lang)
        self.header = header
        self.state: Any = match.match.referee
        if self.state.outcome is None:
            raise Refusal("not_ended", "The debrief opens once the match has ended.")
        self.names: list[str] = self.state.names
        self.seats = range(len(self.names))
        self.colours = [colour_of(player) for player in header.players]
        self.labels = [
            label_of(name, player, self._)
            for name, player in zip(self.names, header.players, strict=True)
        ]

    def rows(self, seats: Iterable[int]) -> list[tuple[str, str]]:
        return [(self.labels[seat], self.colours[seat]) for seat in seats]

    def title(self, text: str) -> str:
        return marked(text, self.header.simulated, self._)


def colour_of(player: Participant) -> str:
    return theme.PLAYER_COLOURS[player.colour]


def label_of(name: str, player: Participant, _: Translator) -> str:
    return _("{name} (bot)", name=name) if player.bot else name


def marked(title: str, simulated: bool, _: Translator) -> str:
    return _("{title} (simulated)", title=title) if simulated else title

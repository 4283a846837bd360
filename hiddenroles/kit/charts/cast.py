"""The players of a recorded match, as every chart names and colours them."""

from collections.abc import Iterable
from typing import Generic

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.game import Game
from hiddenroles.kit.record import Participant, Record


class Cast(Generic[S]):
    """An ended match's last state, and its players' labels and colours.

    It refuses a running match, and a match of another game than `game`.
    """

    def __init__(self, match: Record, lang: str, game: Game[S, M, C]) -> None:
        header = match.header
        if header.game is not game:
            raise Refusal(
                "wrong_game",
                "This chart needs a match of {needed}, not of {given}.",
                needed=game.title,
                given=header.game.title,
            )
        self._, self.lang = translator(lang, game.package), lang
        self.record, self.header = match, header
        self.state: S = match.match.referee
        if self.state.outcome is None:
            raise Refusal("not_ended", "The debrief opens once the match has ended.")
        self.outcome = self.state.outcome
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

"""The pages that teach a game: its slides and its full rules."""

from hiddenroles.engine.settings import GameSettings
from hiddenroles.games import game_named
from hiddenroles.i18n import translator
from hiddenroles.kit.game import AnyGame
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.web.assets import script
from hiddenroles.web.server.base import Page


class Reading(Page):
    """A page about one game. Opened from a room that plays it, it follows that room's settings."""

    def subject(self, name: str) -> tuple[AnyGame, GameSettings, Lobby | None]:
        lobby = self.board(self.query("room")).lobby if self.query("room") else None
        if lobby and name in (lobby.game, "current"):  # The host may switch games under a link.
            return game_named(lobby.game), lobby.settings, lobby
        game = game_named(name)
        return game, game.rules.settings(), lobby


class Rules(Reading):
    def get(self, name: str) -> None:
        game, settings, lobby = self.subject(name)
        self.show("phone/rules.html", game, settings=settings, lobby=lobby)


class Slides(Reading):
    def get(self, name: str) -> None:
        game, settings, lobby = self.subject(name)
        if slides := game.slides(settings, translator(self.language, game.package)):
            self.show(
                "phone/slides.html", game, settings=settings, lobby=lobby, slides=slides,
                style=script("slides.css"),
            )  # fmt: skip
        else:
            self.redirect(f"/rules/{game.name}" + (f"?room={lobby.code}" if lobby else ""))

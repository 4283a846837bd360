"""The page behind the host key: open a room, and see or close all of them."""

from typing import Any

from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import convert
from hiddenroles.i18n import Language
from hiddenroles.web.dashboard.screen import Screen
from hiddenroles.web.site import Site
from hiddenroles.web.templating import render


class OpenRoom(Command, frozen=True):
    game: str


class CloseRoom(Command, frozen=True):
    code: str


class Overview(Screen):
    layout = "plain"

    def __init__(self, site: Site, language: Language, seen_as: str) -> None:
        super().__init__(language)
        self._site, self._language, self._seen_as = site, language, seen_as

    def draw(self) -> dict[str, Any]:
        rooms = self._site.rooms.boards()[::-1]
        origin = self._site.addresses.origins(self._seen_as)[0]
        stage = render("board/overview.html", self.language, rooms=rooms, origin=origin)
        return {"regions": {"stage": stage}}

    def obey(self, body: dict[str, Any]) -> None:
        body.pop("stamp", None)  # Nothing here belongs to a step of a match.
        match convert(body, OpenRoom | CloseRoom):
            case OpenRoom(game):
                host = self._site.rooms.open_room(game, {}, self._language)
                self.tell(go=f"/host?room={host.lobby.code}")
            case CloseRoom(code):
                self._site.rooms.close_room(code)

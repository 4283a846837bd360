"""The page behind the host key: open a room, and see or close all of them."""

from msgspec import field

from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.i18n import Language
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.host_menu import closing_question
from hiddenroles.rooms.lobby import MAX_TITLE_LENGTH
from hiddenroles.web.components.dialogs import Dialog, OpenDialog
from hiddenroles.web.components.folder_form import ask_for_folder
from hiddenroles.web.components.markup import markup
from hiddenroles.web.components.questions import ask_until_current
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.dashboard.served import REFRESH_SECONDS
from hiddenroles.web.site import Site
from hiddenroles.web.templating import render


class OpenRoom(Command, frozen=True):
    game: str
    title: str = ""
    settings: JsonObject = field(default_factory=dict)


class CloseRoom(Command, frozen=True):
    code: str


class DismissNotices(Command, frozen=True):
    pass


class Overview:
    def __init__(self, site: Site, language: Language, seen_as: str) -> None:
        self._site, self._language, self._seen_as = site, language, seen_as
        self.screen = Screen(language, "plain")
        _ = self.screen.translate
        self.screen.tab_title = f"{_('All rooms')} · hiddenroles"
        self._stage, self._question = markup(region="stage"), Dialog(self.screen)
        self._stage.variant = "plain"
        self.screen.parts = [self._stage, self._question]
        self.screen.on_command, self.screen.on_pulse = self._handle_command, self._draw_when_due
        self._draw()

    def _draw_when_due(self) -> None:
        if self._site.loop.time() >= self._drawn_at + REFRESH_SECONDS:
            self._draw()

    def _draw(self) -> None:
        site, self._drawn_at = self._site, self._site.loop.time()
        rooms, origin = site.rooms.boards()[::-1], site.addresses.origins(self._seen_as)[0]
        is_seated = any(room.lobby.players for room in rooms)
        self.screen.layout = "plain players-seated" if is_seated else "plain"
        self._stage.html = render(
            "board/overview.html", self._language, rooms=rooms, origin=origin,
            title_limit=MAX_TITLE_LENGTH, notices=site.rooms.notices,
            is_folder_lost=site.rooms.storage.lost,
        )  # fmt: skip

    def _save_to(self, folder: str) -> str:
        notice = self._site.rooms.save_to(folder)
        self._draw()
        return notice.text(self.screen.translate)

    def _handle_command(self, body: JsonObject) -> None:
        body.pop("stamp", None)  # Nothing here belongs to a step of a match.
        match convert(body, OpenRoom | CloseRoom | DismissNotices | OpenDialog):
            case OpenDialog():
                suggested = str(self._site.rooms.storage.suggested_folder or "")
                ask_for_folder(self._question, self.screen, suggested, self._save_to)
            case DismissNotices():
                self._site.rooms.notices.clear()
                self._draw()
            case OpenRoom(game, title, settings):
                host = self._site.rooms.open_room(game, settings, self._language, title=title)
                self.screen.tell(go=f"/host?room={host.lobby.code}")
            case CloseRoom(code):
                self._ask_to_close(self._site.rooms.board(code))

    def _ask_to_close(self, room: Board) -> None:
        def wording() -> str:
            return closing_question(room.lobby, room.running, self.screen.translate)

        def close() -> None:
            self._site.rooms.close_room(room.lobby.code)
            self._draw()

        ask_until_current(self._question, self.screen, wording, room.lobby.label, close)

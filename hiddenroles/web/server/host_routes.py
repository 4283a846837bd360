"""The plain routes around the Panel pages: keys, short links and the debrief."""

import asyncio
from contextlib import suppress
from datetime import date
from importlib import import_module

from markupsafe import Markup

from hiddenroles.background.pool import Lane
from hiddenroles.debrief.review.slot import awaits_review, with_review
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import LANGUAGES, first_language
from hiddenroles.rooms.access import same
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.store.backups import backup_without_secrets
from hiddenroles.web.assets import script
from hiddenroles.web.server.base import Page, Route
from hiddenroles.web.server.site import HOST_COOKIE, ROOM_COOKIE, needs_host_link


class HostLink(Page):
    """Swaps a key for a cookie, so that the projected address bar never shows it."""

    def get(self) -> None:
        keys, key, code = self.site.rooms.keys, self.query("key"), self.query("room")
        lobby = None
        with suppress(Refusal):  # A good key must leave the address bar whatever else is wrong.
            lobby = self.site.rooms.board(code).lobby
        if same(key, keys.host):
            self.remember(HOST_COOKIE, keys.cookie(key))
        elif lobby and same(key, keys.room(lobby.session_id)):
            self.remember(ROOM_COOKIE.format(code=lobby.code), keys.cookie(key))
        else:
            if code:
                self.board(code)  # Without a key, it counts as a guess at the code.
            raise needs_host_link()
        self.redirect(f"/host?room={lobby.code}" if lobby else "/host")


class BoardLink(Page):
    def get(self, code: str) -> None:
        self.redirect(f"/host?board={self.board(code).lobby.code}")


class AnalysisLink(Page):
    async def get(self) -> None:
        if self.site.has_host_key(self.cookie_values):
            # It brings pandas, and an import on the loop would hold every room up.
            await asyncio.to_thread(import_module, "hiddenroles.web.explorer.page")
        if language := first_language(self.query("lang")):
            self.remember("lang", language)
        self.redirect(f"/host?page=analysis&{self.request.query}".rstrip("&"))


class ChooseLanguage(Page):
    def get(self, language: str) -> None:
        if language in LANGUAGES:
            self.remember("lang", language)
        self.redirect("/host")


class Ping(Route):
    """An empty answer. Pages probe it after a drop, since a new WebSocket takes longer."""

    def get(self) -> None:
        self.set_status(204)


class TabLabel(Route):
    """What a room is called now, for the tabs of its pages that have no socket."""

    def get(self, code: str) -> None:
        self.answer({"label": self.board(code).lobby.label})


class DebriefPage(Page):
    async def get(self, code: str) -> None:
        board, offline = self.board(code), bool(self.query("download"))
        language = first_language(self.query("lang")) or board.lobby.language
        if self.query("part") == "review":
            await self.finish(await self._review(board, language) or "")
            return
        name = f"debrief-{board.lobby.code}-{board.lobby.matches}.html"
        page = await asyncio.shield(self.site.debriefs.page(board, language, offline))
        if offline and awaits_review(page) and self.query("part") != "rest":
            page = with_review(page, await self._review(board, language))
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")
        if offline:
            self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        await self.finish(_with_room_in_tab(page, board.lobby, live=not offline))

    async def _review(self, board: Board, language: str) -> str | None:
        if self.query("match") not in ("", str(board.lobby.matches)):
            raise Refusal("not_found", "The review is not available. Open the debrief again.")
        return await self.site.debriefs.review(board, language)


def _with_room_in_tab(page: str, lobby: Lobby, live: bool) -> str:
    """A finished page, with the room before its own title. A `live` one follows a new title."""
    opening = Markup('<title data-room="{0}" data-label="{1}">{1} · ')
    page = page.replace("<title>", opening.format(lobby.code, lobby.label), 1)
    follower = f"<script>{script('tab_title.js')}</script>" if live else ""
    return page.replace("</title>", f"</title>{follower}", 1)


class Backup(Page):
    """A fresh backup to download, with the host key."""

    async def get(self) -> None:
        site = self.site
        if not (site.has_host_key(self.cookie_values) or same(self.bearer, site.rooms.keys.host)):
            raise needs_host_link()
        content = await site.pool.run(Lane.PAGE, backup_without_secrets, site.rooms.folder)
        name = f"hiddenroles-{date.today()}.sqlite3"
        self.set_header("Content-Type", "application/vnd.sqlite3")
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        await self.finish(content)

"""The plain routes around the Panel pages: keys, short links, word lists and the debrief."""

import asyncio
from contextlib import suppress

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.rooms.keys import same
from hiddenroles.store.folder import PACKS
from hiddenroles.web.base import Page, Route
from hiddenroles.web.site import HOST_COOKIE, ROOM_COOKIE, needs_host_link
from hiddenroles.words.packs import packs_in
from hiddenroles.words.reader import MAX_BYTES, read_file, read_words

SHOWN_REMARKS = 50


class Enter(Page):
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
    def get(self) -> None:
        self.redirect("/host?page=analysis")


class ChooseLanguage(Page):
    def get(self, language: str) -> None:
        if language in LANGUAGES:
            self.remember("lang", language)
        self.redirect("/host")


class Ping(Route):
    """Pages probe this after a drop: it gets through sooner than a new WebSocket does."""

    def get(self) -> None:
        self.set_status(204)


class Debrief(Page):
    async def get(self, code: str) -> None:
        board, offline = self.board(code), bool(self.query("download"))
        name = f"debrief-{board.lobby.code}-{board.lobby.matches}.html"
        page = await asyncio.shield(self.site.debrief(board, offline))
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")
        if offline:
            self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        await self.finish(page)


class Words(Route):
    """Takes a host's own list. The answer is projected, so it has counts and no words."""

    max_body = MAX_BYTES

    async def post(self, code: str) -> None:
        host = self.site.host(code, self.cookie_values, self.client)
        if title := self.query("pack"):
            pack = packs_in(self.site.rooms.folder / PACKS).get(title)
            if not pack:
                raise Refusal("not_found", "That pack is no longer in the data folder.")
            read = await self.site.worker.run(read_file, pack)
        else:
            read = await self.site.worker.run(read_words, self.body)
        host.use_own_words([word.text for word in read.words], title)
        _ = translator(self.language)
        lines = [_.plural("{n} word is ready.", "{n} words are ready.", len(read.words))]
        lines += [remark.text(_) for remark in read.remarks[:SHOWN_REMARKS]]
        if (more := len(read.remarks) - SHOWN_REMARKS) > 0:
            lines.append(_("More remarks: {count}. “hiddenroles words” prints all.", count=more))
        self.answer({"message": "\n".join(lines)})

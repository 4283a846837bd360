"""The one Panel app: which screen a request gets, and the routes of its page and its socket."""

import asyncio
from functools import partial
from random import randint

import panel as pn
from tornado.web import HTTPError

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language, first_language
from hiddenroles.web.components.screen import Screen, page_or_refusal, query_arguments
from hiddenroles.web.dashboard.served import ServedRoom
from hiddenroles.web.dashboard.views import BoardView, ConsoleView, HostDashboard
from hiddenroles.web.overview.page import Overview
from hiddenroles.web.server import compat
from hiddenroles.web.server.base import Visit
from hiddenroles.web.server.limits import Viewer, client_address
from hiddenroles.web.server.site import Site, needs_host_link
from hiddenroles.web.templating import render

REFUSAL_SECONDS = 1
"""How long a refusal is held back, so that a client that retries cannot keep the loop busy."""
FRAMES_OF_A_MESSAGE = 3


def open_page(site: Site) -> pn.Template:
    def build() -> pn.Template:
        compat.load_only_named_extensions()
        language = first_language(pn.state.cookies.get("lang")) or site.rooms.language
        return page_or_refusal(partial(_screen, site, language), language)

    return compat.build_on(site.loop, build)


def _screen(site: Site, language: Language) -> Screen:
    query, cookies, headers = query_arguments(), pn.state.cookies, pn.state.headers
    client = client_address(compat.current_request().remote_ip, headers)
    seen_as = f"http://{headers['Host']!s}"

    if query.get("page") == "analysis":  # First, since its filters include a room.
        if not site.has_host_key(cookies):
            raise needs_host_link()
        from hiddenroles.web.explorer.page import served_explorer  # Most evenings never need it.

        return served_explorer(site.pool, site.rooms.folder, language, beside_rooms=True)
    if "board" in query:
        return ServedRoom(site, site.board(query["board"], client), seen_as, BoardView).screen
    if "room" in query:
        host = site.host(query["room"], cookies, client)
        return ServedRoom(site, host, seen_as, HostDashboard, site.has_host_key(cookies)).screen
    if "console" in query:
        console = site.console(site.board(query["console"], client).lobby.code, cookies)
        if not console:
            raise Refusal("unauthorized", "This console is closed. Ask for it again from the room.")
        return ServedRoom(site, console, seen_as, ConsoleView).screen
    if not site.has_host_key(cookies):
        raise needs_host_link()
    return Overview(site, language, seen_as).screen


class ScreenPage(compat.PanelPage, Visit):
    _has_left = False

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'")

    async def get(self, *args: str, **kwargs: str) -> None:
        # A link must not name its session, which the link's maker would share.
        names = (*self.request.arguments, *self.request.headers)
        if any(name.lower().startswith("bokeh-") for name in names):
            raise HTTPError(403)
        viewer = self._viewer()
        try:
            async with self.site.screens.turn(viewer, lambda: self._has_left):
                self.site.screens.add(viewer, await self.build(*args, **kwargs))
        except Refusal as refusal:
            await asyncio.sleep(REFUSAL_SECONDS)
            self._ask_for_patience(refusal, viewer.room)

    def on_connection_close(self) -> None:
        self._has_left = True

    def _viewer(self) -> Viewer:
        site, cookies = self.site, self.cookie_values
        given = (self.request.query_arguments.get(name) for name in ("board", "room", "console"))
        code = next(filter(None, given), [b""])[0].decode(errors="replace")
        try:
            lobby = site.known_board(code, self.client).lobby
        except Refusal:
            return Viewer("", site.has_host_key(cookies))
        is_trusted = site.is_host_of(lobby, cookies) or site.console(lobby.code, cookies)
        return Viewer(lobby.code, bool(is_trusted))

    def _ask_for_patience(self, refusal: Refusal, code: str) -> None:
        problem, seconds = self.in_words(refusal), randint(5, 10)
        self.set_status(429)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Retry-After", seconds)
        self.set_header("Refresh", seconds)
        self.write(render("phone/busy.html", self.language, problem=problem, code=code))


class ScreenSocket(compat.PanelSocket):
    site: Site
    _frames = _whole_documents = 0

    async def prepare(self) -> None:
        screen = self.site.screens.connect(self.session_id)
        if not screen:
            raise HTTPError(403)
        self._screen = screen
        await super().prepare()  # type: ignore[no-untyped-call]

    @property
    def max_message_size(self) -> int:
        return self._screen.viewer.largest_message

    async def on_message(self, frame: str | bytes) -> None:
        """Slow a flood down by waiting, since Tornado reads no more until this returns."""
        self._frames += 1
        self._whole_documents += compat.is_about_whole_document(frame)
        if self._whole_documents > 1:  # That costs as much as a page, which asks once.
            self.close()
            return
        if self._frames % FRAMES_OF_A_MESSAGE == 1:
            await asyncio.sleep(self.site.screens.delay_of_message(self._screen))
        if not compat.drop_if_stuck(self, self._screen.viewer.most_unsent):
            await super().on_message(frame)

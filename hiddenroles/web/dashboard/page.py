"""The one Panel app. Its query and the visitor's cookies decide which screen it is."""

import asyncio
from threading import current_thread, main_thread
from typing import Any

import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language
from hiddenroles.web.base import as_refusal
from hiddenroles.web.dashboard.overview import Overview
from hiddenroles.web.dashboard.room import BoardScreen, ConsoleScreen, HostScreen
from hiddenroles.web.dashboard.screen import Notice, Screen
from hiddenroles.web.limits import client_address
from hiddenroles.web.site import CONSOLE_COOKIE, Site, needs_host_link


def open_page(site: Site) -> Any:
    """From 3.10 on, Bokeh calls this in a thread. The rooms belong to the event loop."""
    if current_thread() is main_thread():
        return _page(site)

    async def build() -> Any:
        return _page(site)

    return asyncio.run_coroutine_threadsafe(build(), site.loop).result()


def _page(site: Site) -> Any:
    wishes: dict[str, Language] = {"cs": "cs", "en": "en"}
    language = wishes.get(pn.state.cookies.get("lang", ""), site.rooms.language)
    try:
        return _screen(site, language).__panel__()
    except Exception as error:  # Panel would send the traceback to the browser.
        return Notice(language, as_refusal(error)).__panel__()


def _screen(site: Site, language: Language) -> Screen:
    query = {
        name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()
    }
    cookies, headers = pn.state.cookies, pn.state.headers
    session: Any = pn.state.curdoc and pn.state.curdoc.session_context
    client, seen_as = (
        client_address(session.request.remote_ip, headers),
        f"http://{headers['Host']!s}",
    )

    if "board" in query:
        return BoardScreen(site, site.board(query["board"], client), seen_as)
    if "room" in query:
        return HostScreen(site, site.host(query["room"], cookies, client), seen_as)
    if "console" in query:
        code = site.board(query["console"], client).lobby.code
        console = site.rooms.console(code, cookies.get(CONSOLE_COOKIE.format(code=code), ""))
        if not console:
            raise Refusal("unauthorized", "This console is closed. Ask for it again from the room.")
        return ConsoleScreen(site, console, seen_as)
    if not site.has_host_key(cookies):
        raise needs_host_link()
    if query.get("page") == "analysis":
        from hiddenroles.web.dashboard.analysis.page import Analysis  # Most evenings never need it.

        return Analysis(site.rooms.folder, language)
    return Overview(site, language, seen_as)

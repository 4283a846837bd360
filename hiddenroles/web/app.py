"""The one Panel app. Its query and the visitor's cookies decide which screen it is."""

from functools import partial

import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language, first_language
from hiddenroles.web.components.page import page_or_refusal, query_arguments
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.dashboard.served import ServedRoom
from hiddenroles.web.dashboard.views import BoardView, ConsoleView, HostDashboard
from hiddenroles.web.overview.page import Overview
from hiddenroles.web.server import compat
from hiddenroles.web.server.limits import client_address
from hiddenroles.web.server.site import Site, needs_host_link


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

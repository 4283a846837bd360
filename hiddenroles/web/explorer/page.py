"""Where the Explorer opens: behind the host key, alone under `panel serve`, or in a notebook."""

import os
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

import msgspec
import panel as pn

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.background.pool import Pool
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, check_language
from hiddenroles.i18n import first_language
from hiddenroles.store.folder import data_folder
from hiddenroles.web.components.notebook import prepare_notebook
from hiddenroles.web.components.page import page_or_refusal, query_arguments
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.explorer.store import (
    ADDRESSED,
    TABS,
    ExplorerStore,
    KernelAnswers,
    WorkerAnswers,
)
from hiddenroles.web.explorer.tabs import Explorer
from hiddenroles.web.server import compat
from hiddenroles.web.server.limits import LOOPBACK, client_address
from hiddenroles.web.templating import render


class WentBack(Command, frozen=True):
    """The browser's Back or Forward has led to this address."""

    address: str


def notebook_explorer(matches: MatchSet, language: str) -> Screen:
    check_language(language)
    screen = Screen(language, "document")
    prepare_notebook()
    store = ExplorerStore(KernelAnswers(matches, language), screen)
    store.select()
    Explorer(store, lambda zone: store.set_filters(zone=zone))
    return screen


def served_explorer(pool: Pool, folder: Path, language: str, beside_rooms: bool = False) -> Screen:
    """The Explorer as a page, whose address holds its filters and its tab."""
    pn.extension("tabulator")
    address = query_arguments()
    screen = Screen(first_language(address.get("lang")) or language, "document")
    store = ExplorerStore(WorkerAnswers(pool, folder, screen.language), screen)
    store.query = store.read_address(address)
    awaited = {"pulse", "zone"}

    def start_after(sign: str) -> None:
        """A page that still loads would miss the answer, and one with no zone would ask twice."""
        if sign in awaited:
            awaited.remove(sign)
            if not awaited:
                store.select()

    def set_zone(zone: str) -> None:
        if "zone" in awaited:
            store.query = msgspec.structs.replace(store.query, zone=zone)
            start_after("zone")

    explorer = Explorer(store, set_zone)
    kept = {name: address[name] for name in ("page", "lang") if name in address}
    restoring, drawn, _ = False, kept | store.address, screen.translate

    def draw_address(*events: object) -> None:
        nonlocal drawn
        before, drawn = drawn, kept | store.address
        person = store.profile_name if store.tab == "season" else ""
        screen.tab_title = " · ".join(
            filter(None, (person, _(TABS[store.tab]), _("Analysis"), "hiddenroles"))
        )
        explorer.links.html = render(
            "explorer/links.html", screen.language, beside_rooms=beside_rooms, address=drawn
        )
        if drawn != before and not restoring:
            screen.tell(address="?" + urlencode(drawn))

    def go_back(body: JsonObject) -> None:
        nonlocal restoring
        restoring = True
        try:
            query = convert(body, WentBack).address.removeprefix("?")
            store.set_query(store.read_address(dict(parse_qsl(query))))
        finally:
            restoring = False

    def receive(body: JsonObject) -> None:
        (go_back if body.get("type") == "went_back" else explorer.handle_tap)(body)

    draw_address()
    store.param.watch(draw_address, ["query", "profile_name", *ADDRESSED])
    screen.on_command, screen.on_pulse = receive, lambda: start_after("pulse")
    return screen


@cache
def _own_pool() -> Pool:
    return Pool()


def open_alone() -> pn.Template:
    """The Explorer with no game server. With no key to ask for, it serves this computer only."""
    wishes = pn.state.cookies.get("lang"), os.environ.get("HIDDENROLES_LANG")
    language = first_language(*wishes) or "en"

    def build() -> Screen:
        request = compat.current_request()
        client = client_address(request.remote_ip, pn.state.headers)
        # Whoever made a link that names the session could join it from elsewhere.
        if client not in LOOPBACK or "bokeh-session-id" in unquote(request.uri or ""):
            raise Refusal(
                "forbidden",
                "This page opens only on the computer that serves it, at localhost. "
                "From elsewhere, run “hiddenroles serve” and open the host link.",
            )
        return served_explorer(_own_pool(), data_folder(), language)

    return page_or_refusal(build, language)

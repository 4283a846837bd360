"""The Explorer's page of tabs, and where it opens: in a server, alone, or in a notebook."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode
from zoneinfo import ZoneInfo

import msgspec
import panel as pn
from panel.custom import JSComponent

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.background.pool import Pool
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, check_language
from hiddenroles.i18n import first_language
from hiddenroles.store.folder import data_folder
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.notebook import prepare_notebook
from hiddenroles.web.components.screen import Screen, page_or_refusal, query_arguments
from hiddenroles.web.components.widgets import escaped, look
from hiddenroles.web.explorer.downloads import Downloads
from hiddenroles.web.explorer.filters import Filters, NoMatches
from hiddenroles.web.explorer.lab.view import Lab
from hiddenroles.web.explorer.matches import Matches
from hiddenroles.web.explorer.parts import SHEETS, View, box, hold, text
from hiddenroles.web.explorer.people import PeopleView
from hiddenroles.web.explorer.season import SeasonView
from hiddenroles.web.explorer.store import TABS, ExplorerStore, KernelAnswers, WorkerAnswers
from hiddenroles.web.explorer.summaries import Summaries
from hiddenroles.web.server import compat
from hiddenroles.web.server.limits import LOOPBACK, client_address

FILTERED = ("matches", "summaries", "downloads")


class Explorer(View):
    """The tabs. Each is built when it first opens, since every widget costs a page time."""

    def __init__(self, store: ExplorerStore, set_zone: Callable[[str], None]) -> None:
        super().__init__(store)
        _, screen = self._, store.screen
        dialog = Dialog(screen)
        self._builders: dict[str, Callable[[], View]] = {
            "matches": partial(Matches, store, dialog),
            "summaries": partial(Summaries, store),
            "season": partial(SeasonView, store),
            "people": partial(PeopleView, store, dialog),
            "downloads": partial(Downloads, store),
            "lab": partial(Lab, store, dialog),
        }
        self._views: dict[str, View] = {}
        self._holders = {name: box("stack") for name in TABS}
        self._no_matches, self._filters = NoMatches(store), Filters(store)
        tabs = ((_(title), self._holders[name]) for name, title in TABS.items())
        self._tabs = pn.Tabs(*tabs, dynamic=True, sizing_mode="stretch_width", **look("", SHEETS))
        self._busy, self._damage = text(), text()
        self.links = text()
        """The links beside the heading, which a served page fills in."""
        heading = text("<h1>{}</h1>", _("Analysis"))
        load = self.button(_("Load new matches"), store.read_again)
        header = box("row wrap", heading, box("grow", self._busy), load, self.links)
        self.layout = box("stack", header, self._tabs)
        screen.parts = [self.layout, dialog, ZoneReporter(screen, set_zone)]
        screen.on_command = self.handle_tap
        self._tabs.param.watch(lambda event: screen.run(self._switch_tab), "active")
        self.follow(self._draw_tab, "tab")
        self.follow(self._arrange, "selection", "unreadable")
        self.follow(self._draw_busy, "busy")

    def handle_tap(self, body: JsonObject) -> None:
        body.pop("stamp", None)  # Nothing here belongs to a step of a match.
        self._views[self.store.tab].handle_tap(body)

    def _switch_tab(self) -> None:
        self.store.tab = list(TABS)[self._tabs.active]

    def _draw_tab(self) -> None:
        name = self.store.tab
        if name not in self._views:
            self._views[name] = self._builders[name]()
            self._arrange()
        self._tabs.active = list(TABS).index(name)

    def _draw_busy(self) -> None:
        working = escaped('<p id="busy" role="status">{}</p>', self._("Working…"))
        self._busy.html = working if self.store.busy else ""

    def _arrange(self) -> None:
        _, selection = self._, self.store.selection
        found = selection and len(selection.rows)
        has_matches = selection and selection.ended
        filters, damage = [self._filters.layout] if has_matches else [], []
        self._filters.draw(selection)
        skipped = [
            _("The game “{name}” is not installed. Matches left out: {count}.", name=name, count=n)
            for name, n in (selection.missing_games.items() if selection else ())
        ]
        if selection and selection.damaged:
            skipped += [_("Damaged matches that are left out: {count}", count=selection.damaged)]
        if skipped:
            self._damage.html = escaped('<p class="notice" role="alert">{}</p>', " ".join(skipped))
            damage = [self._damage]
        if not found:
            self._no_matches.draw()
        for name, view in self._views.items():
            shown: list[object] = [view.layout]
            if name in FILTERED:
                shown = [*damage, *filters, (view if found else self._no_matches).layout]
            elif name == "people":
                shown = [*damage, view.layout]
            elif name == "season":
                shown = [*damage, (view if has_matches else self._no_matches).layout]
            hold(self._holders[name], *shown)


class ZoneReporter(JSComponent):
    """Shows nothing, and reports the viewer's time zone, which only their browser knows."""

    _esm = """
    export function render({ model }) {
      model.send_msg(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
    }
    """

    def __init__(self, screen: Screen, report: Callable[[str], None]) -> None:
        super().__init__(margin=0, height=0)
        self.on_msg(lambda event: screen.run(partial(report, _known_zone(event.data))))


def _known_zone(name: object) -> str:
    try:
        return ZoneInfo(str(name)).key
    except (KeyError, ValueError, OSError):
        return "UTC"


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
        titles = person, _(TABS[store.tab]), _("Analysis"), "hiddenroles"
        screen.tab_title = " · ".join(filter(None, titles))
        explorer.links.html = explorer.filled("links", beside_rooms=beside_rooms, address=drawn)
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
    store.param.watch(draw_address, ["query", "profile_name", *store.ADDRESSED])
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

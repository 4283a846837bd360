"""The Explorer put together: behind the host key, alone under `panel serve`, or in a notebook."""

import os
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

import msgspec
import panel as pn

from hiddenroles.analysis.archive import Archive
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, check_language
from hiddenroles.i18n import first_language
from hiddenroles.store.folder import data_folder
from hiddenroles.web import compat
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.markup import escaped
from hiddenroles.web.components.notebook import prepare_notebook
from hiddenroles.web.components.page import page_or_refusal, query_arguments
from hiddenroles.web.components.screen import Screen
from hiddenroles.web.components.widgets import look
from hiddenroles.web.explorer.downloads import Downloads
from hiddenroles.web.explorer.filters import Filters
from hiddenroles.web.explorer.lab.view import Lab
from hiddenroles.web.explorer.matches import Matches
from hiddenroles.web.explorer.parts import SHEETS, View, box, text
from hiddenroles.web.explorer.store import (
    ADDRESSED,
    TABS,
    ExplorerStore,
    KernelAnswers,
    WorkerAnswers,
)
from hiddenroles.web.explorer.summaries import Summaries
from hiddenroles.web.limits import LOOPBACK, client_address
from hiddenroles.web.templating import render


class WentBack(Command, frozen=True):
    """The browser's Back or Forward has led to this address."""

    address: str


class Explorer(View):
    """Four tabs. All but the lab have the filters, and advice when those find no match."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _, screen = self._, store.screen
        dialog = Dialog(screen)
        lab = Lab(store, dialog)
        self._views = Matches(store, dialog), Summaries(store), Downloads(store)
        self._holders = [box("stack") for _view in self._views]
        self._advice, self._filters = box("stack wide card advice"), Filters(store).layout
        titles = _("Matches"), _("Summaries"), _("Downloads"), _("Lab")
        self._tabs = pn.Tabs(
            *zip(titles, [*self._holders, lab], strict=True),
            dynamic=True,
            sizing_mode="stretch_width",
            **look("", SHEETS),
        )
        self._busy, self._damage = text(), text()
        self.links = text()
        """Beside the heading, for a page of its own."""
        header = box(
            "row wrap",
            text("<h1>{}</h1>", _("Analysis")),
            box("grow", self._busy),
            self.button(_("Load new matches"), store.read_again),
            self.links,
        )
        self.layout = box("stack", header, self._tabs)
        screen.parts = [self.layout, dialog]
        screen.on_command = lab.handle_tap
        self._tabs.param.watch(lambda event: screen.run(self._switch_tab), "active")
        self.follow(self._draw_tab, "tab")
        self.follow(self._arrange, "selection", "unreadable")
        self.follow(self._draw_busy, "busy")

    def _switch_tab(self) -> None:
        self.store.tab = TABS[self._tabs.active]

    def _draw_tab(self) -> None:
        self._tabs.active = TABS.index(self.store.tab)

    def _draw_busy(self) -> None:
        _ = self._
        self._busy.html = (
            escaped('<p id="busy" role="status">{}</p>', _("Working…")) if self.store.busy else ""
        )

    def _arrange(self) -> None:
        store, _ = self.store, self._
        selection = store.selection
        found = selection and len(selection.rows)
        filters: list[object] = [self._filters] if selection and selection.ended else []
        if selection and selection.damaged:
            skipped = _("Damaged matches that are left out: {count}", count=selection.damaged)
            self._damage.html = escaped('<p class="notice" role="alert">{}</p>', skipped)
            filters = [self._damage, *filters]
        for holder, view in zip(self._holders, self._views, strict=True):
            shown = [*filters, view.layout if found else self._advice]
            if holder.objects != shown:
                holder[:] = shown
        if not found:
            hidden = (
                selection
                and store.query.simulated == "without"
                and 0 < selection.simulated == selection.ended
            )
            self._advice[:] = [advice := text()]
            advice.html = render(
                "explorer/advice.html",
                _.language,
                selection=selection,
                unreadable=store.unreadable,
                all_hidden=hidden,
            )
            if hidden:
                everything = msgspec.structs.replace(store.query, simulated="with")
                self._advice.append(
                    self.button(
                        _("Include simulated matches"),
                        partial(store.set_query, everything),
                        "primary",
                    )
                )


def notebook_explorer(archive: Archive, language: str) -> Screen:
    check_language(language)
    screen = Screen(language, "document")
    prepare_notebook()
    store = ExplorerStore(KernelAnswers(archive, language), screen)
    store.select()
    Explorer(store)
    return screen


def served_explorer(folder: Path, language: str, rooms_url: str = "") -> Screen:
    """The Explorer as a page, whose address holds its filters and its tab."""
    pn.extension("tabulator")
    address = query_arguments()
    screen = Screen(first_language(address.get("lang")) or language, "document")
    store = ExplorerStore(WorkerAnswers(folder, screen.language), screen)
    store.query = store.read_address(address)
    explorer = Explorer(store)
    kept = {name: address[name] for name in ("page", "lang") if name in address}
    restoring, handle_tap = False, screen.on_command

    def draw_address(*events: object) -> None:
        here = kept | store.address
        explorer.links.html = render(
            "explorer/links.html", screen.language, rooms_url=rooms_url, address=here
        )
        if events and not restoring:
            screen.tell(address="?" + urlencode(here))

    def go_back(body: JsonObject) -> None:
        nonlocal restoring
        restoring = True
        try:
            store.set_query(
                store.read_address(
                    dict(parse_qsl(convert(body, WentBack).address.removeprefix("?")))
                )
            )
        finally:
            restoring = False

    def receive(body: JsonObject) -> None:
        (go_back if body.get("type") == "went_back" else handle_tap)(body)

    def start() -> None:
        screen.on_pulse = lambda: None
        store.select()

    draw_address()
    store.param.watch(draw_address, ["query", *ADDRESSED])
    screen.on_command, screen.on_pulse = receive, start  # A page that still loads would miss it.
    return screen


def open_alone() -> pn.Template:
    """The Explorer with no game server. With no key to ask for, it serves this computer only."""
    wishes = pn.state.cookies.get("lang"), os.environ.get("HIDDENROLES_LANG")
    language = first_language(*wishes) or "en"

    def build() -> Screen:
        visit = compat.current_visit()
        client = client_address(visit.peer, pn.state.headers)
        # Whoever made a link that names the session could join it from elsewhere.
        if client not in LOOPBACK or "bokeh-session-id" in unquote(visit.uri):
            raise Refusal(
                "forbidden",
                "This page opens only on the computer that serves it, at localhost. "
                "From elsewhere, run “hiddenroles serve” and open the host link.",
            )
        return served_explorer(data_folder(), language)

    return page_or_refusal(build, language)

"""The Explorer put together: its heading and its tabs."""

from collections.abc import Callable
from functools import partial

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.markup import escaped
from hiddenroles.web.components.widgets import look
from hiddenroles.web.explorer.downloads import Downloads
from hiddenroles.web.explorer.filters import Filters
from hiddenroles.web.explorer.lab.view import Lab
from hiddenroles.web.explorer.matches import Matches
from hiddenroles.web.explorer.no_matches import NoMatches
from hiddenroles.web.explorer.parts import SHEETS, View, box, hold, text
from hiddenroles.web.explorer.people import PeopleView
from hiddenroles.web.explorer.season import SeasonView
from hiddenroles.web.explorer.store import TABS, ExplorerStore
from hiddenroles.web.explorer.summaries import Summaries
from hiddenroles.web.explorer.zone import ZoneReporter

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
        self._tabs = pn.Tabs(
            *((_(title), self._holders[name]) for name, title in TABS.items()),
            dynamic=True,
            sizing_mode="stretch_width",
            **look("", SHEETS),
        )
        self._busy, self._damage = text(), text()
        self.links = text()
        """The links beside the heading, which a served page fills in."""
        header = box(
            "row wrap",
            text("<h1>{}</h1>", _("Analysis")),
            box("grow", self._busy),
            self.button(_("Load new matches"), store.read_again),
            self.links,
        )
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

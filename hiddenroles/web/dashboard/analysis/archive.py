"""The views of the recorded matches: the filters, the list, the summaries and the downloads."""

from functools import partial
from typing import Any

from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.web.dashboard.analysis import jobs, wording
from hiddenroles.web.dashboard.analysis.parts import (
    View,
    box,
    button,
    checkboxes,
    markup,
    ranges_chart,
    select,
)
from hiddenroles.web.dashboard.analysis.questions import GROUPINGS, SUMMARIES, SUMMARY_ROWS, Query
from hiddenroles.web.dashboard.analysis.store import Store


class Filters(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        _ = store._
        # Options are keyed by label, and no nickname ends in a space.
        self._all = {_("All") + " ": ""}
        simulated = {_("Left out"): "without", _("Included"): "with", _("Only those"): "only"}
        games = {game.title: name for name, game in GAMES.items()}
        self._widgets = {
            "game": select(_("Game"), self._all | games),
            "since": select(_("First day"), self._all),
            "until": select(_("Last day"), self._all),
            "room": select(_("Room"), self._all),
            "player": select(_("Player"), self._all),
            "simulated": select(_("Simulated matches"), simulated),
        }
        for widget in self._widgets.values():
            widget.param.watch(lambda event: store.start(self._apply), "value")
        self.layout = box("fields card", *self._widgets.values())

    def include_simulated(self) -> None:
        self._widgets["simulated"].value = "with"

    async def offer_choices(self) -> None:
        store = self.store
        choices = await store.ask(jobs.choices, store.visit, store.query.simulated)
        days = {wording.day(day, store._): day.isoformat() for day in choices.days}
        rooms = {room: room for room in choices.rooms}
        offers = {"since": days, "until": days, "room": rooms, "player": choices.players}
        for name, options in offers.items():
            self._widgets[name].options = self._all | options

    async def _apply(self) -> None:
        before = self.store.query
        values = {name: widget.value for name, widget in self._widgets.items() if widget.value}
        self.store.query = convert(values, Query)
        if self.store.query.simulated != before.simulated:
            await self.offer_choices()


class Matches(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        _, self._page = store._, 0
        self._table, self._place = markup(classes="card"), markup(classes="grow")
        self._newer = button(_("Newer"), on_click=lambda event: self._turn(-1))
        self._older = button(_("Older"), on_click=lambda event: self._turn(1))
        self.layout = box("stack", self._table, box("bar", self._place, self._newer, self._older))
        store.param.watch(lambda event: store.start(partial(self.open_page, 0)), "query")

    async def open_page(self, page: int) -> None:
        store = self.store
        listing = await store.ask(jobs.listing, store.visit, store.query, page)
        self._page, self._table.object = listing.page, listing.html
        self._place.object = self.render("place", listing=listing)
        self._newer.disabled = listing.page == 0
        self._older.disabled = listing.page == listing.pages - 1
        store.found = listing.found

    def _turn(self, pages: int) -> None:
        self._page += pages
        self.store.start(partial(self.open_page, self._page))


class Summaries(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        _ = store._
        self._kind = select(_("Summary"), {_(kind.title): key for key, kind in SUMMARIES.items()})
        self._by = select(_("Grouped by"), self._groupings())
        self._result = box("halves")
        self.layout = box("stack", box("fields choice", self._kind, self._by), self._result)
        self._kind.param.watch(self._regroup, "value")
        self._by.param.watch(self._refresh, "value")
        store.param.watch(self._refresh, ["tab", "query"])

    def _groupings(self) -> dict[str, str]:
        return {self.store._(GROUPINGS[by]): by for by in SUMMARIES[self._kind.value].by}

    def _regroup(self, event: Any) -> None:
        before, self._by.options = self._by.value, self._groupings()
        if self._by.value == before:
            self._refresh()

    def _refresh(self, *events: Any) -> None:
        if self.store.tab == "summaries":
            self.store.start(self._show)

    async def _show(self) -> None:
        store, _, name, by = self.store, self.store._, self._kind.value, self._by.value
        kind = SUMMARIES[name]
        if by not in kind.by:
            raise Refusal("bad_request", "The server does not understand this request.")
        groups = await store.ask(jobs.summary, store.visit, store.query, name, by)
        largest = sorted(range(len(groups)), key=lambda at: -groups[at].n)[:SUMMARY_ROWS]
        shown = [groups[at] for at in sorted(largest)]
        table = self.render("summary", kind=kind, groups=shown, total=len(groups))
        cards = [markup(table, "card")]
        if shown:
            marked = [
                g._replace(label=_("Simulated: {group}", group=g.label)) if g.simulated else g
                for g in shown
            ]
            rates = kind.method not in ("guess_times", "match_lengths")
            x_label = _(kind.measure) + (" (%)" if rates else "")
            chart = ranges_chart(marked, _(kind.title), x_label, _("95% interval"), rates)
            cards.insert(0, box("card", chart))
        self._result[:] = cards


class Downloads(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        _, self._packing = store._, False
        formats = {
            _("Workbook for Excel (xlsx)"): "xlsx",
            _("CSV files in a zip"): "csv",
            _("Parquet files in a zip"): "parquet",
        }
        self._format = select(_("Format"), formats)
        self._anonymous = checkboxes([_("Replace nicknames with pseudonyms")])
        self._button = button(
            _("Download the tables"), "main", on_click=lambda event: store.start(self._download)
        )
        about = markup(classes="card")
        form = box("stack card", self._format, self._anonymous, self._button)
        self.layout = box("aside", form, about)
        store.param.watch(
            lambda event: about.param.update(object=self.render("downloads", found=event.new)),
            "found",
        )

    async def _download(self) -> None:
        await self.store.settle()
        if self._packing:
            return
        store, wishes = self.store, (self._format.value, bool(self._anonymous.value))
        self._packing = self._button.disabled = True
        try:
            await store.hand_over(await store.ask(jobs.tables, store.visit, store.query, *wishes))
        finally:
            self._packing = self._button.disabled = False

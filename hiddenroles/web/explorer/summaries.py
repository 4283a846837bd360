"""The tab that summarises the chosen matches."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import panel as pn
import param

from hiddenroles.kit.summaries import Summary
from hiddenroles.web.components.widgets import escaped, select
from hiddenroles.web.explorer.charts import RangesChart
from hiddenroles.web.explorer.index import MatchIndex
from hiddenroles.web.explorer.offers import Estimate, offer_options, offers
from hiddenroles.web.explorer.parts import Pager, View, box, table, text
from hiddenroles.web.explorer.store import ExplorerStore

PAGE_GROUPS = 30
_COLUMNS = ("c0", "c1", "c2", "c3")


class Summaries(View):
    """One summary of the matches, as a chart and its numbers."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _ = self._
        self._kind = select(_("Summary"), offer_options(_))
        self._by = select(_("Grouped by"), [])
        self._scope, self._result = text(), box("stack")
        self._cards: SummaryCards | None = None
        fields = box("fields choice", self._kind, self._by)
        self.layout = box("stack", fields, self._scope, self._result)
        self._drawing = False
        self._kind.param.watch(partial(self._changed, "summary"), "value")
        self._by.param.watch(partial(self._changed, "by"), "value")
        self.follow(self._ask, "tab", "selection", "summary", "by")

    def _changed(self, name: str, event: param.parameterized.Event) -> None:
        if not self._drawing and event.new:
            self.store.screen.run(partial(setattr, self.store, name, event.new))

    def _ask(self) -> None:
        store, name = self.store, self.store.summary
        offer = offers()[name]
        groupings = offer.groupings(self._, store.query.game)
        by = store.by if store.by in groupings.values() else next(iter(groupings.values()))
        self._drawing = True
        self._kind.value = name
        self._by.param.update(options=groupings, value=by)
        self._drawing = False
        if store.tab == "summaries" and store.selection:
            key, draw = (store.selection, name, by), partial(self._draw, offer.summary)
            self.ask_once(key, draw, MatchIndex.summary, store.query, name, by)
        person = store.selection.resolved.get("person") if store.selection else None
        player = person.name if person else store.query.player
        note = self._("This counts everyone in the matches that {name} played.", name=player)
        self._scope.html = escaped('<p class="note">{}</p>', note)
        self._scope.visible = bool(player)

    def _draw(self, summary: Summary, found: list[Estimate]) -> None:
        _ = self._
        if not found:
            nothing = _(
                "None of these matches counts towards this summary. "
                "Choose another, or loosen the filters."
            )
            self._cards, self._result[:] = None, [text("<p>{}</p>", nothing, classes="card")]
        elif self._cards and self._cards.summary is summary:
            self._cards.fill(found)
        else:
            self._cards = SummaryCards(self.store, summary, found)
            self._result[:] = [self._cards.layout]


class SummaryCards(View):
    """The chart and the table of one summary. Another filter or grouping changes them in place."""

    def __init__(self, store: ExplorerStore, summary: Summary, found: Sequence[Estimate]) -> None:
        super().__init__(store)
        _, self.summary = self._, summary
        headings = "", _("Matches"), _(summary.measure), _("95% interval")
        self._chart = RangesChart(found[:1], _(summary.title), *headings[2:])
        right = dict.fromkeys(_COLUMNS[1:], "right")
        self._table = table(
            pd.DataFrame(columns=_COLUMNS),
            titles=dict(zip(_COLUMNS, headings, strict=True)),
            widths={"c0": "40%"},
            formatters={name: {"type": "textarea"} for name in _COLUMNS},  # These wrap.
            text_align=right,
            header_align=right,
            sortable=False,
            pagination=None,
        )
        self._note, self._pager = text(), Pager(store, PAGE_GROUPS, self._draw)
        cards = box("card", self._chart.pane), box("card", self._table, self._note)
        self.layout = box("stack", self._pager.layout, box("halves", *cards))
        self.fill(found)

    def fill(self, found: Sequence[Estimate]) -> None:
        self._found, self._pager.page = found, 0
        self._draw()

    def _draw(self) -> None:
        _, found = self._, self._found
        note = _(self.summary.note) + " " + _("Abandoned matches do not count.")
        largest_first = sorted(range(len(found)), key=lambda at: -found[at].n)
        shown = [found[at] for at in sorted(self._pager.cut(largest_first))]
        if len(shown) < len(found):
            note += " " + _("The rows with the most matches are on the first page.")
        rows = [(g.label, g.n, g.shown, g.span or _("too few")) for g in shown]
        self._chart.show(shown)
        self._table.value = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
        self._note.html = escaped('<p class="note">{}</p>', note)
        pn.io.push_notebook(self.layout)  # A served page needs no such push, and gets none.

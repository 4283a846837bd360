"""The tab that lists the recorded matches."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from panel.models.tabulator import CellClickEvent

from hiddenroles.background.pool import Lane
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.web.components.dialogs import Debrief, Dialog, save_debrief, show_debrief
from hiddenroles.web.components.widgets import escaped
from hiddenroles.web.explorer.forgetting import ask_to_forget
from hiddenroles.web.explorer.index import LISTED, MatchIndex, MatchPage
from hiddenroles.web.explorer.parts import View, box, table, text
from hiddenroles.web.explorer.store import ExplorerStore

PAGE_ROWS = 8


class Matches(View):
    """The matches, newest first. A click on one opens its debrief.

    Deleting is a mode of its own, so that no button for it lies beside those for the debriefs.
    """

    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        _, self._dialog, self._opening = self._, dialog, False
        titles = "", _("Game"), _("Room"), _("Players"), _("Winners")
        pages = {
            "first": "«", "prev": "‹", "next": "›", "last": "»",
            "first_title": _("First page"), "prev_title": _("Previous page"),
            "next_title": _("Next page"), "last_title": _("Last page"), "page_title": _("Page"),
        }  # fmt: skip
        wrapped = {"type": "textarea"}
        self._table = table(
            pd.DataFrame(columns=[*LISTED, "debrief"]),
            titles=dict(zip(LISTED, titles, strict=True)) | {"debrief": ""},
            widths={"started": 200, "title": 200, "room": 240, "players": 90, "debrief": 110},
            text_align={"players": "left"},
            sortable=dict.fromkeys(LISTED, True) | {"debrief": False},
            formatters={"room": wrapped, "winners": wrapped, "debrief": {"type": "html"}},
            pagination="remote",
            page_size=PAGE_ROWS,
            configuration={
                "locale": "own",
                "langs": {"own": {"pagination": pages}},
                "columns": [{"field": "winners", "minWidth": 240}],
            },
        )
        self._table.on_click(lambda event: store.screen.run(partial(self._open, event)))
        self._count, self._ids, self._deleting = text(classes="count"), pd.Index([]), False
        self._mode = self.button("", self._switch_mode, "quiet")
        self.layout = box("stack", box("card", self._table, self._count), box("row", self._mode))
        self.follow(self._draw, "selection")

    def _draw(self) -> None:
        if selection := self.store.selection:
            self._ids, _, self._deleting = selection.rows.index, self._, False
            # A heading is HTML, but a zone's name is one of the zone database's.
            start = {"started": _("Start ({zone})", zone=self.store.query.zone.replace("_", " "))}
            self._table.titles = self._table.titles | start
            self._draw_rows(selection.rows.reset_index(drop=True), page=1)
            found = _.plural("{n} match", "{n} matches", len(self._ids))
            self._count.html = escaped('<p class="muted" role="status">{}</p>', found)

    def _draw_rows(self, rows: pd.DataFrame, page: int) -> None:
        _ = self._
        look, label = ("open danger", _("Delete…")) if self._deleting else ("open", _("Debrief"))
        button = escaped('<button class="{}">{}</button>', look, label)
        self._table.param.update(value=rows.assign(debrief=button), page=page)
        self._mode.label = _("Stop deleting") if self._deleting else _("Delete a match…")

    def _switch_mode(self) -> None:
        self._deleting = not self._deleting
        self._draw_rows(self._table.value, self._table.page)

    def _open(self, click: CellClickEvent) -> None:
        if self._deleting and click.column == "debrief":
            ask_to_forget(self.store, self._dialog, ErasureRequest("match", self._ids[click.row]))
        elif not self._opening:
            match_id, answers, self._opening = self._ids[click.row], self.store.answers, True
            page = answers.ask(MatchIndex.debrief, match_id, answers.bokeh_url)
            self.store.wait_for(page, partial(self._show, match_id))

    def _show(self, match_id: str, answer: Callable[[], MatchPage]) -> None:
        store, self._opening = self.store, False
        shown = answer()
        review = store.answers.run(Lane.REVIEW, shown.review) if shown.review else None

        def save(offline: Callable[[], MatchPage]) -> None:
            save_debrief(store.screen, shown.name, offline().page, review)

        def download() -> None:
            store.wait_for(store.answers.ask(MatchIndex.debrief, match_id, None), save)

        debrief = Debrief(page=shown.page, download=download, review=review)
        show_debrief(self._dialog, debrief)

"""The tab that exports the chosen matches."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from io import BytesIO
from multiprocessing.shared_memory import SharedMemory
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from threading import Thread
from zipfile import ZIP_DEFLATED, ZipFile

from hiddenroles.web.components.markup import escaped
from hiddenroles.web.components.screen import Pending
from hiddenroles.web.components.widgets import checkboxes, select
from hiddenroles.web.explorer.index import MatchIndex
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.query import Query
from hiddenroles.web.explorer.store import ExplorerStore

DRAW_SECONDS = 0.3
File = tuple[str, bytes]
"""A name and a content."""


class Gauge:
    """Carries an export's progress to the page's process. Unlike a file, no crash leaves it."""

    def __init__(self) -> None:
        self._memory = SharedMemory(create=True, size=1)

    @property
    def percent(self) -> int:
        assert self._memory.buf
        return self._memory.buf[0]

    def set(self, share: float) -> None:
        assert self._memory.buf
        self._memory.buf[0] = int(100 * share)

    def close(self) -> None:
        self._memory.close()
        self._memory.unlink()


class Downloads(View):
    """An export of the matches."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store)
        _ = self._
        formats = {
            _("Workbook for Excel (xlsx)"): "xlsx",
            _("CSV files in a zip"): "csv",
            _("Parquet files in a zip"): "parquet",
        }
        self._format = select(_("Format"), formats)
        self._anonymous = checkboxes([_("Replace nicknames, ids, times and typed text")])
        self._linked = checkboxes([_("Keep one pseudonym for all of a person's evenings")])
        self._choices = box("stack", self._anonymous)
        self._anonymous.param.watch(lambda event: store.screen.run(self._offer_linking), "value")
        self._button = self.button(_("Download the tables"), self._pack, "primary")
        self._about, self._progress = text(classes="card"), text()
        self._gauge: Gauge | None = None
        self.layout = box(
            "aside",
            box("stack wide card", self._format, self._choices, self._button, self._progress),
            self._about,
        )
        self.follow(self._draw, "selection")

    def _draw(self) -> None:
        if selection := self.store.selection:
            self._about.html = self.filled(
                "downloads",
                found=len(selection.rows),
                group=selection.resolved.get("group"),
                tables=selection.tables,
            )

    def _offer_linking(self) -> None:
        """Offer to link people only for an anonymous download, and always unticked."""
        self._linked.value = []
        self._choices[1:] = [self._linked] if self._anonymous.value else []

    def _pack(self) -> None:
        if not self._gauge:
            store, anonymous = self.store, bool(self._anonymous.value)
            wishes = self._format.value, anonymous, anonymous and bool(self._linked.value)
            gauge = self._gauge = Gauge()
            self._button.disabled = True
            self._draw_progress(gauge, 0)
            packed = store.answers.ask_aside(packed_tables, store.query, *wishes, gauge)
            Thread(target=self._watch, args=[gauge, packed], daemon=True).start()
            store.wait_for(packed, self._hand_over)

    def _watch(self, gauge: Gauge, packed: Pending[File]) -> None:
        with closing(gauge):  # Here, since a page that has closed gets no answer.
            while not packed.done():
                self.store.screen.run(partial(self._draw_progress, gauge, gauge.percent))
                time.sleep(DRAW_SECONDS)

    def _draw_progress(self, gauge: Gauge, percent: int) -> None:
        if gauge is self._gauge:
            self._progress.html = escaped(
                '<label class="help">{}<progress value="{}" max="100"></progress></label>',
                self._("Exporting: {percent}%", percent=percent),
                percent,
            )

    def _hand_over(self, file: Callable[[], File]) -> None:
        self._gauge, self._button.disabled, self._progress.html = None, False, ""
        self.store.screen.send_file(*file())


def packed_tables(
    index: MatchIndex, query: Query, format: str, anonymous: bool, link_people: bool, gauge: Gauge
) -> File:
    from hiddenroles.analysis.export import export  # Its writers would take 10 MB of the server.

    stem, packed = "hiddenroles-anonymous" if anonymous else "hiddenroles", BytesIO()
    chosen = index.matches_of(query)
    with TemporaryDirectory() as folder:
        files = export(chosen, folder, format, anonymous, gauge.set, link_people=link_people)
        if format == "xlsx":
            return f"{stem}.xlsx", files[0].read_bytes()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for file in files:
                with file.open("rb") as table, archive.open(file.name, "w") as member:
                    copyfileobj(table, member)  # `archive.write` would add the day's date.
    return f"{stem}-{format}.zip", packed.getvalue()

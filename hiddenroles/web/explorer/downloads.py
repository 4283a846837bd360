"""The tab that exports the chosen matches."""

import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from multiprocessing.shared_memory import SharedMemory
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from threading import Thread
from zipfile import ZIP_DEFLATED, ZipFile

from hiddenroles.web.components.screen import Pending
from hiddenroles.web.components.widgets import checkboxes, escaped, select
from hiddenroles.web.explorer.index import MatchIndex, Query
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore

DRAW_SECONDS = 0.3
File = tuple[str, bytes]
"""A name and a content."""


class Downloads(View):
    """An export of the matches.

    Its progress comes in the gauge, a shared byte: unlike a file, no crash leaves that behind.
    """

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
        self._gauge: SharedMemory | None = None
        form = box("stack wide card", self._format, self._choices, self._button, self._progress)
        self.layout = box("aside", form, self._about)
        self.follow(self._draw, "selection")

    def _draw(self) -> None:
        if selection := self.store.selection:
            found, group = len(selection.rows), selection.resolved.get("group")
            self._about.html = self.filled(
                "downloads", found=found, group=group, tables=selection.tables
            )

    def _offer_linking(self) -> None:
        """Offer to link people only for an anonymous download, and always unticked."""
        self._linked.value = []
        self._choices[1:] = [self._linked] if self._anonymous.value else []

    def _pack(self) -> None:
        if not self._gauge:
            store, anonymous = self.store, bool(self._anonymous.value)
            wishes = self._format.value, anonymous, anonymous and bool(self._linked.value)
            gauge = self._gauge = SharedMemory(create=True, size=1)
            self._button.disabled = True
            self._draw_progress(gauge, 0)
            packed = store.answers.ask_aside(packed_tables, store.query, *wishes, gauge)
            Thread(target=self._watch, args=[gauge, packed], daemon=True).start()
            store.wait_for(packed, self._hand_over)

    def _watch(self, gauge: SharedMemory, packed: Pending[File]) -> None:
        assert gauge.buf
        try:
            while not packed.done():
                self.store.screen.run(partial(self._draw_progress, gauge, gauge.buf[0]))
                time.sleep(DRAW_SECONDS)
        finally:  # Here, since a page that has closed gets no answer.
            gauge.close()
            gauge.unlink()

    def _draw_progress(self, gauge: SharedMemory, percent: int) -> None:
        if gauge is self._gauge:
            html = '<label class="help">{}<progress value="{}" max="100"></progress></label>'
            words = self._("Exporting: {percent}%", percent=percent)
            self._progress.html = escaped(html, words, percent)

    def _hand_over(self, file: Callable[[], File]) -> None:
        self._gauge, self._button.disabled, self._progress.html = None, False, ""
        self.store.screen.send_file(*file())


def packed_tables(
    index: MatchIndex, query: Query, format: str, anonymous: bool, link: bool, gauge: SharedMemory
) -> File:
    from hiddenroles.analysis.export import export  # Its writers would take 10 MB of the server.

    def report(share: float) -> None:
        assert gauge.buf
        gauge.buf[0] = int(100 * share)

    stem, packed = "hiddenroles-anonymous" if anonymous else "hiddenroles", BytesIO()
    chosen = index.matches_of(query)
    with TemporaryDirectory() as folder:
        files = export(chosen, folder, format, anonymous, report, link_people=link)
        if format == "xlsx":
            return f"{stem}.xlsx", files[0].read_bytes()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for file in files:
                with file.open("rb") as table, archive.open(file.name, "w") as member:
                    copyfileobj(table, member)  # `archive.write` would add the day's date.
    return f"{stem}-{format}.zip", packed.getvalue()

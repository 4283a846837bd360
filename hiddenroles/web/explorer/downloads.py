"""The tab that exports the chosen matches."""

from collections.abc import Callable
from io import BytesIO
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from hiddenroles.analysis.columns import TABLES
from hiddenroles.analysis.export import export
from hiddenroles.web.components.widgets import checkboxes, select
from hiddenroles.web.explorer.index import File, MatchIndex, Query
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.templating import render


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
        self._anonymous = checkboxes([_("Replace nicknames with pseudonyms")])
        self._button = self.button(_("Download the tables"), self._pack, "primary")
        self._about, self._packing = text(classes="card"), False
        self.layout = box(
            "aside",
            box("stack wide card", self._format, self._anonymous, self._button),
            self._about,
        )
        self.follow(self._draw, "selection")

    def _draw(self) -> None:
        if selection := self.store.selection:
            self._about.html = render(
                "explorer/downloads.html", self._.language, found=len(selection.rows), tables=TABLES
            )

    def _pack(self) -> None:
        if not self._packing:
            store, wishes = self.store, (self._format.value, bool(self._anonymous.value))
            self._packing = self._button.disabled = True
            store.wait_for(store.answers.ask(packed_tables, store.query, *wishes), self._hand_over)

    def _hand_over(self, file: Callable[[], File]) -> None:
        self._packing = self._button.disabled = False
        self.store.screen.send_file(*file())


def packed_tables(index: MatchIndex, query: Query, format: str, anonymous: bool) -> File:
    stem, packed = "hiddenroles-anonymous" if anonymous else "hiddenroles", BytesIO()
    with TemporaryDirectory() as folder:
        files = export(index.archive_of(query), folder, format, anonymous)
        if format == "xlsx":
            return File(f"{stem}.xlsx", files[0].read_bytes())
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return File(f"{stem}-{format}.zip", packed.getvalue())

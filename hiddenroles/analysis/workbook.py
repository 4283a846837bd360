"""Writing tables to one xlsx workbook, so that text stays text and no row is lost."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import count, islice
from math import isfinite
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetFile, read_metadata
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

SHEET_ROWS = 1_048_575
"""Excel's limit, less the heading."""
SHEET_NAME_LENGTH = 31
NO_DATE = datetime(1980, 1, 1)
"""The earliest date that a zip can hold. A workbook does not tell when it was made."""
_BATCH_ROWS = 5_000
_INSIDE_AN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")

Cell = str | float | bool | datetime | None


def write_workbook(tables: Sequence[Path], path: Path, progress: Callable[[float], object]) -> None:
    """Copy Parquet files to a sheet each. A long one goes on in `NAME_2`, `NAME_3` and so on."""
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    total, done = sum(read_metadata(table).num_rows for table in tables), 0

    def rows_of(file: ParquetFile) -> Iterator[tuple[Cell, ...]]:
        nonlocal done
        # Old versions of Arrow refuse to read a file that has no rows.
        for batch in file.iter_batches(_BATCH_ROWS) if file.num_row_groups else ():
            yield from zip(*map(_values, batch.columns), strict=True)
            progress((done := done + len(batch)) / total)

    try:
        with Workbook(path, options | {"default_date_format": "yyyy-mm-dd h:mm:ss"}) as book:
            book.set_properties({"created": NO_DATE})
            for table in tables:
                with ParquetFile(table) as file:
                    rows = rows_of(file)
                    for _start in range(0, file.metadata.num_rows or 1, SHEET_ROWS):
                        sheet = _add_sheet(book, table.stem, file.schema_arrow)
                        _write_rows(book, sheet, islice(rows, SHEET_ROWS))
    except FileCreateError as error:
        raise OSError(*error.args[0].args) from error


def _values(column: pa.Array) -> Iterable[Cell]:
    if pa.types.is_timestamp(column.type):  # xlsx has no time zones. These are all UTC.
        column = column.cast(pa.timestamp("ms"))
    elif pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    values: list[Cell] = column.to_pylist()
    return values


def _add_sheet(book: Workbook, table: str, schema: pa.Schema) -> Worksheet:
    """A sheet with its heading, under the first name that is free and short enough."""
    endings = (f"_{number}" if number > 1 else "" for number in count(1))
    names = (table[: SHEET_NAME_LENGTH - len(ending)] + ending for ending in endings)
    taken = {name.lower() for name in book.sheetnames}
    sheet = book.add_worksheet(next(name for name in names if name.lower() not in taken))
    sheet.freeze_panes(1, 0)
    for place, field in enumerate(schema):
        # Excel shows a time as #### in a narrow column.
        width = 20 if pa.types.is_timestamp(field.type) else max(12, len(field.name) + 2)
        sheet.set_column(place, place, width)
        sheet.write_string(0, place, field.name)
    return sheet


def _write_rows(book: Workbook, sheet: Worksheet, rows: Iterable[Sequence[Cell]]) -> None:
    """Never by `sheet.write`, which takes some texts for formulas and links."""
    plain = book.add_format()
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row):
            if value is None:
                continue
            if isinstance(value, str):
                if "_x" in value and len(runs := _INSIDE_AN_ESCAPE.split(value)) > 1:
                    # Readers disagree on `_x0041_` and on its escape, but all join runs of text.
                    sheet.write_rich_string(number, place, plain, *runs)
                else:
                    sheet.write_string(number, place, value)
            elif isinstance(value, bool):
                sheet.write_boolean(number, place, value)
            elif isinstance(value, datetime):
                sheet.write_datetime(number, place, value)
            elif isfinite(value):
                sheet.write_number(number, place, value)
            else:
                sheet.write_string(number, place, str(value))

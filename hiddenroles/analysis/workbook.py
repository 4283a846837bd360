"""Writing xlsx so that text stays text, and no row is lost.

openpyxl makes the workbook with its headings. The rows' XML is made here, a column at a time,
since the writers that take a cell at a time spend longer on it than six CSV exports.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

SHEET_ROWS = 1_048_575
"""Excel's limit, less the header."""
NO_DATE = datetime(1980, 1, 1)
"""The earliest that a zip can hold. A workbook does not tell when it was made."""
BATCH_ROWS = 10_000
_PLAIN_ZIP_ROWS = 500_000  # A longer sheet could pass 2 GB, which takes the zip's 64-bit form.
_FIRST_DAY, _DAY = pd.Timestamp("1899-12-30", tz="UTC"), pd.Timedelta(days=1)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_INSIDE_AN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4})")


def write_workbook(
    tables: Mapping[str, pd.DataFrame], path: Path, wrote: Callable[[int], object]
) -> None:
    """A table that is too long for a sheet goes on in `NAME_2`, `NAME_3` and so on.

    `wrote` is told the number of each batch of rows.
    """
    sheets = {
        name if part == 1 else f"{name}_{part}": table.iloc[start : start + SHEET_ROWS]
        for name, table in tables.items()
        for part, start in enumerate(range(0, max(len(table), 1), SHEET_ROWS), 1)
    }
    headings, members, time_style = _with_headings_alone(sheets)
    with ZipFile(headings) as empty, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as book:
        for member in empty.namelist():
            table = members.get(member, pd.DataFrame())
            head, end, tail = empty.read(member).partition(b"</sheetData>")
            with book.open(member, "w", force_zip64=len(table) > _PLAIN_ZIP_ROWS) as file:
                file.write(head)
                for start in range(0, len(table), BATCH_ROWS):
                    batch = table.iloc[start : start + BATCH_ROWS]
                    file.write("".join(_rows(batch, start + 2, time_style)).encode())
                    wrote(len(batch))
                file.write(end + tail)


def _with_headings_alone(
    sheets: Mapping[str, pd.DataFrame],
) -> tuple[BytesIO, dict[str, pd.DataFrame], int]:
    """The workbook, the table for each sheet's file in it, and the number of the times' style."""
    book, saved = Workbook(write_only=True), BytesIO()
    book.properties.created = book.properties.modified = NO_DATE
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, column in enumerate(table.columns, 1):
            # Excel shows a time as #### in a narrow column.
            width = 20 if _is_time(table[column]) else max(12, len(column) + 2)
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.append(list(table.columns))
    time_style = WriteOnlyCell(book.worksheets[0], NO_DATE).style_id
    ExcelWriter(book, ZipFile(saved, "w")).save()  # `book.save` would date it.
    return saved, {sheet.path.lstrip("/"): sheets[sheet.title] for sheet in book}, time_style


def _is_time(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.DatetimeTZDtype)


def _rows(table: pd.DataFrame, first: int, time_style: int) -> Iterator[str]:
    numbers = [str(number) for number in range(first, first + len(table))]
    columns = []
    for place, (_name, column) in enumerate(table.items(), 1):
        start, ends = f'<c r="{get_column_letter(place)}', _cell_ends(column, time_style)
        columns.append([end and start + n + end for n, end in zip(numbers, ends, strict=True)])
    for number, *cells in zip(numbers, *columns, strict=True):
        yield f'<row r="{number}">{"".join(cells)}</row>'


def _cell_ends(column: pd.Series, time_style: int) -> list[str]:
    """Each cell's XML after its address, made once for each value. A missing one has none."""
    codes, values = column.factorize()
    if _is_time(column):  # xlsx has no time zones. These are all UTC.
        days = ((values - _FIRST_DAY) / _DAY).tolist()
        ends = [f'" s="{time_style}"><v>{day!r}</v></c>' for day in days]
    else:
        ends = [_cell_end(value) for value in values.tolist()]
    found: list[str] = np.array([*ends, ""], dtype=object)[codes].tolist()
    return found


def _cell_end(value: str | float) -> str:
    if isinstance(value, str):  # Of this type, `=1+1` is no formula, and `#N/A` no error.
        return f'" t="inlineStr"><is>{_text(value)}</is></c>'
    if isinstance(value, bool):
        return f'" t="b"><v>{value:d}</v></c>'
    return f'"><v>{value!r}</v></c>' if np.isfinite(value) else _cell_end(str(value))


def _text(text: str) -> str:
    """Excel reads `_x0007_` as a character. That carries the ones that XML lacks.

    Text that merely looks like such an escape is cut into runs, which every reader joins again.
    """
    runs = (
        _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(run))
        for run in _INSIDE_AN_ESCAPE.split(text)
    )
    parts = [f'<t xml:space="preserve">{run}</t>' for run in runs]
    return parts[0] if len(parts) == 1 else "".join(f"<r>{part}</r>" for part in parts)

"""Writing xlsx so that text stays text, and no row is lost."""

import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter

SHEET_ROWS = 1_048_575
"""Excel's limit, less the header."""
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_INSIDE_AN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4})")
_NEEDS_CARE = re.compile(f"^[=#]|{_NOT_IN_XML.pattern}|{_INSIDE_AN_ESCAPE.pattern}")


def write_workbook(tables: Iterable[tuple[str, pd.DataFrame]], path: Path) -> None:
    """A table that is too long for a sheet goes on in `NAME_2`, `NAME_3` and so on."""
    book = Workbook(write_only=True)
    for name, table in list(tables):  # Any refusal comes before openpyxl opens its own files.
        for part, start in enumerate(range(0, max(len(table), 1), SHEET_ROWS), 1):
            sheet = book.create_sheet(name if part == 1 else f"{name}_{part}")
            _fill(sheet, table.iloc[start : start + SHEET_ROWS])
    book.save(path)


def _fill(sheet: Any, table: pd.DataFrame) -> None:
    sheet.freeze_panes = "A2"
    for number, name in enumerate(table.columns, 1):
        # Excel shows a time as #### in a narrow column.
        is_time = isinstance(table[name].dtype, pd.DatetimeTZDtype)
        width = 20 if is_time else max(12, len(name) + 2)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(list(table.columns))
    for row in table.itertuples(index=False, name=None):
        sheet.append([_cell(sheet, value) for value in row])


def _cell(sheet: Any, value: object) -> object:
    if isinstance(value, str):
        return _text_cell(sheet, value) if _NEEDS_CARE.search(value) else value
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)  # xlsx has no time zones. These are all UTC.
    if isinstance(value, np.generic):
        value = value.item()  # openpyxl would write NumPy's booleans as numbers.
    return None if pd.isna(value) else value


def _text_cell(sheet: Any, text: str) -> object:
    """Excel reads `_x0007_` as a character. That carries the ones that XML lacks.

    Text that merely looks like such an escape is cut into runs, which every reader joins again.
    """
    runs = [
        _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", run)
        for run in _INSIDE_AN_ESCAPE.split(text)
    ]
    cell = WriteOnlyCell(sheet, runs[0] if len(runs) == 1 else CellRichText(runs))
    cell.data_type = "s"  # Or `=1+1` would be a formula, and `#N/A` an error.
    return cell

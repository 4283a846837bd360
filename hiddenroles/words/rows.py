"""Splits the text of a list into rows and cells."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from hiddenroles.engine.refusal import Refusal
from hiddenroles.words.files import NumberedRow

SEPARATOR_HINT = re.compile(r'\A"?sep=."?[,;\t]*$', re.IGNORECASE | re.MULTILINE)  # From Excel.
_QUOTED_OR_SEPARATOR = re.compile(r'("[^"\n]*")|[;\t|]')
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # From a chat.
_BRACKETED = re.compile(r"\A\[([^][]*)]\s*\Z")
_LAST_LINE = "\x00"  # No text holds it, so in a cell it shows a quote that was never closed.


def without_fences(text: str) -> str:
    return _CODE_FENCE.sub("", text)


def without_wrapping(text: str) -> str:
    """Remove Excel's line about the separator, and square brackets around the whole."""
    return _BRACKETED.sub(r"\1", SEPARATOR_HINT.sub("", text))


def split(text: str, separator: str) -> Iterator[NumberedRow]:
    """Parse CSV into the rows that hold anything. Refuse a quote that is never closed."""
    source = StringIO(f"{text}\n{_LAST_LINE}")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and "".join(cells).strip():
                if cells == [_LAST_LINE]:
                    return
                if cells[-1].endswith(_LAST_LINE):
                    break
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise Refusal(
        "bad_quotes",
        "Line {line}: an entry never ends. Look for a quotation mark that is not closed.",
        line=line,
    )


def split_at_any(text: str) -> Iterator[NumberedRow]:
    """Parse CSV in which a comma, a semicolon, a tab and a bar all separate cells."""
    return split(_QUOTED_OR_SEPARATOR.sub(lambda found: found[1] or ",", text), ",")


def first_column_as_text(rows: list[NumberedRow]) -> str:
    lines = {line: " ".join(cells[0].split()) for line, cells in rows}
    return "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))


def filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]

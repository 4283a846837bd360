"""Turns a file into rows of cells, be it text, CSV, JSON, a list from Python or a workbook."""

import ast
import csv
import json
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from io import BytesIO, StringIO
from itertools import chain
from zipfile import ZipFile

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity

NumberedRow = tuple[int, list[str]]  # The line's number, and its cells.

MAX_UNPACKED_BYTES = 20_000_000
HEADER_WITHIN_ROWS = 10
_MAX_ROWS = 50_000
_MAX_CELLS = 2_000_000  # Empty ones count: a tiny workbook can declare billions of them.
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"<?xml", b"<!DOCTYPE", b"<html")
# Left to choose among all encodings, the library misreads one short Czech list in ten.
# ASCII is listed because the library accepts clean UTF-8 at once only after trying ASCII.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1250"]

SEPARATOR_HINT = re.compile(r'\A"?sep=."?[,;\t]*$', re.IGNORECASE | re.MULTILINE)  # From Excel.
_QUOTED_OR_SEPARATOR = re.compile(r'("[^"\n]*")|[;\t|]')
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # From a chat.
_BRACKETED = re.compile(r"\A\[([^][]*)]\s*\Z")
_COMMENT = re.compile(r"^[ \t]*(//|#).*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\A[\w ]{1,60}= ?")
_OPENING = re.compile(r"""[\[{][\[{\s]*["']""")
_LAST_LINE = "\x00"  # No text holds it, so in a cell it shows a quote that was never closed.
_Plain = str | int | float


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes) -> tuple[str, bool]:
    """The text of a file, with bare line feeds, and whether its encoding was only a guess."""
    from charset_normalizer import from_bytes  # Only the worker process needs it.

    if data.startswith(_OTHER_FORMATS):
        raise _unknown_format()
    if (found := from_bytes(data, cp_isolation=_ENCODINGS).best()) is None:
        raise Refusal(
            "bad_encoding",
            "The encoding of the file is unknown, mixed or damaged. Save it as UTF-8.",
        )
    text = str(found).rstrip("\x00\x1a")  # Padding, and the end-of-file mark of DOS.
    if "\x00" in text:
        raise _unknown_format()
    is_guess = not (found.bom or found.encoding == "utf_8" or data.isascii())
    return re.sub("\r\r?\n|[\r\v\f\x85\u2028\u2029]", "\n", text), is_guess


def read_sheets(data: bytes) -> list[list[NumberedRow]]:
    """The rows of each visible sheet that holds anything."""
    try:
        _check_size(data)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            return [rows for rows in _sheets(data) if rows]
    except Refusal:
        raise
    except Exception:  # A damaged workbook can raise nearly anything in openpyxl.
        raise _unknown_format() from None


def _check_size(data: bytes) -> None:
    """Refuse a huge workbook before openpyxl spends many seconds on it."""
    with ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Refusal(
                "too_large",
                "The workbook is larger than {limit} MB once unpacked.",
                limit=MAX_UNPACKED_BYTES // 1_000_000,
            )
        # Reading by size keeps a member that lies about it from being unpacked whole.
        parts = (archive.open(member).read(member.file_size) for member in members)
        if sum(part.count(b"<row") for part in parts) > _MAX_ROWS:
            raise _too_many_cells()


def _sheets(data: bytes) -> Iterator[list[NumberedRow]]:
    from openpyxl import load_workbook

    cells = 0
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # Some programs declare a wrong size.
            rows = []
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                cells += len(values) or 1
                if cells > _MAX_CELLS:
                    raise _too_many_cells()
                texts = ["" if value is None else str(value) for value in values]
                if "".join(texts).strip():
                    rows.append((line, texts))
            yield rows


def _unknown_format() -> Refusal:
    return Refusal(
        "bad_word_file",
        "The file is damaged, or is not a list. Save it as plain text, CSV or xlsx.",
    )


def too_many_entries(limit: int) -> Refusal:
    return Refusal("too_large", "The list has more than {limit} entries.", limit=limit)


def _too_many_cells() -> Refusal:
    return Refusal(
        "too_large",
        "The workbook has far more rows or cells than a list may have. "
        "Copy the list into a new one.",
    )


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


def bare_label(name: str) -> str:
    """Strip a label of its case, accents, punctuation and any note in brackets."""
    bare = identity(name[:100]).partition("(")[0]
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", bare))


def label_reader(table: dict[str, str]) -> Callable[[str], str | None]:
    """Make a function that gives a label's meaning, from a table of each meaning's labels."""
    meanings = {name: meaning for meaning, names in table.items() for name in names.split()}
    return lambda name: meanings.get(bare_label(name))


def literal_rows(
    text: str, kind_of: Callable[[str], str | None], main_column: str
) -> list[NumberedRow] | None:
    """A header, and a row for each entry, numbered by its place. None if it is no literal.

    Plain entries go under `main_column`. Of records, it keeps the fields that `kind_of` knows.
    """
    text = _ASSIGNMENT.sub("", _COMMENT.sub("", text).strip()).rstrip(";")
    if not _OPENING.match(text):
        return None
    for read in json.loads, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = read(text)
            break
    else:
        raise Refusal(
            "bad_word_file",
            "The file looks like JSON, but is cut short or damaged. Write one entry a line.",
        )
    while isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    entries = sorted(value, key=str) if isinstance(value, set) else value
    if isinstance(entries, list):
        records = [{main_column: e} if isinstance(e, _Plain | None) else e for e in entries]
        if all(isinstance(record, dict) for record in records):
            names = [name for name in dict.fromkeys(chain(*records[:10])) if kind_of(str(name))]
            if kind_of(main_column) in map(kind_of, names) or not records:
                values = (map(record.get, names) for record in records)
                cells = ([str(v) if isinstance(v, _Plain) else "" for v in row] for row in values)
                return [(1, names), *enumerate(cells, 1)]
    raise Refusal(
        "ambiguous",
        "The file is JSON with several lists or fields, and it is not clear which to read. "
        "Keep just one plain list.",
    )

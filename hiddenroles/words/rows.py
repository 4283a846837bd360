"""Splits the text of a list into rows and cells, be it CSV, JSON or a list from Python."""

import ast
import csv
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.words.files import NumberedRow

SEPARATOR_HINT = re.compile(r'\A"?sep=."?[,;\t]*$', re.IGNORECASE | re.MULTILINE)  # From Excel.
_QUOTED_OR_SEPARATOR = re.compile(r'("[^"\n]*")|[;\t|]')
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # From a chat.
_BRACKETED = re.compile(r"\A\[([^][]*)]\s*\Z")
_COMMENT = re.compile(r"^[ \t]*(//|#).*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\A[\w ]{1,60}= ?")
_OPENING = re.compile(r"""[\[{][\[{\s]*["']""")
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


def by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in table.items() for name in names.split()}


def bare_label(name: str) -> str:
    """Strip a label of its case, accents, punctuation and any note in brackets."""
    bare = identity(name[:100]).partition("(")[0]
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", bare))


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
        records = [{main_column: e} if e is None or _is_plain(e) else e for e in entries]
        if all(isinstance(record, dict) for record in records):
            names = [name for name in dict.fromkeys(chain(*records[:10])) if kind_of(str(name))]
            if kind_of(main_column) in map(kind_of, names) or not records:
                cells = ([_text(record.get(name)) for name in names] for record in records)
                return [(1, names), *enumerate(cells, 1)]
    raise Refusal(
        "ambiguous",
        "The file is JSON with several lists or fields, and it is not clear which to read. "
        "Keep just one plain list.",
    )


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | float)


def _text(value: object) -> str:
    return str(value) if _is_plain(value) else ""

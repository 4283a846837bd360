"""Reads a list that was copied from a program: JSON, or a list as Python prints it."""

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from hiddenroles.engine.refusal import Refusal
from hiddenroles.words.files import NumberedRow
from hiddenroles.words.labels import column_kind

_COMMENT = re.compile(r"^[ \t]*(//|#).*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\A[\w ]{1,60}= ?")
_OPENING = re.compile(r"""[\[{][\[{\s]*["']""")


def literal_rows(
    text: str, kind_of: Callable[[str], str | None] = column_kind, main_column: str = "word"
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

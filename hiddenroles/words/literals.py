"""A list that was copied from a program: JSON, or a list as Python prints it."""

import ast
import json
import re
from contextlib import suppress

from hiddenroles.engine.refusal import Refusal
from hiddenroles.words.files import Row

_COMMENT = re.compile(r"^[ \t]*(//|#).*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"\A[\w ]{1,60}= ?")
_OPENING = re.compile(r"""[\[{][\[{\s]*["']""")


def literal_rows(text: str) -> list[Row] | None:
    """The entries as rows, each numbered by its place. None if the text is no such literal."""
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
            "The file looks like JSON, but is cut short or damaged. Write one word a line instead.",
        )
    while isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if isinstance(value, list) and all(map(_is_plain, value)):
        return [(place, [str(entry)]) for place, entry in enumerate(value, 1) if str(entry).strip()]
    if isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
        names = list(dict.fromkeys(name for entry in value[:10] for name in entry))[:100]
        cells = ([str(c) if _is_plain(c := e.get(name)) else "" for name in names] for e in value)
        return [(1, list(map(str, names))), *enumerate(cells, 1)]
    raise nested_lists()


def nested_lists() -> Refusal:
    return Refusal(
        "ambiguous",
        "The file is JSON with several lists or fields, and it is not clear which holds the words. "
        "Keep just one list of words.",
    )


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int | float)

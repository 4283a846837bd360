"""Reads a class list, in any of the forms in which people save one."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, short_text, tidy
from hiddenroles.i18n import N_
from hiddenroles.words.files import decode, is_workbook, read_sheets
from hiddenroles.words.name_columns import ListedName, names_in_sheets, names_in_text
from hiddenroles.words.reader import MAX_BYTES

MOST_WORDS_IN_A_NAME = 7
_REASONS = {
    "title": N_("Line {line}: skipped “{text}” as a title or a comment."),
    "no_name": N_("Line {line}: skipped a row with no name in it."),
    "unreadable": N_("Line {line}: skipped an entry that is damaged, or far too long for a name."),
    "joined": N_("Line {line}: “{text}” is read as one person, and so is each line like it."),
    "shortened": N_("Line {line}: the name is too long, so it is shortened to “{text}”."),
    "namesake": N_("Line {line}: this name is on the list already, so the namesake is “{text}”."),
    "old_encoding": N_("The encoding was a guess. If letters come out wrong, save it as UTF-8."),
}


class ClassList(Struct, frozen=True):
    names: tuple[str, ...]
    """No two are alike, in any letter case."""
    remarks: tuple[ListedName, ...]

    def remarks_in_words(self, translate: Callable[..., str]) -> list[str]:
        return [
            translate(_REASONS[remark], line=line, text=tidy(text[:60]))
            for line, text, remark in self.remarks
        ]


def read_class_list(data: bytes, most_names: int, longest_name: int) -> ClassList:
    """The names in a text, CSV, TSV, JSON or xlsx file. Other columns are never quoted."""
    if len(data) > MAX_BYTES:
        raise Refusal(
            "too_large", "The class list is larger than {limit} MB.", limit=MAX_BYTES // 1_000_000
        )
    entries, remarks = _entries(data, most_names)
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for entry in entries:
        if entry.remark:
            remarks.append(entry)
        elif not (typed := _as_a_name(entry.text)):
            remarks.append(ListedName(entry.line, "", "unreadable"))
        else:
            name, remark = _shortened(typed, longest_name), "shortened"
            while identity(name) in names:
                uses[identity(typed)] += 1
                number = f" ({uses[identity(typed)] + 1})"
                name, remark = _shortened(typed, longest_name - len(number)) + number, "namesake"
            names[identity(name)] = name
            if name != typed:
                remarks.append(ListedName(entry.line, name, remark))
    _check(list(names), uses.total(), most_names)
    return ClassList(tuple(names.values()), tuple(sorted(remarks)))


def _entries(data: bytes, most_names: int) -> tuple[list[ListedName], list[ListedName]]:
    """Return the file's entries, and the remarks on the file as a whole."""
    most_rows, remarks = 2 * most_names, []
    if is_workbook(data):
        found = names_in_sheets(read_sheets(data))
    else:
        text, is_guess = decode(data)
        if sum(bool(line.strip(",;|\t ")) for line in text.split("\n")) > most_rows:
            raise _too_many(most_names)
        found, remarks = names_in_text(text), [ListedName(0, "", "old_encoding")] * is_guess
    entries = list(islice(found, most_rows + 1))
    if len(entries) > most_rows:
        raise _too_many(most_names)
    return entries, remarks


def _as_a_name(text: str) -> str:
    """The text as it would be kept, or nothing if it is no name."""
    words = text.split()
    if len(words) > MOST_WORDS_IN_A_NAME or len(text) > 200 or "\ufffd" in text:
        return ""
    try:
        return short_text(" ".join(words), 200)
    except Refusal:
        return ""


def _shortened(name: str, limit: int) -> str:
    """Fit a name into `limit`: first turn middle names into initials, and then cut off its end."""
    words = name.split()
    for position in range(1, len(words) - 1):
        if len(" ".join(words)) > limit:
            words[position] = f"{words[position][0]}."
    name = " ".join(words)
    return name if len(name) <= limit else f"{name[: limit - 1].rstrip()}…"


def _check(names: Sequence[str], repeats: int, most_names: int) -> None:
    if not names:
        raise Refusal("bad_text", "The list holds no name. Write one a line.")
    if len(names) > most_names:
        raise _too_many(most_names)
    if repeats > 1 and 2 * repeats >= len(names):
        raise Refusal(
            "ambiguous",
            "Half of the names or more are repeats, as if the list were there twice. "
            "Keep one copy, or tell the namesakes apart by their surnames.",
        )


def _too_many(limit: int) -> Refusal:
    return Refusal("too_large", "The list has more than {limit} entries.", limit=limit)

"""Reads a class list, whose names are under a header, in one or two columns, or in a row."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain, short_text, tidy
from hiddenroles.i18n import N_
from hiddenroles.words import files
from hiddenroles.words.files import HEADER_WITHIN_ROWS, NumberedRow, bare_label, filled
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
_LONGEST_CELL = 200
_COLUMNS = {
    "name": "name names jmeno jmena meno firstname givenname forename krestnijmeno krestni "
    "jmenozaka jmenostudenta jmenoditete studentname pupilname",
    "surname": "surname lastname familyname prijmeni priezvisko prijmenizaka",
    "whole": "fullname celejmeno jmenoaprijmeni prijmeniajmeno jmenoprijmeni prijmenijmeno "
    "menoapriezvisko priezviskoameno nameandsurname surnameandname prijmeniajmenozaka "
    "jmenoaprijmenizaka",
    "person": "zak zaci zakyne student students studenti pupil pupils dite deti clen clenove "
    "member members hrac hraci player players",
    "nickname": "nickname nick prezdivka",
    "class": "class trida trieda form",
    "other": "c cislo no nr number id poradi poradovecislo porc pc email note notes poznamka "
    "datumnarozeni narozen dateofbirth pohlavi gender telefon phone",
}
_kind = files.label_reader(_COLUMNS)
_BULLET = re.compile(r"\A(\d{1,4}([.)]|\s+[-\u2013])\s*|\d{1,4}\s+|[-\u2013*•]\s*)(?=[^\W\d]\S)")
_NO_NAME = re.compile(r"\S+@\S+\.\w+|(\d+\.?|[IVX]+\.) ?[A-Za-z]|#N/A|#[\w/]+[!?]")
"""An e-mail address, a class such as 4.A, or a spreadsheet's error."""
_SURNAMES_FIRST = re.compile(r"(\d+\.?;)?[^,;]+,[^,;]+(;[^,;]+,[^,;]+)*;?")
_SURNAME_ENDINGS = "á", "ý", "Á", "Ý"  # As in Nováková and Černý, and in no Czech first name.
_TITLE = re.compile(
    r":|\A#|\b(seznam|zoznam|trida|tridy|trieda|skola|skolni|celkem|class|school|total|roster)\b"
    r"|\Alist of\b"
)


class ListedName(NamedTuple):
    """A name as it was typed. With a `remark`, it is a text that was skipped or changed."""

    line: int
    text: str
    remark: str = ""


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
    if not names:
        raise Refusal("bad_text", "The list holds no name. Write one a line.")
    if len(names) > most_names:
        raise files.too_many_entries(most_names)
    if uses.total() > 1 and 2 * uses.total() >= len(names):
        raise Refusal(
            "ambiguous",
            "Half of the names or more are repeats, as if the list were there twice. "
            "Keep one copy, or tell the namesakes apart by their surnames.",
        )
    return ClassList(tuple(names.values()), tuple(sorted(remarks)))


def _entries(data: bytes, most_names: int) -> tuple[list[ListedName], list[ListedName]]:
    """Return the file's entries, and the remarks on the file as a whole."""
    most_rows, remarks = 2 * most_names, []
    if files.is_workbook(data):
        found = _names_in_sheets(files.read_sheets(data))
    else:
        text, is_guess = files.decode(data)
        if sum(bool(line.strip(",;|\t ")) for line in text.split("\n")) > most_rows:
            raise files.too_many_entries(most_names)
        found, remarks = _names_in_text(text), [ListedName(0, "", "old_encoding")] * is_guess
    entries = list(islice(found, most_rows + 1))
    if len(entries) > most_rows:
        raise files.too_many_entries(most_names)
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


def _names_in_text(text: str) -> Iterator[ListedName]:
    text = files.without_fences(text)
    if (rows := files.literal_rows(text, _kind, "name")) is not None:
        return _under_header(rows[0], rows[1:])
    text = files.without_wrapping(text)
    separators = [each for each in "\t;|," if each in text]
    for separator in separators:
        top = list(islice(files.split(text, separator), HEADER_WITHIN_ROWS))
        if (header := _header_position(top)) is not None and len(top[header][1]) > 1:
            return _names_in_rows(list(files.split(text, separator)))
    # The comma of "Novák, Jan" is no separator in a table that has another.
    lines = [line for line in text.split("\n") if line.strip()]
    is_run_on = len(lines) == 1 and not _SURNAMES_FIRST.fullmatch(lines[0][:2000].strip())
    for separator in () if is_run_on and "\t" not in text else separators:
        if separator != "," and len(lines) < 2 * sum(separator in line for line in lines):
            return _names_in_rows(list(files.split(text, separator)))
    return _names_in_rows(list(files.split_at_any(text)), is_typed=bool(re.search(r",\s*? ", text)))


def _names_in_sheets(sheets: list[list[NumberedRow]]) -> Iterator[ListedName]:
    if len(sheets) > 1:
        sheets = [rows for rows in sheets if _header_position(rows) is not None]
        if len(sheets) != 1:
            raise Refusal(
                "ambiguous",
                "The workbook has several sheets, and it is not clear which holds this group. "
                "Keep only that one, or copy its names and paste them.",
            )
    rows = sheets[0] if sheets else []
    if all(len(cells) == 1 for _, cells in rows):  # It may be a CSV that Excel failed to split.
        return _names_in_text(files.first_column_as_text(rows))
    return _names_in_rows(rows)


def _names_in_rows(rows: list[NumberedRow], is_typed: bool = False) -> Iterator[ListedName]:
    """Find the names. `is_typed` means a space after the commas, as a person would write."""
    header = _header_position(rows)
    if header is None:
        yield from _without_header(rows, is_typed)
    else:
        yield from (ListedName(line, filled(cells)[0], "title") for line, cells in rows[:header])
        yield from _under_header(rows[header], rows[header + 1 :], is_typed)


def _header_position(rows: list[NumberedRow]) -> int | None:
    below_titles_only = True
    for position, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        kinds = [_kind(cell) for cell in filled(cells)[:100]]
        if {"name", "surname", "whole"} & set(kinds):
            return position
        # Žák is a surname too, and Nick a name.
        is_clear = len(set(kinds) - {None}) > 1
        is_alone = below_titles_only and kinds == ["person"]
        if ({"person", "nickname"} & set(kinds) and is_clear) or is_alone:
            return position
        below_titles_only &= _is_title(filled(cells)[0])
    return None


def _under_header(
    header: NumberedRow, rows: list[NumberedRow], is_typed: bool = False
) -> Iterator[ListedName]:
    header_line, headings = header
    kinds = [_kind(heading) for heading in headings]
    choices = [["name", "surname"], ["whole"], ["name"], ["person"], ["surname"], ["nickname"]]
    wanted = next((each for each in choices if set(each) <= set(kinds)), ["name"])
    rivals = kinds.count("person") + kinds.count("whole") if wanted == ["name"] else 0
    if rivals or any(kinds.count(kind) > 1 for kind in wanted):
        raise Refusal(
            "ambiguous",
            "Line {line}: the header names more than one column of names. Keep only one.",
            line=header_line,
        )
    if len(headings) == 1:  # "Novák, Jan" may have been parted at its comma.
        yield from _without_header(rows, is_typed)
        return
    classes = set()
    for line, cells in rows:
        row = {kind: cell.strip() for kind, cell in zip(kinds, cells, strict=False)}
        name = " ".join(filter(None, (row.get(kind) for kind in wanted)))
        if filled(cells) == filled(headings) or _is_title(name):
            yield ListedName(line, name, "title")
        elif not name:
            yield ListedName(line, "", "no_name")
        else:
            if filled(cells[len(headings) :]):
                raise Refusal(
                    "ambiguous",
                    "Line {line} has more cells than the header. Look for a comma in a name.",
                    line=line,
                )
            classes.add(row.get("class", "")[:20])
            yield ListedName(line, _first_name_first(_BULLET.sub("", name)))
    if len({bare_label(each) for each in classes} - {""}) > 1:
        raise Refusal(
            "ambiguous",
            "The list holds several classes: {classes}. Keep the rows of one. "
            "If they do play together, delete the column of classes.",
            classes=", ".join(sorted(classes - {""})[:10]),
        )


def _without_header(rows: list[NumberedRow], is_typed: bool) -> Iterator[ListedName]:
    named: list[NumberedRow] = []
    for position, (line, cells) in enumerate(rows):
        texts = [_BULLET.sub("", cell) for cell in filled(cells)]
        texts = [text for text in texts if _could_be_a_name(text)]
        is_set_apart = not named and len(rows) > position + 1 and rows[position + 1][0] > line + 1
        if not texts:
            yield ListedName(line, "", "no_name")
        elif _is_title(texts[0]) or (is_set_apart and len(texts) == 1 and _is_phrase(texts[0])):
            yield ListedName(line, ", ".join(texts), "title")
        else:
            named.append((line, texts))
    widths = Counter(len(texts) for _, texts in named)
    if len(named) > 1 and 2 * widths[2] > len(named) and max(widths) == 2:
        yield from _one_person_a_row(named, is_typed)
        return
    is_table = len(named) > 1 and max(widths) > 1 and (len(widths) == 1 or not is_typed)
    for line, texts in named:
        if is_table and len(texts) > 1:
            raise _unclear_columns(line)
        if len(texts) == 2 and max(widths) == 2 and not any(" " in text for text in texts):
            raise Refusal(
                "ambiguous",
                "Line {line}: “{text}” could be one person or two. "
                "Write one name a line, with no comma.",
                line=line,
                text=", ".join(texts)[:60],
            )
        yield from (ListedName(line, _first_name_first(text)) for text in texts)


def _one_person_a_row(rows: list[NumberedRow], is_typed: bool) -> Iterator[ListedName]:
    """Join two columns as first name and surname. Refuse a column of whole names or labels."""
    pairs = [(line, texts) for line, texts in rows if len(texts) == 2]
    is_lower_case = all("".join(texts).islower() for _, texts in pairs)
    for column in zip(*(texts for _, texts in pairs), strict=True):
        is_whole = 2 * sum(" " in text for text in column) > len(column)
        is_label = len(set(column)) <= min(2, len(column) / 2) and len(column) > 3
        is_note = all(text.islower() for text in column) != is_lower_case
        if is_whole or is_label or is_note or all(len(text) == 1 for text in column):
            raise _unclear_columns(pairs[0][0])
    left, right = (
        sum(tidy(texts[at]).endswith(_SURNAME_ENDINGS) for _, texts in pairs) for at in (0, 1)
    )
    order = -1 if left > right or (left == right and is_typed) else 1
    yield ListedName(pairs[0][0], " ".join(pairs[0][1][::order]), "joined")
    for line, texts in rows:
        is_above_table = line < pairs[0][0] and not is_typed
        yield ListedName(line, " ".join(texts[::order]), "title" if is_above_table else "")


def _could_be_a_name(text: str) -> bool:
    start = text[:_LONGEST_CELL]
    return any(char.isalpha() for char in start) and not _NO_NAME.fullmatch(start)


def _is_title(text: str) -> bool:
    return bool(_TITLE.search(plain(text[:_LONGEST_CELL])))


def _is_phrase(text: str) -> bool:
    """Whether only its start has a capital, as in "Kroužek her" and in no name."""
    return " " in text and text[0].isupper() and not text.split()[-1][0].isupper()


def _first_name_first(name: str) -> str:
    """Turn "Novák, Jan" into "Jan Novák"."""
    surname, *rest = name.split(",")
    return " ".join(filled([*rest, surname]))


def _unclear_columns(line: int) -> Refusal:
    return Refusal(
        "ambiguous",
        "Line {line} has several columns, and no header says which hold the names. "
        "Write one name a line, or give the columns the headings “Name” and “Surname”.",
        line=line,
    )

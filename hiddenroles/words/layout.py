"""Finds the words in a list, under a header or else in every cell, and remarks on the rest."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, pairwise

from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.i18n import N_
from hiddenroles.words import files
from hiddenroles.words.files import HEADER_WITHIN_ROWS, NumberedRow, filled

MAX_ENTRY_LENGTH = 40
_MAX_TITLE_ROWS = 4
_MAX_COLUMNS = 100  # A longer row is a list in itself.
_TITLE = re.compile(r":$|\b(slova|slov|slovíčka|words|seznam)\b|\bword ?list\b")
_FLASHCARDS = re.compile(r"#(separator|html):\w+$", re.MULTILINE)  # From Anki.
# The names that hosts give to columns and to difficulties, in Czech and English.
_COLUMNS = {
    "word": "word words term terms noun nouns secretword slovo slova slovicko slovicka "
    "pojem pojmy vyraz vyrazy hesla tajneslovo",
    "category": "category categories topic theme kategorie tema okruh",
    "difficulty": "difficulty level obtiznost narocnost uroven",
    "other": "id note notes comment hint poznamka poznamky komentar napoveda poradi",
}
_DIFFICULTIES = {
    "easy": "1 easy lehka lehke lehky snadna snadne snadny",
    "medium": "2 medium stredni",
    "hard": "3 hard tezka tezke tezky obtizna obtizne obtizny",
}
column_kind, difficulty_named = files.label_reader(_COLUMNS), files.label_reader(_DIFFICULTIES)

_REASONS = {
    "title": N_("Line {line}: skipped as a title or a comment."),
    "repeat": N_("Line {line}: skipped a repeat of an earlier word."),
    "too_long": N_("Line {line}: skipped an entry of more than {limit} characters."),
    "no_letter": N_("Line {line}: skipped an entry with no letter in it."),
    "damaged": N_("Line {line}: skipped an entry that is damaged or has a line break."),
    "no_word": N_("Line {line}: skipped a row with nothing in the column of words."),
    "bad_category": N_("Line {line}: kept the word without its category, which is unreadable."),
    "bad_difficulty": N_(
        "Line {line}: kept the word without its difficulty, which is not easy, medium or hard."
    ),
    "extra_cells": N_("Line {line}: ignored the cells beyond the last column of the header."),
    "unsure_header": N_("Line {line}: taken for a header, so only one column below it is read."),
    "no_header": N_(
        "Line {line}: the columns have no header, so every cell is read as a word. "
        "To read just one column, give it the heading “word”."
    ),
    "kept_whole": N_("Line {line}: read as one entry, since most lines have no separator."),
    "counts": N_("Line {line}: most entries have a number, like a count. The numbers are dropped."),
    "pairs": N_(
        "Line {line}: most entries look like pairs, such as a word and its translation. "
        "Players would see both halves, so keep just one."
    ),
    "two_parts": N_(
        "Line {line}: every entry, or nearly so, has two parts. "
        "If one is a translation or a hint, remove it, since players would see both."
    ),
    "old_encoding": N_("The encoding was a guess. If letters come out wrong, save it as UTF-8."),
    "markup": N_("Line {line}: the entry holds markup, which players would see as it is typed."),
}


class ListedWord(Struct, frozen=True):
    """A word and its labels as they were typed."""

    line: int
    text: str
    category: str = ""
    difficulty: str = ""


class Remark(Struct, frozen=True):
    """Remarks are shown on the projector, so none quotes the list."""

    line: int
    reason: str

    def text(self, translate: Callable[..., str]) -> str:
        return translate(_REASONS[self.reason], line=self.line, limit=MAX_ENTRY_LENGTH)


def text_entries(text: str) -> Iterator[ListedWord | Remark]:
    text = files.without_fences(text)
    if (rows := files.literal_rows(text, column_kind, "word")) is not None:
        return _under_header(rows[0], rows[1:])
    if _FLASHCARDS.match(text):
        raise Refusal(
            "ambiguous",
            "The file is an export of flashcards, and it is not clear which side holds the words. "
            "Keep just that side, as plain text.",
        )
    text = files.without_wrapping(text)
    if (rows := _table(text)) is not None:
        return _entries(rows)
    # With no header to name one separator, all of them separate.
    return _lines_or_cells(list(files.split_at_any(text)), text.split("\n"))


def _table(text: str) -> list[NumberedRow] | None:
    """The rows, if a header shows which separator they have."""
    for separator in filter(text.__contains__, "\t;,|"):
        top = list(islice(files.split(text, separator), HEADER_WITHIN_ROWS))
        if _header_position(top) is not None:
            return list(files.split(text, separator))
    return None


def _lines_or_cells(rows: list[NumberedRow], lines: list[str]) -> Iterator[ListedWord | Remark]:
    """Read each cell as an entry, or each whole line if most lines have no separator."""
    listed = [row for row in rows[_count_titles(rows) :] if not _is_heading(filled(row[1]))]
    divided = {line for line, cells in listed if len(filled(cells)) > 1}
    if 2 * len(divided) < len(listed):
        typed = ((line, lines[line - 1].strip(",;|\t ")) for line in divided)
        whole = {line: [t] for line, t in typed if len(t) <= MAX_ENTRY_LENGTH and "\t" not in t}
        yield from (Remark(line, "kept_whole") for line in whole)
        rows = [(line, whole.get(line, cells)) for line, cells in rows]
    yield from _entries(rows)


def sheet_entries(sheets: list[list[NumberedRow]]) -> Iterator[ListedWord | Remark]:
    if len(sheets) > 1:
        sheets = [rows for rows in sheets if _names_its_words(rows)]
        if len(sheets) != 1:
            raise Refusal(
                "ambiguous",
                "The workbook has several sheets, and it is not clear which holds the words. "
                "Keep only that one.",
            )
    rows = sheets[0] if sheets else []
    if all(len(cells) == 1 for _, cells in rows):  # It may be a CSV that Excel failed to split.
        rows = [row for row in rows if not files.SEPARATOR_HINT.match(row[1][0])]
        with suppress(Refusal):
            rows = _table(files.first_column_as_text(rows)) or rows
    return _entries(rows)


def _entries(rows: list[NumberedRow]) -> Iterator[ListedWord | Remark]:
    header = _header_position(rows)
    start = _count_titles(rows) if header is None else header
    yield from (Remark(line, "title") for line, _ in rows[:start])
    if header is None:
        yield from _every_cell(rows[start:])
    else:
        yield from _under_header(rows[header], rows[header + 1 :])


def _names_its_words(rows: list[NumberedRow]) -> bool:
    top = rows[:HEADER_WITHIN_ROWS]
    return any(column_kind(cell) == "word" for _, cells in top for cell in filled(cells))


def _header_position(rows: list[NumberedRow]) -> int | None:
    """Find the header: a row that names several columns, that of the words among them."""
    below_titles_only = True
    for position, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        names = filled(cells)
        if not 2 <= len(names) <= _MAX_COLUMNS:
            continue
        kinds = [column_kind(name) for name in names]
        # "Word" is a word too, so on its own it takes a table below it to make a header.
        below = rows[position + 1 : position + 2]
        heads_table = below_titles_only and any(len(filled(c)) > 1 for _, c in below)
        if "word" in kinds and (len(set(kinds) - {None}) > 1 or heads_table):
            return position
        below_titles_only = False
    return None


def _under_header(header: NumberedRow, rows: list[NumberedRow]) -> Iterator[ListedWord | Remark]:
    header_line, names = header
    kinds = [column_kind(name) if name else None for name in names]
    if kinds.count("word") > 1:
        raise Refusal(
            "ambiguous",
            "Line {line}: the header names more than one column of words. Keep only one.",
            line=header_line,
        )
    if len(kinds) > 1 and set(kinds) <= {"word", None}:
        yield Remark(header_line, "unsure_header")
    for line, cells in rows:
        if cells == names and len(names) > 1:  # Lists that were joined repeat their header.
            yield Remark(line, "title")
            continue
        row = dict(zip(kinds, cells, strict=False))
        if not row.get("word", "").strip():
            yield Remark(line, "no_word")
            continue
        if filled(cells[len(names) :]):
            yield Remark(line, "extra_cells")
        yield ListedWord(line, row["word"], row.get("category", ""), row.get("difficulty", ""))


def _count_titles(rows: list[NumberedRow]) -> int:
    """How many rows at the top are a title, or the header of a single column."""
    top = [(line, filled(cells)) for line, cells in rows[:HEADER_WITHIN_ROWS]]
    count = 0
    for position, (line, cells) in enumerate(top[:-1][:_MAX_TITLE_ROWS]):
        text, (next_line, next_cells) = cells[0][:200], top[position + 1]
        if len(cells) > 1 or column_kind(text) == "category":
            break
        if column_kind(text) == "word":
            return position + 1
        # A blank line sets nothing apart in a list that has one after every word.
        is_dense = any(a + 1 == b for (a, _), (b, _) in pairwise(top[position + 1 :]))
        gap_above_list = next_line > line + 1 and (is_dense or len(next_cells) > 1)
        is_sentence = text[0].isupper() and (" " in text or next_cells[0][0].islower())
        is_plain_word = text.isalpha() and text.islower()
        says_so = position == count and not is_plain_word and _TITLE.search(identity(text))
        if says_so or (is_sentence and gap_above_list):
            count = position + 1
        elif not is_sentence:
            break
    return count


def _every_cell(rows: list[NumberedRow]) -> Iterator[ListedWord | Remark]:
    wide = [(line, cells) for line, cells in rows if len(filled(cells)) > 1]
    is_grid = len(wide) > max(1, len(rows) / 2)
    if _names_labels_only(rows) or (is_grid and _has_column_of_labels(wide)):
        raise Refusal(
            "ambiguous",
            "Line {line}: a table starts here, and no header says which column holds the words. "
            "Give that column the heading “word”.",
            line=rows[0][0],
        )
    widths = Counter(len(cells) for _, cells in wide)
    if is_grid and 2 * max(widths.values()) > len(wide):  # A cell may hold a separator of its own.
        yield Remark(wide[0][0], "no_header")
    for line, cells in rows:
        texts = filled(cells)
        if _is_heading(texts):
            yield Remark(line, "title")
        else:
            yield from (ListedWord(line, text) for text in texts)


def _is_heading(texts: list[str]) -> bool:
    return texts[0].startswith("#") or (len(texts) == 1 and texts[0].endswith(":"))


def _names_labels_only(rows: list[NumberedRow]) -> bool:
    names = filled(rows[0][1][:_MAX_COLUMNS]) if len(rows) > 1 else []
    return len(names) > 1 and any(column_kind(name) in ("category", "difficulty") for name in names)


def _has_column_of_labels(rows: list[NumberedRow]) -> bool:
    """Whether some column repeats its values, as categories do and words do not."""
    for column in islice(zip(*(cells for _, cells in rows), strict=False), _MAX_COLUMNS):
        values = filled(list(column))
        if len(values) - len(set(values)) >= max(2, len(values) / 4):
            return True
    return False

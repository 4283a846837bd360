"""The remarks on a word list. They are shown on the projector, so none quotes the list."""

from collections.abc import Callable

from msgspec import Struct

from hiddenroles.i18n import N_

MAX_ENTRY_LENGTH = 40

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


class Remark(Struct, frozen=True):
    line: int
    reason: str

    def text(self, translate: Callable[..., str]) -> str:
        return translate(_REASONS[self.reason], line=self.line, limit=MAX_ENTRY_LENGTH)

"""The entries of a word list, the remarks on them, and stripping them of bullets and the like."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.i18n import N_

MAX_ENTRY_LENGTH = 40
_BULLET = re.compile(r"\s*(?:[-–*•]|\d{1,5}[.)])\s+(.*)", re.DOTALL)
_QUOTED = re.compile(r"""\s*[\['‚‘’„“”«»`*_]{1,2}([^*_].*?)[]'‘’“”«»`*_]{1,2}\s*""")
_COUNTED = re.compile(r"\s*(?:(\D+?)[ :=]+\(?\d[\d.]*\)?|\d[\d.]* +(\D+))\s*")
_PAIR = re.compile(r"\S\s*(?:[:=/→]|\s[-–—]\s|->)\s*\S")
_TWO_PARTS = re.compile(r"\A\s*\S+\s+[^\s\d]+\s*\Z")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|&#?\w+;|\[\[|\{\{|\]\(", re.IGNORECASE)
_LONGEST = 80  # A longer entry is skipped anyway, and would slow the patterns down.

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


def bare_words(entries: list[ListedWord]) -> tuple[list[ListedWord], list[Remark]]:
    """Strip the bullets, quotes and counts that most entries have, and remark on any doubt."""
    entries, remarks = _stripped(_stripped(entries, _BULLET), _QUOTED), []
    uncounted = _stripped(entries, _COUNTED, share=0.8)
    # "Team 1, Team 2" are numbered things, and not the counts of different words.
    if uncounted != entries and 2 * len({e.text for e in uncounted}) > len(entries) > 2:
        first = next(old for old, new in zip(entries, uncounted, strict=True) if old != new)
        entries, remarks = uncounted, [Remark(first.line, "counts")]
    marked_up = _having(entries, _MARKUP)
    pairs = [entry for entry in _having(entries, _PAIR) if not _MARKUP.search(entry.text)]
    if len(pairs) > max(1, len(entries) / 2):
        remarks.append(Remark(pairs[0].line, "pairs"))
    elif len(spaced := _having(entries, _TWO_PARTS)) > max(2, 0.75 * len(entries)):
        remarks.append(Remark(spaced[0].line, "two_parts"))
    return entries, [*remarks, *(Remark(entry.line, "markup") for entry in marked_up)]


def _stripped(
    entries: list[ListedWord], pattern: re.Pattern[str], share: float = 0.5
) -> list[ListedWord]:
    """If over a share of the entries fit the pattern, those become the part that it captures."""
    found = [len(e.text) <= _LONGEST and pattern.fullmatch(e.text) for e in entries]
    if sum(map(bool, found)) <= share * len(entries):
        return entries
    return [
        replace(entry, text=match[match.lastindex or 0]) if match else entry
        for entry, match in zip(entries, found, strict=True)
    ]


def _having(entries: list[ListedWord], pattern: re.Pattern[str]) -> list[ListedWord]:
    return [e for e in entries if len(e.text) <= _LONGEST and pattern.search(e.text)]

"""Strips the bullets, quotes and counts that most entries of a list have. A lone one stays."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from hiddenroles.words.layout import ListedWord
from hiddenroles.words.remarks import Remark

_BULLET = re.compile(r"\s*(?:[-–*•]|\d{1,5}[.)])\s+(.*)", re.DOTALL)
_QUOTED = re.compile(r"""\s*[\['‚‘’„“”«»`*_]{1,2}([^*_].*?)[]'‘’“”«»`*_]{1,2}\s*""")
_COUNTED = re.compile(r"\s*(?:(\D+?)[ :=]+\(?\d[\d.]*\)?|\d[\d.]* +(\D+))\s*")
_PAIR = re.compile(r"\S\s*(?:[:=/→]|\s[-–—]\s|->)\s*\S")
_TWO_PARTS = re.compile(r"\A\s*\S+\s+[^\s\d]+\s*\Z")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|&#?\w+;|\[\[|\{\{|\]\(", re.IGNORECASE)
_LONGEST = 80  # A longer entry is skipped anyway, and would slow the patterns down.


def bare_words(entries: list[ListedWord]) -> tuple[list[ListedWord], list[Remark]]:
    """The entries without bullets, quotes and counts, and remarks on what may be wrong."""
    entries, remarks = _stripped(_stripped(entries, _BULLET), _QUOTED), []
    uncounted = _stripped(entries, _COUNTED, share=0.8)
    # "Team 1, Team 2" are numbered things, and not the counts of different words.
    if uncounted != entries and 2 * len({e.text for e in uncounted}) > len(entries) > 2:
        first = next(old for old, new in zip(entries, uncounted, strict=True) if old != new)
        entries, remarks = uncounted, [Remark(first.line, "counts")]
    marked_up = list(_having(entries, _MARKUP))
    pairs = [entry for entry in _having(entries, _PAIR) if not _MARKUP.search(entry.text)]
    if len(pairs) > max(1, len(entries) / 2):
        remarks.append(Remark(pairs[0].line, "pairs"))
    elif len(spaced := list(_having(entries, _TWO_PARTS))) > max(2, 0.75 * len(entries)):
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


def _having(entries: list[ListedWord], pattern: re.Pattern[str]) -> Iterator[ListedWord]:
    return (e for e in entries if len(e.text) <= _LONGEST and pattern.search(e.text))

"""Reads a host's own word list, in any of the forms in which people save one."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, tidy
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.words.builtin import Word
from hiddenroles.words.files import decode, is_workbook, read_sheets, too_many_entries
from hiddenroles.words.layout import (
    MAX_ENTRY_LENGTH,
    ListedWord,
    Remark,
    difficulty_named,
    sheet_entries,
    text_entries,
)

MAX_BYTES = 1_000_000
MAX_WORDS = 20_000

_BULLET = re.compile(r"\s*(?:[-–*•]|\d{1,5}[.)])\s+(.*)", re.DOTALL)
_QUOTED = re.compile(r"""\s*[\['‚‘’„“”«»`*_]{1,2}([^*_].*?)[]'‘’“”«»`*_]{1,2}\s*""")
_COUNTED = re.compile(r"\s*(?:(\D+?)[ :=]+\(?\d[\d.]*\)?|\d[\d.]* +(\D+))\s*")
_PAIR = re.compile(r"\S\s*(?:[:=/→]|\s[-–—]\s|->)\s*\S")
_TWO_PARTS = re.compile(r"\A\s*\S+\s+[^\s\d]+\s*\Z")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|&#?\w+;|\[\[|\{\{|\]\(", re.IGNORECASE)
_LONGEST = 80  # A longer entry is skipped anyway, and would slow the patterns down.
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[\w/]+[!?]")
_DAMAGED = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")
"""A control character other than a tab, or what a failed decoding leaves."""


class WordList(Struct, frozen=True):
    words: tuple[Word, ...]
    remarks: tuple[Remark, ...]


def read_file(path: Path) -> WordList:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal(
            "unreadable_file", "Cannot read {path}: {cause}.", path=str(path), cause=error.strerror
        ) from None
    return read_words(data)


def read_words(data: bytes) -> WordList:
    """The words of a text, CSV, TSV, JSON or xlsx file. No remark or refusal quotes any of them."""
    if len(data) > MAX_BYTES:
        raise Refusal(
            "too_large", "The word list is larger than {limit} MB.", limit=MAX_BYTES // 1_000_000
        )
    if is_workbook(data):
        entries, remarks = _sort_out(sheet_entries(read_sheets(data)))
    else:
        text, is_guess = decode(data)
        entries, remarks = _sort_out(text_entries(text))
        if is_guess:
            remarks.append(Remark(0, "old_encoding"))
    entries, doubts = _bare_words(entries)
    remarks += doubts
    words: dict[str, Word] = {}
    categories: dict[str, str] = {}  # The first spelling of each stands for the rest.
    for entry in entries:
        text, category = entry.text, None
        if fault := _fault(text) or (identity(text) in words and "repeat"):
            remarks.append(Remark(entry.line, fault))
            continue
        if (typed := entry.category).strip():
            if _fault(typed) in (None, "no_letter"):
                category = categories.setdefault(identity(typed), tidy(typed)) or None
            else:
                remarks.append(Remark(entry.line, "bad_category"))
        difficulty = difficulty_named(entry.difficulty)
        if entry.difficulty.strip() and difficulty is None:
            remarks.append(Remark(entry.line, "bad_difficulty"))
        words[identity(text)] = Word(tidy(text), category, difficulty)
    if not words:
        raise Refusal(
            "no_words",
            "The list holds no usable word. Write one a line, or separate them with commas, "
            "with at most {limit} characters each.",
            limit=MAX_ENTRY_LENGTH,
        )
    return WordList(tuple(words.values()), tuple(sorted(remarks, key=lambda remark: remark.line)))


def _sort_out(found: Iterable[ListedWord | Remark]) -> tuple[list[ListedWord], list[Remark]]:
    entries, remarks = [], []
    for item in found:
        if isinstance(item, ListedWord):
            entries.append(item)
        else:
            remarks.append(item)
        if len(entries) > MAX_WORDS or len(remarks) > 2 * MAX_WORDS:
            raise too_many_entries(MAX_WORDS)
    return entries, remarks


def _fault(text: str) -> str | None:
    if len(text.strip()) > 10 * MAX_ENTRY_LENGTH or len(tidy(text)) > MAX_ENTRY_LENGTH:
        return "too_long"
    if _SPREADSHEET_ERROR.fullmatch(text) or _DAMAGED.search(text.strip()):
        return "damaged"
    if not any(char.isalpha() for char in identity(text)):
        return "no_letter"
    return None


def packs_in(folder: Path) -> dict[str, Path]:
    """The lists that a host has put in a folder, by names that show even if they are no UTF-8."""
    visible = folder.glob("[!.~]*")  # Editors leave hidden and lock files behind.
    found = sorted(visible, key=lambda path: alphabetical(path.name))
    return {path.name.encode(errors="replace").decode(): path for path in found if path.is_file()}


def _bare_words(entries: list[ListedWord]) -> tuple[list[ListedWord], list[Remark]]:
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

"""Reads a host's own word list, in any of the forms in which people save one."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, tidy
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.words.builtin import Word
from hiddenroles.words.entries import MAX_ENTRY_LENGTH, ListedWord, Remark, bare_words
from hiddenroles.words.files import decode, is_workbook, read_sheets
from hiddenroles.words.layout import difficulty_named, sheet_entries, text_entries

MAX_BYTES = 1_000_000
MAX_WORDS = 20_000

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
    entries, doubts = bare_words(entries)
    remarks += doubts
    words: dict[str, Word] = {}
    categories: dict[str, str] = {}  # The first spelling of each stands for the rest.
    for entry in entries:
        text = entry.text
        if fault := _fault(text) or (identity(text) in words and "repeat"):
            remarks.append(Remark(entry.line, fault))
        else:
            words[identity(text)] = _labelled(tidy(text), entry, categories, remarks)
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
            raise Refusal("too_large", "The list has more than {limit} entries.", limit=MAX_WORDS)
    return entries, remarks


def _fault(text: str) -> str | None:
    if len(text.strip()) > 10 * MAX_ENTRY_LENGTH or len(tidy(text)) > MAX_ENTRY_LENGTH:
        return "too_long"
    if _SPREADSHEET_ERROR.fullmatch(text) or _DAMAGED.search(text.strip()):
        return "damaged"
    if not any(char.isalpha() for char in identity(text)):
        return "no_letter"
    return None


def _labelled(
    text: str, entry: ListedWord, categories: dict[str, str], remarks: list[Remark]
) -> Word:
    category = None
    if entry.category.strip():
        if _fault(entry.category) in (None, "no_letter"):
            category = categories.setdefault(identity(entry.category), tidy(entry.category)) or None
        else:
            remarks.append(Remark(entry.line, "bad_category"))
    difficulty = difficulty_named(entry.difficulty)
    if entry.difficulty.strip() and difficulty is None:
        remarks.append(Remark(entry.line, "bad_difficulty"))
    return Word(text, category, difficulty)


def packs_in(folder: Path) -> dict[str, Path]:
    """The lists that a host has put in a folder, by names that show even if they are no UTF-8."""
    visible = folder.glob("[!.~]*")  # Editors leave hidden and lock files behind.
    found = sorted(visible, key=lambda path: alphabetical(path.name))
    return {path.name.encode(errors="replace").decode(): path for path in found if path.is_file()}

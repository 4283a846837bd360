"""Turns the bytes of a file into its text or its sheets."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

from hiddenroles.engine.refusal import Refusal

NumberedRow = tuple[int, list[str]]  # The line's number, and its cells.

MAX_UNPACKED_BYTES = 20_000_000
_MAX_ROWS = 50_000
_MAX_CELLS = 2_000_000  # Empty ones count: a tiny workbook can declare billions of them.
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"<?xml", b"<!DOCTYPE", b"<html")
# Left to choose among all encodings, the library misreads one short Czech list in ten.
# ASCII is listed because the library accepts clean UTF-8 at once only after trying ASCII.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1250"]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes) -> tuple[str, bool]:
    """The text of a file, with bare line feeds, and whether its encoding was only a guess."""
    from charset_normalizer import from_bytes  # Only the worker process needs it.

    if data.startswith(_OTHER_FORMATS):
        raise _unknown_format()
    found = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if found is None:
        raise _unknown_encoding()
    text = str(found).rstrip("\x00\x1a")  # Padding, and the end-of-file mark of DOS.
    if "\x00" in text:
        raise _unknown_format()
    is_guess = not (found.bom or found.encoding == "utf_8" or data.isascii())
    return re.sub("\r\r?\n|[\r\v\f\x85\u2028\u2029]", "\n", text), is_guess


def read_sheets(data: bytes) -> list[list[NumberedRow]]:
    """The rows of each visible sheet that holds anything."""
    try:
        _check_size(data)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            return [rows for rows in _sheets(data) if rows]
    except Refusal:
        raise
    except Exception:  # A damaged workbook can raise nearly anything in openpyxl.
        raise _unknown_format() from None


def _check_size(data: bytes) -> None:
    """Refuse a huge workbook before openpyxl spends many seconds on it."""
    with ZipFile(BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Refusal(
                "too_large",
                "The workbook is larger than {limit} MB once unpacked.",
                limit=MAX_UNPACKED_BYTES // 1_000_000,
            )
        # Reading by size keeps a member that lies about it from being unpacked whole.
        parts = (archive.open(member).read(member.file_size) for member in members)
        if sum(part.count(b"<row") for part in parts) > _MAX_ROWS:
            raise _too_many_cells()


def _sheets(data: bytes) -> Iterator[list[NumberedRow]]:
    from openpyxl import load_workbook

    cells = 0
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # Some programs declare a wrong size.
            rows = []
            for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                cells += len(values) or 1
                if cells > _MAX_CELLS:
                    raise _too_many_cells()
                texts = ["" if value is None else str(value) for value in values]
                if "".join(texts).strip():
                    rows.append((line, texts))
            yield rows


def _unknown_format() -> Refusal:
    return Refusal(
        "bad_word_file",
        "The file is damaged, or is not a list. Save it as plain text, CSV or xlsx.",
    )


def _unknown_encoding() -> Refusal:
    return Refusal(
        "bad_encoding", "The encoding of the file is unknown, mixed or damaged. Save it as UTF-8."
    )


def _too_many_cells() -> Refusal:
    return Refusal(
        "too_large",
        "The workbook has far more rows or cells than a list may have. "
        "Copy the list into a new one.",
    )

"""From the bytes of a file to its text or its sheets, whichever way it was saved."""

import codecs
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

from hiddenroles.engine.refusal import Refusal

Row = tuple[int, list[str]]  # The line's number, and its cells.

MAX_UNPACKED_BYTES = 20_000_000
_MAX_ROWS = 50_000
_MAX_CELLS = 2_000_000  # Empty ones count: a tiny workbook can declare billions of them.
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"<?xml", b"<!DOCTYPE", b"<html")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_EXPECTED_LETTERS = "áčďéěíňóřšťúůýžäëöüôßçĺŕ"
_ACCENT_IN_UTF8 = re.compile(rb"[\xc3-\xc5][\x80-\xbf]")


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes) -> str:
    """The text of a file, with every line ending in a bare line feed."""
    if data.startswith(_OTHER_FORMATS):
        raise _unknown_format()
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        raise _unknown_encoding() from None
    text = text.rstrip("\x00\x1a")  # Padding, and the end-of-file mark of DOS.
    if "\x00" in text:
        raise _unknown_format()
    return re.sub("\r\r?\n|[\r\v\f\x85\u2028\u2029]", "\n", text)


def read_sheets(data: bytes) -> list[list[Row]]:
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
    """Before openpyxl, which would take many seconds to get through a huge sheet."""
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


def _sheets(data: bytes) -> Iterator[list[Row]]:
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


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(even - odd) > len(data) / 8:  # Latin text in UTF-16 has a zero in most pairs.
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        if b"\x00" in data:
            raise _unknown_format() from None
        if not _is_windows_1250(data):
            raise _unknown_encoding() from None
        return "cp1250"
    return "utf-8"


def _is_windows_1250(data: bytes) -> bool:
    """Nearly any bytes decode as Windows-1250, so look at what they would spell."""
    text = data.decode("cp1250", errors="replace").lower()
    # The Slovak ľ shares its byte with the ž of ISO 8859-2, where š, ť and ž cannot appear.
    expected = _EXPECTED_LETTERS + ("ľ" if set("šťž") & set(text) else "")
    strange = any(c.isalpha() and not c.isascii() and c not in expected for c in set(text))
    sign_in_word = re.search(r"\w[©®»‡‰†§¬¦±]\w|[©®]\w", text)
    return not (strange or sign_in_word or _ACCENT_IN_UTF8.search(data))


def _unknown_format() -> Refusal:
    return Refusal(
        "bad_word_file",
        "The file is damaged, or is not a word list. Save it as plain text, CSV or xlsx.",
    )


def _unknown_encoding() -> Refusal:
    return Refusal(
        "bad_encoding", "The encoding of the file is unknown, mixed or damaged. Save it as UTF-8."
    )


def _too_many_cells() -> Refusal:
    return Refusal(
        "too_large",
        "The workbook has far more rows or cells than a word list may have. "
        "Copy the words into a new one.",
    )

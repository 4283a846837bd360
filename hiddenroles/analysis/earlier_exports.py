"""Keeping exports with names and anonymous ones in separate folders."""

import re
from contextlib import closing
from pathlib import Path

import pandas as pd

from hiddenroles.analysis.anonymous import MATCH_ID
from hiddenroles.analysis.columns import TABLES
from hiddenroles.engine.refusal import Refusal

LISTED = 3
# A copy such as "seats (1).csv" counts too.
_EXPORTED = re.compile(rf"(hiddenroles|{'|'.join(TABLES)})\b.*\.(csv|parquet|xlsx)")


def refuse_to_mix(folder: Path, anonymous: bool) -> None:
    """Refuse if the folder holds an export of the other kind, since a folder is shared whole."""
    found = sorted(folder.rglob("*") if anonymous else folder.glob("*"))
    exported = (file for file in found if _EXPORTED.fullmatch(file.name) and file.is_file())
    others = [
        file.relative_to(folder).as_posix()
        for file in exported
        if _is_anonymous(file) not in (anonymous, None)
    ]
    files = ", ".join([*others[:LISTED], *["…"] * (len(others) > LISTED)])
    if others and anonymous:
        raise Refusal(
            "export_failed",
            "Nothing was written: {path} holds an export with names ({files}), which would be "
            "shared with the anonymous one. Choose another folder.",
            path=folder,
            files=files,
        )
    if others:
        raise Refusal(
            "export_failed",
            "Nothing was written: {path} holds an anonymous export ({files}), and this one has "
            "names. Choose another folder.",
            path=folder,
            files=files,
        )


def _is_anonymous(file: Path) -> bool | None:
    """None for an empty table. One that cannot be read may hold names."""
    try:
        match_id = _first_match_id(file)
    except Exception:  # A damaged file can raise nearly anything in its library.
        return False
    return bool(MATCH_ID.match(str(match_id))) if match_id else None


def _first_match_id(file: Path) -> object:
    """Every table begins with that column."""
    if file.suffix == ".csv":
        with file.open(encoding="utf-8", errors="replace") as lines:
            next(lines, "")
            return next(lines, "").strip()
    if file.suffix == ".parquet":
        return next(iter(pd.read_parquet(file, columns=["match_id"]).match_id), None)
    from openpyxl import load_workbook  # It is slow to import.

    with closing(load_workbook(file, read_only=True)) as book:
        return book["matches"]["A2"].value

"""Keeping exports with names and anonymous ones in separate folders."""

import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pandas as pd

from hiddenroles.analysis.anonymous import MATCH_ID
from hiddenroles.engine.refusal import Refusal

LISTED = 3


def refuse_to_mix(folder: Path, anonymous: bool, tables: Iterable[str]) -> None:
    """Refuse if the folder holds an export of the other kind, since a folder is shared whole."""
    found = sorted(folder.rglob("*") if anonymous else folder.glob("*"))
    names = "|".join(map(re.escape, ["hiddenroles", *tables]))
    # "seats (1).csv" counts too, and so does GAME.TABLE of any game, installed or not.
    pattern = re.compile(rf"({names})\b.*\.(csv|parquet|xlsx)|[a-z]\w*\.[a-z].*\.(csv|parquet)")
    exported = (file for file in found if pattern.fullmatch(file.name) and file.is_file())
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
    """None if the file holds no match's id. An unreadable one may hold names, and gives False."""
    try:
        match_id = _first_match_id(file)
    except Exception:  # A damaged file can raise nearly anything in its library.
        return False
    return bool(MATCH_ID.match(str(match_id))) if match_id else None


def _first_match_id(file: Path) -> object:
    if file.suffix == ".csv":
        return next(iter(pd.read_csv(file, nrows=1).get("match_id", ())), None)
    if file.suffix == ".parquet":
        return next(iter(pd.read_parquet(file, columns=["match_id"]).match_id), None)
    from openpyxl import load_workbook  # It is slow to import.

    with closing(load_workbook(file, read_only=True)) as book:
        return book["matches"]["A2"].value

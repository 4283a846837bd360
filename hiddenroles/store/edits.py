"""The host's corrections to who is who, each stored with the rows that it changed."""

import sqlite3
from typing import Literal

from msgspec import Struct

from hiddenroles.store.club import AnyRow
from hiddenroles.store.damage import from_json, readable_rows, undamaged
from hiddenroles.store.rows import to_json

EditKind = Literal["rename", "merge", "give", "move", "add", "remove", "apart", "confirm", "group"]


class RowChange(Struct, frozen=True, array_like=True):
    """A row as it was and as it became. An added one was None, and a deleted one becomes None."""

    before: AnyRow | None
    after: AnyRow | None


class Edit(Struct, frozen=True):
    """One correction. It is stored, so new fields need defaults."""

    kind: EditKind
    old: str
    new: str
    """The names before and after, for the sentence that describes it."""
    homes: tuple[str, ...]
    """The groups and rooms that it changed."""
    changes: tuple[RowChange, ...]
    count: int = 1
    """How many evenings it moved."""


def read_edits(db: sqlite3.Connection) -> dict[int, Edit]:
    """The edits by their numbers, oldest first, without damaged ones."""
    return undamaged(readable_rows(db, "edits", "edit")[0], lambda text: from_json(text, Edit))


def add_edit(db: sqlite3.Connection, edit: Edit) -> None:
    db.execute("INSERT INTO edits (edit) VALUES (?)", [to_json(edit)])


def delete_edit(db: sqlite3.Connection, number: int) -> None:
    db.execute("DELETE FROM edits WHERE id = ?", [number])

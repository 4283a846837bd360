"""What is kept beside the events: rooms' titles, latest nicknames and the edits to people."""

import sqlite3
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from hiddenroles.store.damage import DAMAGE, readable_rows

SIDE_TABLES = {
    "evenings": ("session_id", "title"),
    "nicknames": ("player_id", "name"),
    "people_edits": ("id", "edit"),
}
"""Each has a key and one text. Older formats have none of them."""


class Pinned(Struct, frozen=True):
    """These players are the person of this name, whatever their nicknames suggest."""

    name: str
    player_ids: tuple[str, ...]


class Edit(Struct, frozen=True):
    """One correction to who is who. It is stored, so new fields need defaults."""

    kind: Literal["merge", "split", "rename"]
    before: tuple[str, ...]
    """The names of those whom it changed, to say what an undo brings back."""
    after: tuple[Pinned, ...]


def read_titles(db: sqlite3.Connection) -> dict[str, str]:
    """By `session_id`."""
    return _texts(db, "evenings")


def read_nicknames(db: sqlite3.Connection) -> dict[str, str]:
    """The latest nickname of each `player_id`, which may have come after their last match."""
    return _texts(db, "nicknames")


def read_edits(db: sqlite3.Connection) -> dict[int, Edit]:
    """By their numbers, oldest first."""
    edits = {}
    for number, text in _texts(db, "people_edits").items():
        with suppress(*DAMAGE):
            edits[int(number)] = msgspec.json.decode(text, type=Edit)
    return edits


def _texts(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """A damaged row is left out, since every match can be read without it."""
    found = {}
    columns = ", ".join(f"CAST({column} AS TEXT)" for column in SIDE_TABLES[table])
    with suppress(sqlite3.DatabaseError):
        for _rowid, key, text in readable_rows(db, table, columns)[0]:
            with suppress(UnicodeDecodeError, AttributeError):
                found[key.decode()] = text.decode()
    return found

"""Copying what can still be read of one database into another."""

import sqlite3
from collections import defaultdict
from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from hiddenroles.engine.text import identity
from hiddenroles.store.club import AnyRow, Group, Person, put, select
from hiddenroles.store.damage import salvaged_events, salvaged_rows
from hiddenroles.store.edits import add_edit, read_edits
from hiddenroles.store.places import unused_name
from hiddenroles.store.rows import HEADER_COLUMNS, ROOM_PARTS, read_titles

_TEXT = "CAST(? AS TEXT)"  # Text travels as bytes, so that even a damaged one arrives as it was.
_MATCH_COLUMNS = f"{HEADER_COLUMNS}, abandoned, ended_at"
_ADD_MATCH = (
    f"INSERT INTO matches ({_MATCH_COLUMNS}) VALUES ({', '.join([_TEXT] * 6)}, ?, ?, ? IS 1, ?)"
    " ON CONFLICT (match_id) DO UPDATE SET ended_at = coalesce(ended_at, excluded.ended_at),"
    " abandoned = abandoned OR excluded.abandoned"
)
_KEY_OF_MATCH = f"SELECT id FROM matches WHERE match_id = {_TEXT}"
_ADD_EVENT = f"INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, {_TEXT}, {_TEXT}, {_TEXT})"
_ROOM_COLUMNS = ", ".join(["session_id", *ROOM_PARTS])
_ADD_ROOM = f"INSERT OR REPLACE INTO rooms ({_ROOM_COLUMNS}) VALUES ({', '.join([_TEXT] * 5)})"


def copy_readable(source: sqlite3.Connection, target: sqlite3.Connection) -> int:
    """Add the source's rooms and matches to the target's, and count the matches copied."""
    for _key, *room in salvaged_rows(source, "rooms", _ROOM_COLUMNS):
        target.execute(_ADD_ROOM, room)
    _copy_side_tables(source, target)
    copied = 0
    for key, *match in salvaged_rows(source, "matches", _MATCH_COLUMNS):
        events = salvaged_events(source, key)
        if events and None not in match[:-2]:
            target.execute(_ADD_MATCH, match)
            (new_key,) = target.execute(_KEY_OF_MATCH, match[:1]).fetchone()
            target.executemany(_ADD_EVENT, [(new_key, *event) for event in events])
            copied += 1
    return copied


def number_namesakes(db: sqlite3.Connection) -> None:
    """Number the groups and members that share a name, after two databases were joined."""
    taken: dict[str, set[str]] = defaultdict(set)
    rows: list[Group | Person] = [*select(db, Group), *select(db, Person)]
    for row in rows:
        name, names = row.name, taken[row.home if isinstance(row, Person) else ""]
        if identity(name) in names:
            name = unused_name(name, names)
            put(db, [replace(row, name=name)])
        names.add(identity(name))


def _copy_side_tables(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    target.executemany("INSERT OR REPLACE INTO titles VALUES (?, ?)", read_titles(source).items())
    for kind in get_args(AnyRow):
        with suppress(sqlite3.DatabaseError):
            put(target, select(source, kind))
    known = list(read_edits(target).values())  # The target may be an earlier state of the source.
    with suppress(sqlite3.DatabaseError):
        for edit in read_edits(source).values():
            if edit in known:
                known.remove(edit)
            else:
                add_edit(target, edit)

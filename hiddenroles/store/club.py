"""The tables that say who is who. Each row is a struct, and its fields are the columns."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from hiddenroles.store.damage import DAMAGE, decoded_row, readable_rows, undamaged


class ClubRow(Struct, frozen=True, gc=False, array_like=True, tag=True):
    """A row of `table`. Its first `key_length` fields are the primary key."""

    table: ClassVar[str]
    key_length: ClassVar[int] = 1

    @property
    def key(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__struct_fields__[: self.key_length]}


class Group(ClubRow, frozen=True):
    """A class, a club or a family."""

    table: ClassVar[str] = "groups"
    group_id: str
    name: str
    members_only: bool = False
    """Whether its rooms turn away a name that is not on its roster."""
    confirmed: bool = True
    """False while it may be several groups. Its rooms then name nobody who is absent."""


class Person(ClubRow, frozen=True):
    """A member of a group, or someone who exists only in one room that has no group."""

    table: ClassVar[str] = "people"
    person_id: str
    home: str
    """Their `group_id`, or that room's `session_id`."""
    name: str
    """Unique within the home, in any letter case."""
    named_by_host: bool = False
    erased: bool = False


class Deal(ClubRow, frozen=True):
    """The evening that a match was dealt in, and the home of its people."""

    table: ClassVar[str] = "deals"
    match_id: str
    evening_id: str
    home: str


class Seating(ClubRow, frozen=True):
    """Who sat in a seat of a match. A bot's seat has none."""

    table: ClassVar[str] = "seatings"
    key_length: ClassVar[int] = 2
    match_id: str
    player_id: str
    person_id: str


class RoomGroup(ClubRow, frozen=True):
    """The group of an open room that has one."""

    table: ClassVar[str] = "room_groups"
    session_id: str
    group_id: str


class Place(ClubRow, frozen=True):
    """Who has a seat of an open room, or had it until they left. A deal copies it."""

    table: ClassVar[str] = "places"
    player_id: str
    session_id: str
    person_id: str
    present: bool = True


class Setup(ClubRow, frozen=True):
    """How a group last played, as JSON: a `rooms.lobby.KeptSetup`, and its own word list."""

    table: ClassVar[str] = "setups"
    group_id: str
    setup: str
    words: str = "[]"


class Apart(ClubRow, frozen=True):
    """Two people who are not one, as the host has said. The lower id comes first."""

    table: ClassVar[str] = "apart"
    key_length: ClassVar[int] = 2
    person_id: str
    other_id: str


AnyRow = Group | Person | Deal | Seating | RoomGroup | Place | Setup | Apart
R = TypeVar("R", bound=ClubRow)


def select(db: sqlite3.Connection, kind: type[R], where: str = "", *values: object) -> list[R]:
    """The rows that meet an SQL condition, oldest first. A damaged one is left out."""
    columns = f"'{kind.__name__}', {', '.join(kind.__struct_fields__)}"
    query = f"SELECT {columns} FROM {kind.table} WHERE {where or 'TRUE'} ORDER BY rowid"
    with suppress(*DAMAGE):
        rows = db.execute(query, values).fetchall()
        return msgspec.convert(rows, list[kind], strict=False)  # type: ignore[valid-type]
    rows, _lost = readable_rows(db, kind.table, columns, where, values)
    return list(undamaged(rows, lambda *row: decoded_row(row, kind, strict=False)).values())


def lookup(db: sqlite3.Connection, kind: type[R], *key: object) -> R | None:
    """The row with this primary key, or None."""
    where = " AND ".join(f"{name} = ?" for name in kind.__struct_fields__[: kind.key_length])
    return next(iter(select(db, kind, where, *key)), None)


def put(db: sqlite3.Connection, rows: Iterable[ClubRow]) -> None:
    """Add or replace rows. A replaced one keeps its place in the order."""
    for row in rows:
        fields = row.__struct_fields__
        changes = ", ".join(f"{name} = excluded.{name}" for name in fields)
        db.execute(
            f"INSERT INTO {row.table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
            f" ON CONFLICT ({', '.join(row.key)}) DO UPDATE SET {changes}",
            astuple(row),
        )


def drop(db: sqlite3.Connection, rows: Iterable[ClubRow]) -> None:
    for row in rows:
        where = " AND ".join(f"{name} = :{name}" for name in row.key)
        db.execute(f"DELETE FROM {row.table} WHERE {where}", row.key)

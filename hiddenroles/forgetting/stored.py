"""The rows of a database of any format that can hold a name. Damaged ones come as they are."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.json import decode

from hiddenroles.engine.messages import Event
from hiddenroles.kit.event_values import types_with_text
from hiddenroles.kit.record import Header
from hiddenroles.rooms.hourglass import Hourglass
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.secrets import Secrets
from hiddenroles.store.damage import DAMAGE, readable_rows
from hiddenroles.store.rows import HEADER_COLUMNS, ROOM_PARTS, event_decoder, read_header


class RoomParts(NamedTuple):
    """What is stored of an open room, in the order of `ROOM_PARTS`."""

    lobby: Lobby
    secrets: Secrets
    hourglass: Hourglass | None
    words: Sequence[str]


class MatchRow(NamedTuple):
    key: int
    players: bytes
    header: Header | None
    has_ended: bool


def rooms_in(db: sqlite3.Connection) -> Iterator[tuple[int, list[bytes], RoomParts | None]]:
    """Each room's rowid, its parts as they are stored, and what they say."""
    for key, *row in readable_rows(db, "rooms", ", ".join(map(_as_bytes, ROOM_PARTS)))[0]:
        lobby, secrets, clock, words = row
        parts = None
        with suppress(*DAMAGE):
            parts = RoomParts(
                decode(lobby, type=Lobby),
                decode(secrets or b"{}", type=Secrets),
                decode(clock, type=Hourglass) if clock else None,
                decode(words or b"[]", type=list[str]),
            )
        yield key, row, parts


def matches_in(db: sqlite3.Connection, session_id: str | None = None) -> Iterator[MatchRow]:
    """Running ones too, of one evening or of all."""
    columns = ", ".join(map(_as_bytes, HEADER_COLUMNS.split(", ")[:-2]))
    where, values = ("TRUE", []) if session_id is None else ("session_id = ?", [session_id])
    rows = db.execute(
        f"SELECT id, ended_at NOT NULL, {columns}, simulated, started_at FROM matches"
        f" WHERE {where} ORDER BY id",
        values,
    )
    for key, has_ended, *row in rows.fetchall():
        header = None
        with suppress(*DAMAGE):
            header = read_header(row)
        yield MatchRow(key, row[5], header, bool(has_ended))


def texts_in(db: sqlite3.Connection, match: MatchRow) -> Iterator[tuple[int, bytes, Event | None]]:
    """The events that can hold text: each one's `seq`, its data, and what that says."""
    game = match.header and match.header.game
    types = types_with_text(game) if game else ()
    wanted = f"type IN ({', '.join('?' * len(types))})" if game else "TRUE"
    rows = db.execute(
        f"SELECT seq, {_as_bytes('data')} FROM events WHERE match = ? AND {wanted} ORDER BY seq",
        [match.key, *types],
    )
    for seq, data in rows.fetchall():
        event = None
        with suppress(*DAMAGE):
            event = event_decoder(game).decode(data) if game else None
        yield seq, data, event


def side_rows(db: sqlite3.Connection, table: str, *columns: str) -> list[tuple[int, bytes, bytes]]:
    """The rowids, keys and texts of a table that older formats lack."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
        return []
    return db.execute(f"SELECT rowid, {', '.join(map(_as_bytes, columns))} FROM {table}").fetchall()


def _as_bytes(column: str) -> str:
    return f"coalesce(CAST({column} AS BLOB), x'')"

"""The rows that can hold a name, and whose they are. Damaged ones come as they are."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.json import decode

from hiddenroles.engine.messages import Event
from hiddenroles.kit.record import Header
from hiddenroles.rooms.hourglass import Hourglass
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.secrets import Secrets
from hiddenroles.store.club import Deal, Group, Person, Place, RoomGroup, Seating, select
from hiddenroles.store.damage import DAMAGE, readable_rows
from hiddenroles.store.event_values import types_with_text
from hiddenroles.store.rows import HEADER_COLUMNS, ROOM_PARTS, event_decoder, read_header


class RoomParts(NamedTuple):
    """What is stored of an open room, in the order of `ROOM_PARTS`."""

    lobby: Lobby
    secrets: Secrets
    hourglass: Hourglass | None
    words: Sequence[str]


class MatchRow(NamedTuple):
    key: int
    has_ended: bool
    match_id: str
    session_id: str
    columns: Sequence[bytes]

    def header(self) -> Header | None:
        with suppress(*DAMAGE):
            return read_header(self.columns)
        return None


class WhoIsWho:
    """One database's people and matches, running ones too. A seat is a match and a player's id."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.groups = {each.group_id: each for each in select(db, Group)}
        self.people = {each.person_id: each for each in select(db, Person)}
        self.deals = {each.match_id: each for each in select(db, Deal)}
        self.seated = {(s.match_id, s.player_id): s.person_id for s in select(db, Seating)}
        self.places = select(db, Place)
        self.holders = {player_id: person_id for (_, player_id), person_id in self.seated.items()}
        """The person who had each `player_id` last."""
        self.holders |= {place.player_id: place.person_id for place in self.places}
        self.matches = [
            MatchRow(key, ended_at is not None, as_text(row[0]), as_text(row[1]), row)
            for key, ended_at, *row in readable_rows(db, "matches", f"ended_at, {HEADER_COLUMNS}")[
                0
            ]
        ]
        self.homes = {match_id: deal.home for match_id, deal in self.deals.items()}
        """By `match_id`. And by `session_id`, the latest home of that room."""
        self.homes |= {m.session_id: self.homes.get(m.match_id, m.session_id) for m in self.matches}
        self.homes |= {each.session_id: each.group_id for each in select(db, RoomGroup)}


def rooms_in(db: sqlite3.Connection) -> Iterator[tuple[int, str, list[bytes], RoomParts | None]]:
    """Each room's rowid, its `session_id`, its parts as they are stored, and what they say."""
    columns = ", ".join(["session_id", *ROOM_PARTS])
    for key, session_id, *row in readable_rows(db, "rooms", columns)[0]:
        lobby, secrets, clock, words = row
        parts = None
        with suppress(*DAMAGE):
            parts = RoomParts(
                decode(lobby, type=Lobby),
                decode(secrets or b"{}", type=Secrets),
                decode(clock, type=Hourglass) if clock else None,
                decode(words or b"[]", type=list[str]),
            )
        yield key, as_text(session_id), row, parts


def texts_in(
    db: sqlite3.Connection, key: int, header: Header | None
) -> Iterator[tuple[int, bytes, Event | None]]:
    """A match's events that can hold text: each one's `seq`, its data, and what that says."""
    types = types_with_text(header.game) if header else ()
    wanted = f"type IN ({', '.join('?' * len(types))})" if header else "TRUE"
    query = f"SELECT seq, CAST(data AS BLOB) FROM events WHERE match = ? AND {wanted} ORDER BY seq"
    for seq, data in db.execute(query, [key, *types]).fetchall():
        event = None
        with suppress(*DAMAGE):
            event = event_decoder(header.game).decode(data) if header else None
        yield seq, data, event


def as_text(stored: object) -> str:
    """Any stored value as text. Bytes that are not UTF-8 can be encoded again as they were."""
    return stored.decode(errors="surrogateescape") if isinstance(stored, bytes) else ""

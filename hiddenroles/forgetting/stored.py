"""Reading the rows that can hold a name, damaged ones too, and whose they are."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from hiddenroles.engine.messages import Event, Renamed, Signed
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.rooms.hourglass import Hourglass
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.secrets import Secrets
from hiddenroles.store.club import Deal, Group, Person, Place, RoomGroup, Seating, select
from hiddenroles.store.damage import (
    DAMAGE,
    as_text,
    from_json,
    readable_rows,
)
from hiddenroles.store.event_values import types_with_text
from hiddenroles.store.rows import (
    ROOM_PARTS,
    MatchRow,
    event_decoder,
    match_rows,
)


class RoomParts(NamedTuple):
    """What is stored of an open room, in the order of `ROOM_PARTS`."""

    lobby: Lobby
    secrets: Secrets
    hourglass: Hourglass | None
    words: Sequence[str]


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
        self.matches, _lost = match_rows(db)
        self.homes = {match_id: deal.home for match_id, deal in self.deals.items()}
        """The home of each match by `match_id`, and the latest of each room by `session_id`."""
        self.homes |= {m.session_id: self.homes.get(m.match_id, m.session_id) for m in self.matches}
        self.homes |= {each.session_id: each.group_id for each in select(db, RoomGroup)}

    def person_at(self, where: str, player_id: str) -> Person | None:
        """Who had a `player_id` in a match, or else who had it last."""
        seated = self.seated.get((where, player_id))
        return self.people.get(seated or self.holders.get(player_id, ""))


def rooms_in(db: sqlite3.Connection) -> Iterator[tuple[int, str, list[bytes], RoomParts | None]]:
    """Each room's rowid, its `session_id`, its parts as they are stored, and what they say."""
    columns = ", ".join(["session_id", *ROOM_PARTS])
    for key, session_id, *row in readable_rows(db, "rooms", columns)[0]:
        lobby, secrets, clock, words = row
        parts = None
        with suppress(*DAMAGE):
            parts = RoomParts(
                from_json(lobby, Lobby),
                from_json(secrets or b"{}", Secrets),
                from_json(clock, Hourglass) if clock else None,
                from_json(words or b"[]", list[str]),
            )
        yield key, as_text(session_id), row, parts


def texts_in(db: sqlite3.Connection, match: MatchRow) -> Iterator[tuple[int, bytes, Event | None]]:
    """A match's events that can hold text: each one's `seq`, its data, and the event if readable.

    Without the game, only a renaming and the signature of a signed event can be read.
    """
    header = match.header()
    types = types_with_text(header.game) if header else ()
    wanted = f"type IN ({', '.join('?' * len(types))})" if header else "TRUE"
    query = f"SELECT seq, CAST(data AS BLOB) FROM events WHERE match = ? AND {wanted} ORDER BY seq"
    for seq, data in db.execute(query, [match.key, *types]).fetchall():
        event = None
        with suppress(*DAMAGE):
            event = event_decoder(header.game).decode(data or b"") if header else _with_name(data)
        yield seq, data, event


def _with_name(data: bytes) -> Renamed | Signed:
    body = from_json(data, JsonObject)
    if body.get("type") == "renamed":
        return msgspec.convert(body, Renamed)
    return msgspec.convert(body | {"type": "signed"}, Signed)

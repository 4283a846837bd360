"""How an open room's places become the seatings of its matches, and what a leaver leaves."""

import sqlite3
from collections.abc import Iterable
from itertools import count

from hiddenroles.engine.text import identity
from hiddenroles.kit.record import Header
from hiddenroles.store.club import Deal, Person, Place, RoomGroup, Seating, lookup, put, select

HAS_NO_SEAT = (
    "person_id NOT IN (SELECT person_id FROM places WHERE present)"
    " AND NOT EXISTS (SELECT 1 FROM seatings WHERE seatings.person_id = people.person_id)"
)
"""The SQL condition on `people` for someone who has never played, and is in no room."""


def home_of_room(db: sqlite3.Connection, session_id: str) -> str:
    group = lookup(db, RoomGroup, session_id)
    return group.group_id if group else session_id


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number added if it is taken."""
    used = set(map(identity, taken))
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(each for each in names if identity(each) not in used)


def record_deal(db: sqlite3.Connection, header: Header, evening_id: str) -> None:
    """Store who sits in each seat. Without a place, a seat is a person of its own."""
    home = home_of_room(db, header.session_id)
    put(db, [Deal(header.match_id, evening_id, home)])
    for player in (each for each in header.players if not each.bot):
        place = lookup(db, Place, player.player_id)
        person_id = place.person_id if place else player.player_id
        if not lookup(db, Person, person_id):
            names = (other.name for other in select(db, Person, "home = ?", home))
            put(db, [Person(person_id, home, unused_name(player.name, names))])
        put(db, [Seating(header.match_id, player.player_id, person_id)])


def vacate(db: sqlite3.Connection, session_id: str, player_ids: Iterable[str]) -> None:
    """Mark players as gone. One who was never dealt in is deleted, unless the host named them."""
    db.executemany("UPDATE places SET present = FALSE WHERE player_id = ?", zip(player_ids))
    db.execute(
        "DELETE FROM people WHERE person_id IN (SELECT person_id FROM places WHERE session_id = ?)"
        f" AND NOT named_by_host AND {HAS_NO_SEAT}",
        [session_id],
    )
    db.execute("DELETE FROM places WHERE person_id NOT IN (SELECT person_id FROM people)")


def close_places(db: sqlite3.Connection, session_id: str) -> None:
    vacate(db, session_id, [p.player_id for p in select(db, Place, "session_id = ?", session_id)])
    db.execute(f"DELETE FROM people WHERE home = ? AND {HAS_NO_SEAT}", [session_id])
    for table in "places", "room_groups":
        db.execute(f"DELETE FROM {table} WHERE session_id = ?", [session_id])

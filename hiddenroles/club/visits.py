"""A visit: the matches that one person played in one evening, in one seat, under one nickname."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.json import Decoder

from hiddenroles.kit.record import Participant
from hiddenroles.store.club import Deal, Seating, select
from hiddenroles.store.damage import DAMAGE, decoded_row, readable_rows
from hiddenroles.store.rows import check_time

_read_players = Decoder(tuple[Participant, ...]).decode


class Visit(NamedTuple):
    person_id: str
    evening_id: str
    player_id: str
    nickname: str
    """The nickname when the matches were dealt."""
    room: str
    session_id: str
    first_at: float
    seatings: Sequence[Seating]
    """One for each ended match."""


def read_seatings(db: sqlite3.Connection, home: str | None = None) -> list[Seating]:
    return select(db, Seating, *in_matches_of(home))


def read_visits(db: sqlite3.Connection, home: str | None = None) -> list[Visit]:
    """The visits of one home or of all, oldest first."""
    evenings = {deal.match_id: deal.evening_id for deal in select(db, Deal, *in_matches_of(home))}
    seated = {(each.match_id, each.player_id): each for each in read_seatings(db, home)}
    columns = "ended_at, match_id, session_id, room, players, started_at"
    where, *values = in_matches_of(home)
    visits: dict[tuple[str, str, str, str], tuple[str, str, float, list[Seating]]] = {}
    for _key, ended_at, *row, at in readable_rows(db, "matches", columns, where, values)[0]:
        with suppress(*DAMAGE):  # The tables warn of a damaged match.
            match_id, session_id, room, players = decoded_row(row, tuple[str, str, str, str])
            for player in _read_players(players) if ended_at is not None else ():
                if match_id in evenings and (seating := seated.get((match_id, player.player_id))):
                    key = seating.person_id, evenings[match_id], player.player_id, player.name
                    visit = visits.setdefault(key, (room, session_id, check_time(at), []))
                    visit[-1].append(seating)
    found = (Visit(*key, *rest) for key, rest in visits.items())
    return sorted(found, key=lambda visit: visit.first_at)


def in_matches_of(home: str | None) -> tuple[str, ...]:
    """An SQL condition on `match_id`, and its values."""
    return ("match_id IN (SELECT match_id FROM deals WHERE home = ?)", home) if home else ("",)

"""Reading matches and titles from an open database."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from hiddenroles.engine.messages import Ended
from hiddenroles.engine.rules import State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.kit.record import Header, Participant, Record
from hiddenroles.store.club import Seating, select
from hiddenroles.store.damage import (
    DAMAGE,
    UNREADABLE,
    from_json,
    read_pairs,
    readable_rows,
    replaying,
)
from hiddenroles.store.rows import HEADER_COLUMNS, EventRow, read_entries, read_header


def read_record(db: sqlite3.Connection, match_id: str) -> Record:
    """A stored match, ended or not. Raises one of `UNREADABLE`."""
    row = db.execute(f"SELECT {HEADER_COLUMNS} FROM matches WHERE match_id = ?", [match_id])
    header = read_header(row.fetchone() or ())
    entries = read_entries(header.game, event_rows(db, match_id))
    return Record(header, entries, abandoned=is_abandoned(db, match_id))


def is_abandoned(db: sqlite3.Connection, match_id: str) -> bool:
    """Whether the host ended the match, or closed its room."""
    query = "SELECT 1 FROM matches WHERE match_id = ? AND abandoned = 1"
    return bool(db.execute(query, [match_id]).fetchone())


def whole_record(db: sqlite3.Connection, match_id: str) -> Record | None:
    """An ended match, or None if it is damaged or its game is not installed."""
    with suppress(*UNREADABLE):
        record = read_record(db, match_id)
        with replaying():
            return record if record.match.public.outcome else None
    return None


def who_won(db: sqlite3.Connection, match_id: str) -> dict[str, bool]:
    """Whether each `player_id` won a match. It is empty unless the match counts for scores."""
    query = (
        "SELECT players, data FROM matches JOIN events ON match = id"
        " WHERE match_id = ? AND type = 'ended'"
    )
    with suppress(*DAMAGE):
        for stored, data in db.execute(query, [match_id]).fetchall():
            end, players = from_json(data, Ended), from_json(stored, tuple[Participant, ...])
            state = State(names=[], settings=GameSettings(), outcome=end)
            state.abandoned = is_abandoned(db, match_id)
            return {p.player_id: n in end.winners for n, p in enumerate(players) if state.counts}
    return {}


def has_match(db: sqlite3.Connection, match_id: str) -> bool:
    """Whether a match is stored, even if damage has changed the type of its id."""
    query = "SELECT 1 FROM matches WHERE match_id IN (:id, CAST(:id AS BLOB))"
    return bool(db.execute(query, {"id": match_id}).fetchone())


def event_rows(db: sqlite3.Connection, match_id: str, types: Sequence[str] = ()) -> list[EventRow]:
    """A match's events of some types, or of all."""
    wanted = f"type IN ({', '.join('?' * len(types))})" if types else "TRUE"
    return db.execute(
        "SELECT seq, at, actor, audience, type, data FROM events"
        f" WHERE match = (SELECT id FROM matches WHERE match_id = ?) AND {wanted} ORDER BY seq",
        [match_id, *types],
    ).fetchall()


def read_titles(db: sqlite3.Connection) -> dict[str, str]:
    """The rooms' titles by `session_id`, without damaged ones."""
    return read_pairs(db, "titles", "session_id, title")


def evening_up_to(db: sqlite3.Connection, session_id: str, number: int) -> list[str]:
    """The ids of an evening's ended matches. The last is the room's `number`th, counted from 1."""
    rows = db.execute(
        "SELECT CAST(match_id AS BLOB), CAST(evening_id AS BLOB)"
        " FROM matches LEFT JOIN deals USING (match_id)"
        " WHERE session_id = ? AND ended_at NOT NULL ORDER BY id LIMIT ?",
        [session_id, number],
    ).fetchall()
    return [key.decode(errors="replace") for key, evening in rows if evening == rows[-1][1]]


def person_ids_in(db: sqlite3.Connection, match_id: str) -> dict[str, str]:
    """The `person_id` behind each `player_id` of a match."""
    return {s.player_id: s.person_id for s in select(db, Seating, "match_id = ?", match_id)}


def ended_at_home(db: sqlite3.Connection, home: str) -> list[tuple[object, ...]]:
    """A mark for each real match, its rowid first. It changes when the match is corrected."""
    own = "WHERE match_id = matches.match_id"
    marks = (
        f"match_id, (SELECT evening_id FROM deals {own}),"
        f" (SELECT group_concat(player_id || ' ' || person_id) FROM seatings {own})"
    )
    where = (
        "match_id IN (SELECT match_id FROM deals WHERE home = ?)"
        " AND ended_at NOT NULL AND NOT simulated"
    )
    return readable_rows(db, "matches", marks, where, [home])[0]


def header_at(db: sqlite3.Connection, rowid: object) -> Header:
    """A match's header. Raises one of `UNREADABLE`."""
    query = f"SELECT {HEADER_COLUMNS} FROM matches WHERE id = ?"
    return read_header(db.execute(query, [rowid]).fetchone() or ())


def corrections_mark(db: sqlite3.Connection) -> tuple[object, ...]:
    """A value that is new after each of the host's edits and undos, by whichever program."""
    query = "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'edits'), count(*) FROM edits"
    return tuple(db.execute(query).fetchone())

"""Reading the ended matches of one evening or of one home, and no others."""

import sqlite3

from hiddenroles.kit.record import Header
from hiddenroles.store.club import Seating, select
from hiddenroles.store.damage import readable_rows
from hiddenroles.store.rows import HEADER_COLUMNS, read_header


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
    """A damaged one raises one of `DAMAGE`."""
    query = f"SELECT {HEADER_COLUMNS} FROM matches WHERE id = ?"
    return read_header(db.execute(query, [rowid]).fetchone())


def corrections_mark(db: sqlite3.Connection) -> tuple[object, ...]:
    """A value that is new after each of the host's edits and undos, by whichever program."""
    query = "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'edits'), count(*) FROM edits"
    return tuple(db.execute(query).fetchone())

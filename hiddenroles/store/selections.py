"""Reading the ended matches of one evening or of one home, and no others."""

import sqlite3
from collections.abc import Sequence

from hiddenroles.store.club import Deal, Seating, select
from hiddenroles.store.damage import readable_rows
from hiddenroles.store.rows import HEADER_COLUMNS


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


def ended_at_home(
    db: sqlite3.Connection, home: str
) -> list[tuple[Deal, dict[str, str], Sequence[object]]]:
    """Each real match's deal, its `person_ids_in`, and its row for `read_header`."""
    at_home = "match_id IN (SELECT match_id FROM deals WHERE home = ?)"
    deals = {deal.match_id.encode(): deal for deal in select(db, Deal, "home = ?", home)}
    seated: dict[str, dict[str, str]] = {deal.match_id: {} for deal in deals.values()}
    for seating in select(db, Seating, at_home, home):
        seated.get(seating.match_id, {})[seating.player_id] = seating.person_id
    where = f"{at_home} AND ended_at NOT NULL AND NOT simulated"
    return [
        (deal, seated[deal.match_id], row)
        for _key, *row in readable_rows(db, "matches", HEADER_COLUMNS, where, [home])[0]
        if (deal := deals.get(row[0]))
    ]


def corrections_mark(db: sqlite3.Connection) -> tuple[object, ...]:
    """A value that is new after each of the host's edits and undos, by whichever program."""
    query = "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'edits'), count(*) FROM edits"
    return tuple(db.execute(query).fetchone())

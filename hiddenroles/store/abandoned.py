"""Which matches the host ended or closed, in any release."""

import sqlite3

from hiddenroles.engine.messages import HOST, Ending
from hiddenroles.kit.record import Header


def was_abandoned(db: sqlite3.Connection, header: Header, ending: Ending) -> bool:
    """The first release recorded only the ending, so the events before it have to tell."""
    if ending not in ("draw", "void"):
        return False
    last = db.execute(
        "SELECT type, actor FROM events WHERE match = (SELECT id FROM matches WHERE match_id = ?)"
        " ORDER BY seq DESC LIMIT 3",
        [header.match_id],
    ).fetchall()
    types, actors = zip(*last, strict=True)
    if "abandoned" in types:
        return True
    if ending == "draw":
        return header.game.tables.event_before_a_draw not in (None, *types[1:2])
    return "left_room" not in types and (HOST in actors[:2] or _ended_its_room(db, header))


def _ended_its_room(db: sqlite3.Connection, header: Header) -> bool:
    """A leaver voided a match just as a closing did, but then the room went on."""
    return not db.execute(
        "SELECT 1 FROM rooms WHERE session_id = :session UNION ALL"
        " SELECT 1 FROM matches WHERE session_id = :session AND started_at > :start",
        {"session": header.session_id, "start": header.started_at},
    ).fetchone()

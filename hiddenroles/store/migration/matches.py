"""The matches and rooms of formats 1 to 3, and what their events left unsaid."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hiddenroles.engine.messages import EVERYONE, HOST, Ended, LeftRoom
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.kit.record import Entry, Header, Record
from hiddenroles.store import rows
from hiddenroles.store.damage import DAMAGE, from_json, readable_rows, replaying


class OldMatch(NamedTuple):
    key: int
    header: Header
    has_ended: bool
    ended_at: float
    """The time of its end, or of its start if it is running or that time is damaged."""


class OldPlayer(Struct, frozen=True):
    player_id: str
    name: str
    bot: str | None = None


class OldRoom(Struct, frozen=True):
    """What a migration needs of an open room's lobby."""

    session_id: str
    players: tuple[OldPlayer, ...] = ()
    former: tuple[OldPlayer, ...] = ()
    simulated: bool = False
    match_id: str | None = None
    whole: JsonObject = {}
    """The lobby as it is stored."""


def read_matches(db: sqlite3.Connection) -> list[OldMatch]:
    """The matches in the order of their deals. An unreadable one is left out and unchanged."""
    found = []
    for row in rows.match_rows(db)[0]:
        if header := row.header:
            at = header.started_at
            with suppress(*DAMAGE):
                at = rows.check_time(row.ended_at)
            found.append(OldMatch(row.key, header, row.has_ended, at))
    return found


def read_rooms(db: sqlite3.Connection) -> dict[str, OldRoom]:
    """The open rooms by `session_id`. A damaged one is left out and unchanged."""
    found = {}
    for _key, session_id, lobby in readable_rows(db, "rooms", "session_id, lobby")[0]:
        with suppress(*DAMAGE):
            whole = from_json(lobby, JsonObject)
            room = msgspec.convert(whole | {"whole": whole}, OldRoom)
            if room.session_id.encode() == session_id:
                found[room.session_id] = room
    return found


def record_leavers(
    db: sqlite3.Connection, matches: Sequence[OldMatch], rooms: Mapping[str, OldRoom]
) -> None:
    """Add the event that format 1 left out when a fallen player left a running match."""
    for key, header, has_ended, _ended_at in matches:
        room = rooms.get(header.session_id)
        if has_ended or not room or room.match_id != header.match_id:
            continue
        here = {player.player_id for player in room.players}
        with suppress(*DAMAGE), replaying():
            entries = rows.read_entries(header.game, rows.event_rows(db, header.match_id))
            match, at = Record(header, entries).match, entries[-1].at
            for seat, player in enumerate(header.players):
                view = match.public
                is_playing = not (view.outcome or seat in view.gone or view.has_left(seat))
                if is_playing and player.player_id not in here:
                    facts = [(EVERYONE, LeftRoom(seat)), *match.rules.leave(match.referee, seat)]
                    added = [Entry(at, None, *fact) for fact in facts]
                    rows.write_entries(db, key, len(match.facts), added)
                    match.adopt(facts)


def mark_abandoned(db: sqlite3.Connection, matches: Sequence[OldMatch]) -> None:
    for match in matches:
        with suppress(*DAMAGE):
            if match.has_ended and _was_abandoned(db, match):
                db.execute("UPDATE matches SET abandoned = TRUE WHERE id = ?", [match.key])


def _was_abandoned(db: sqlite3.Connection, match: OldMatch) -> bool:
    """Whether the host ended a match. Format 1 did not record it, so the last events tell."""
    query = "SELECT type, actor, data FROM events WHERE match = ? ORDER BY seq DESC LIMIT 3"
    last = db.execute(query, [match.key]).fetchall()
    types, actors = [row[0] for row in last], [row[1] for row in last]
    end = from_json(last[0][2], Ended) if types[:1] == ["ended"] else None
    if not end or end.ending not in ("draw", "void"):
        return False
    if "abandoned" in types:
        return True
    if end.ending == "draw":  # A stopped match was a draw too, but a played one felled the last.
        return "eliminated" not in types[1:2]
    return "left_room" not in types and (HOST in actors[:2] or _ended_its_room(db, match.header))


def _ended_its_room(db: sqlite3.Connection, header: Header) -> bool:
    """Whether its room closed with this match. After a leaver's void, a room went on."""
    return not db.execute(
        "SELECT 1 FROM rooms WHERE session_id = :session UNION ALL"
        " SELECT 1 FROM matches WHERE session_id = :session AND started_at > :start",
        {"session": header.session_id, "start": header.started_at},
    ).fetchone()


def steady_times(db: sqlite3.Connection, matches: Sequence[OldMatch]) -> None:
    """Date events as if the clock had never been set back. That one step counts as no time."""
    query = "SELECT seq, at FROM events WHERE match = ? AND at BETWEEN 0 AND ? ORDER BY seq"
    for match in matches:
        last, lost, later, set_back = match.header.started_at, 0.0, [], []
        with suppress(*DAMAGE):
            for seq, at in db.execute(query, [match.key, rows.LAST_TIME]).fetchall():
                if at < last:
                    lost += last - at
                    set_back.append(seq)
                if lost:
                    later.append((at + lost, match.key, seq))
                last = at
        if later:
            db.executemany("UPDATE events SET at = ? WHERE match = ? AND seq = ?", later)
            db.execute("UPDATE matches SET ended_at = ended_at + ? WHERE id = ?", [lost, match.key])
            _distrust_choices(db, match, set_back)


def _distrust_choices(db: sqlite3.Connection, match: OldMatch, set_back: Sequence[int]) -> None:
    """Mark the choices' durations as unknown, in each round in which the clock was set back."""
    query = "SELECT seq, type, data FROM events WHERE match = ? AND seq >= ? ORDER BY seq"
    for first in set_back:
        with suppress(*DAMAGE):
            for seq, kind, data in db.execute(query, [match.key, first]).fetchall():
                if kind == "round_began":
                    break
                if kind == "chose":
                    chose = from_json(data, JsonObject)
                    chose.setdefault("seconds", None)
                    update = "UPDATE events SET data = ? WHERE match = ? AND seq = ?"
                    db.execute(update, [rows.to_json(chose), match.key, seq])

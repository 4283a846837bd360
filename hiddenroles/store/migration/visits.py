"""What people were guessed from: each `player_id`'s nicknames, and when it was playing."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from hiddenroles.engine.messages import GAME_MASTER, LeftRoom, Renamed
from hiddenroles.store.damage import DAMAGE, from_json, read_pairs
from hiddenroles.store.migration.matches import OldMatch
from hiddenroles.store.queries import event_rows
from hiddenroles.store.rows import check_time

SEAT_CHANGES = ("renamed", "left_room")
Span = tuple[float, float]
IDLE_SECONDS = 60
LONGEST_SECONDS = 3 * 3600
"""How long a match counts as being played at most, since it can be left open for weeks."""
MOMENT = 0.001
"""The shortest span, so that the seats of any match overlap."""


@dataclass(slots=True, eq=False)
class Visit:
    """One `player_id`, which is somebody's seat in one room."""

    player_id: str
    session_id: str
    first_at: float
    """When its first match began."""
    nicknames: list[str] = field(default_factory=list)
    """The nicknames that it used, the latest last."""
    spans: list[Span] = field(default_factory=list)
    """When each of its matches was being played."""

    @property
    def last_at(self) -> float:
        """When its last match began."""
        return self.spans[-1][0] if self.spans else self.first_at

    def goes_by(self, nickname: str) -> None:
        if self.nicknames[-1:] != [nickname]:
            self.nicknames.append(nickname)


def played_at_once(some: Iterable[Visit], others: Iterable[Visit]) -> bool:
    """Whether a match of `some` overlaps in time with a match of `others`."""
    spans = sorted(
        (start, end, side)
        for side, visits in enumerate((some, others))
        for visit in visits
        for start, end in visit.spans
    )
    busy_until = [0.0, 0.0]
    for start, end, side in spans:
        if start < busy_until[1 - side]:
            return True
        busy_until[side] = max(busy_until[side], end)
    return False


def read_visits(db: sqlite3.Connection, matches: Sequence[OldMatch]) -> dict[str, Visit]:
    """The visits of the ended matches, by `player_id`, oldest first."""
    played = [m for m in matches if m.has_ended and m.header.has_person]
    played.sort(key=lambda match: match.header.started_at)
    # The next deal shows any other match's renames, and that a leaver is back.
    last = {*{p.player_id: m.key for m in played for p in m.header.players if not p.bot}.values()}
    visits: dict[str, Visit] = {}
    for match in played:
        renamed, left_at = _seat_changes(db, match) if match.key in last else ({}, {})
        start, end = _span(db, match)
        for seat, player in enumerate(match.header.players):
            if not player.bot:
                if not (visit := visits.get(player.player_id)):
                    visit = Visit(player.player_id, match.header.session_id, start)
                    visits[player.player_id] = visit
                visit.spans.append((start, min(end, left_at.get(seat, end))))
                visit.goes_by(player.name)
                visit.goes_by(renamed.get(seat, player.name))
    for player_id, name in read_pairs(db, "old_nicknames", "player_id, name").items():
        if player_id in visits:
            visits[player_id].goes_by(name)
    return visits


def _span(db: sqlite3.Connection, match: OldMatch) -> Span:
    start = end = match.header.started_at
    with suppress(*DAMAGE):
        (last_move,) = db.execute(
            "SELECT at FROM events WHERE match = ? AND (actor >= 0 OR actor = ?)"
            " ORDER BY seq DESC LIMIT 1",
            [match.key, GAME_MASTER],
        ).fetchone() or [start]
        end = min(match.ended_at, check_time(last_move) + IDLE_SECONDS, start + LONGEST_SECONDS)
    return start, max(end, start + MOMENT)


def _seat_changes(
    db: sqlite3.Connection, match: OldMatch
) -> tuple[dict[int, str], dict[int, float]]:
    """The seats' new nicknames, and when any were left."""
    renamed, left_at = {}, {}
    with suppress(*DAMAGE):
        for _seq, at, *_, kind, data in event_rows(db, match.header.match_id, SEAT_CHANGES):
            if kind == "renamed":
                event = from_json(data, Renamed)
                renamed[event.seat] = event.name
            else:
                seat = from_json(data, LeftRoom).seat
                left_at[seat] = max(check_time(at), match.header.started_at + MOMENT)
    return renamed, left_at

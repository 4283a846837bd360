"""Reading a club's people from its ended matches, and from what is kept beside them."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.people import People
from hiddenroles.club.visits import Span, Visit
from hiddenroles.engine.messages import GAME_MASTER, LeftRoom, Renamed
from hiddenroles.kit.record import Header
from hiddenroles.store.damage import DAMAGE
from hiddenroles.store.evenings import Edit, read_edits, read_nicknames
from hiddenroles.store.reader import event_rows, reading
from hiddenroles.store.rows import event_decoder
from hiddenroles.store.sources import Source

IDLE_SECONDS = 60
LONGEST_SECONDS = 3 * 3600
"""A match can be left open for weeks. It is not being played for longer than these allow."""
MOMENT = 0.001
"""The shortest span, so that the seats of any match overlap."""


class Present(NamedTuple):
    """Someone in an open room, who may not have played in it yet."""

    player_id: str
    name: str
    session_id: str


class _SeatChanges(NamedTuple):
    """What became of a match's seats, by their numbers."""

    renamed: dict[int, str]
    left_at: dict[int, float]


_NO_CHANGES = _SeatChanges({}, {})


def read_people(sources: Iterable[Source], present: Iterable[Present] = ()) -> People:
    """`sources` come oldest first. Whoever is `present` is among the people, under that name."""
    played = [each for each in sources if not all(player.bot for player in each.header.players)]
    last_match = {p.player_id: each for each in played for p in each.header.players if not p.bot}
    # The next deal shows any other match's renames, and that a leaver is back.
    last_ids = {each.header.match_id for each in last_match.values()}
    by_path: dict[Path, list[Header]] = defaultdict(list)
    for source in played:
        by_path[source.path].append(source.header)
    spans: dict[str, Span] = {}
    changes: dict[str, _SeatChanges] = {}
    nicknames: dict[str, str] = {}
    edits: list[Edit] = []
    for path, headers in by_path.items():
        with reading(path) as db:
            nicknames |= read_nicknames(db)
            edits += read_edits(db).values()
            spans |= {header.match_id: _span(db, header) for header in headers}
            changes |= {h.match_id: _changes(db, h) for h in headers if h.match_id in last_ids}

    visits: dict[str, Visit] = {}
    for header in (source.header for source in played):
        renamed, left_at = changes.get(header.match_id, _NO_CHANGES)
        start, end = spans[header.match_id]
        for seat, player in enumerate(header.players):
            if not player.bot:
                visit = visits.get(player.player_id) or _begin(visits, player.player_id, header)
                visit.match_ids.append(header.match_id)
                visit.spans.append((start, min(end, left_at[seat]) if seat in left_at else end))
                visit.goes_by(player.name)
                if seat in renamed:
                    visit.goes_by(renamed[seat])
    for player_id in nicknames.keys() & visits.keys():
        visits[player_id].goes_by(nicknames[player_id])
    # They come after every match, even if the laptop's clock has been set back.
    now = max([time.time(), *(end for _start, end in spans.values())])
    for player_id, name, session_id in present:
        visits.setdefault(player_id, Visit(player_id, session_id, "", now)).goes_by(name)
    return People(visits.values(), edits)


def _begin(visits: dict[str, Visit], player_id: str, header: Header) -> Visit:
    visits[player_id] = Visit(player_id, header.session_id, header.room, header.started_at)
    return visits[player_id]


def _span(db: sqlite3.Connection, header: Header) -> Span:
    start = end = header.started_at
    with suppress(*DAMAGE):  # The tables warn of a damaged match.
        ended_at, last_move = db.execute(
            "SELECT ended_at, (SELECT at FROM events WHERE match = id"
            " AND (actor >= 0 OR actor = ?) ORDER BY seq DESC LIMIT 1)"
            " FROM matches WHERE match_id = ?",
            [GAME_MASTER, header.match_id],
        ).fetchone()
        end = min(ended_at, (last_move or start) + IDLE_SECONDS, start + LONGEST_SECONDS)
    return start, max(end, start + MOMENT)


def _changes(db: sqlite3.Connection, header: Header) -> _SeatChanges:
    changes = _SeatChanges({}, {})
    with suppress(*DAMAGE):
        for row in event_rows(db, header.match_id, ["renamed", "left_room"]):
            match event_decoder(header.game).decode(row[5]):
                case Renamed(seat, name):
                    changes.renamed[seat] = name
                case LeftRoom(seat):
                    changes.left_at[seat] = max(row[1], header.started_at + MOMENT)
    return changes

"""Each open room's season, kept up to date by a worker."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.json import decode

from hiddenroles.background.pool import Lane, Pool
from hiddenroles.club import tonight
from hiddenroles.club.tonight import OwnRecord, Ranking, Report, TableRow
from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.lobby import KeptSetup
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.season_start import first_day
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.club import Setup, lookup
from hiddenroles.store.damage import DAMAGE
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import corrections_mark

LOOK_SECONDS = 0.5
"""How often the database is checked for the host's corrections."""

log = logging.getLogger(__name__)


class ShownTable(NamedTuple):
    rows: list[TableRow]
    ranking: Ranking
    seconds: float
    """How long it has been on show."""


class _Occasion(NamedTuple):
    """What a room's report is asked for. A change of any field calls for a new one."""

    season: tuple[str, float]
    """Its home and its start."""
    ended_matches: int
    evening_id: str | None
    corrections: object
    player_ids: list[str]
    match_id: str | None
    """A match's start reads anew, so that a worker that had left is ready for its end."""
    shown_at: float | None
    """Like an arrival, a showing reads anew, to take in the matches of the group's other rooms."""

    @property
    def basis(self) -> object:
        """While this is the same, an older report stays on show until the new one comes."""
        return self.season, self.ended_matches


class _Answer(NamedTuple):
    occasion: _Occasion
    report: Report | Refusal
    records: dict[str, OwnRecord]
    """Those made from the report, by `person_id`. A phone draws each once."""


@dataclass
class _Followed:
    board: Board
    asked: _Occasion
    on_show: tuple[object, float] = None, 0.0
    """What tells one showing of a table from the next, and when that table appeared."""


class Seasons:
    """The rooms' standings. Pages get what is ready, and their listeners hear of more."""

    def __init__(self, rooms: RoomRegistry, pool: Pool) -> None:
        self._rooms, self._pool = rooms, pool
        self._followed: dict[str, _Followed] = {}
        self._task: asyncio.Task[None] | None = None
        self._corrections: object = None
        self._next_look = 0.0

    def record(self, seat: Seat) -> OwnRecord | None:
        """A player's season, or None during a match, while the worker reads the earlier ones."""
        lobby = seat.lobby
        known = self._followed.get(lobby.session_id)
        if lobby.simulated or (seat.running and known and known.asked.match_id == lobby.match_id):
            return None
        answer, person = self._current(self._follow(seat)), seat.roster.person(seat.player_id)
        if seat.running or not person or not answer or isinstance(answer.report, Refusal):
            return None
        if person.person_id not in answer.records:
            answer.records[person.person_id] = tonight.own_record(answer.report, person.person_id)
        return answer.records[person.person_id]

    def table(self, board: Board) -> ShownTable | Refusal | None:
        """The table that the host has put on show, why there is none, or None until it is ready."""
        if board.showing.kind != "standings":
            return None
        room = self._follow(board)
        answer = self._current(room)
        if not answer or answer.occasion.shown_at != room.asked.shown_at:
            return None
        if isinstance(report := answer.report, Refusal):
            return report
        if room.on_show[0] != (shown := (board.showing, room.asked.basis)):
            room.on_show = shown, time.monotonic()
        ranking, players = report.rankings[board.showing.tab], board.lobby.players
        rows = tonight.room_table(ranking, board.roster, (each.player_id for each in players))
        return ShownTable(rows, ranking, time.monotonic() - room.on_show[1])

    def tick(self) -> None:
        if self._followed and (now := time.monotonic()) >= self._next_look:
            self._next_look = now + LOOK_SECONDS
            self.follow_corrections()

    def follow_corrections(self) -> object:
        """Take in the host's edits, which another program may make. Returns their present mark."""
        before = self._corrections
        with suppress(sqlite3.Error):  # The next call tries again.
            self._corrections = corrections_mark(self._rooms.storage.held.database.connection)
        if self._corrections != before:
            for room in list(self._followed.values()):
                self._follow(room.board)
        return self._corrections

    def _current(self, room: _Followed) -> _Answer | None:
        """The last answer, unless it would be wrong by now."""
        answer = self._pool.results.get(room.board.lobby.session_id)
        if isinstance(answer, _Answer) and answer.occasion.basis == room.asked.basis:
            return answer
        return None

    def _is_waiting(self, room: _Followed) -> bool:
        answer = self._current(room)
        return not answer or answer.occasion != room.asked

    def _follow(self, board: Board) -> _Followed:
        lobby, showing = board.lobby, board.showing
        room = self._followed.get(lobby.session_id)
        shown_at = room.asked.shown_at if room else None
        is_playing = board.running and not lobby.is_practice
        asked = _Occasion(
            (board.roster.home, _began(lobby.season)),
            lobby.matches - is_playing,
            None if lobby.played_at is None else lobby.evening_id,
            self._corrections,
            [player.player_id for player in lobby.players],
            lobby.match_id,
            showing.since if showing.kind == "standings" else shown_at,
        )
        room = room or self._followed.setdefault(lobby.session_id, _Followed(board, asked))
        room.asked = asked
        if self._is_waiting(room) and (not self._task or self._task.done()):
            self._task = asyncio.ensure_future(self._answer_all())
        return room

    async def _answer_all(self) -> None:
        while rooms := self._next_to_answer():
            occasions, results = [room.asked for room in rooms], self._pool.results
            reports = await self._read(occasions)
            for room, asked, report in zip(rooms, occasions, reports, strict=True):
                results[room.board.lobby.session_id] = _Answer(asked, report, {})
            for room in rooms:
                room.board.tell_listeners()
                await asyncio.sleep(0)  # Other rooms' taps go in between.

    def _next_to_answer(self) -> list[_Followed]:
        """The waiting rooms of one season. First comes one in which a room has nothing to show."""
        self._followed = {key: room for key, room in self._followed.items() if room.board.is_open}
        waiting = [room for room in self._followed.values() if self._is_waiting(room)]
        waiting.sort(key=lambda room: self._current(room) is not None)
        return [room for room in waiting if room.asked.season == waiting[0].asked.season]

    async def _read(self, occasions: list[_Occasion]) -> Sequence[Report | Refusal]:
        wanted = self._rooms.folder, *occasions[0].season, [each.evening_id for each in occasions]
        try:
            return await self._pool.run(Lane.SEASON, tonight.season_reports, *wanted)
        except Refusal as refusal:
            problem = refusal
        except Exception:
            log.exception("The season could not be worked out")
            problem = Refusal("internal", "Something went wrong on the server. Try again.")
        return [problem] * len(occasions)


def group_standings(folder: Path, group_id: str) -> list[TableRow]:
    """A group's table for the season that it has kept. It is a job for a worker."""
    since = 0.0
    with reading(folder) as db, suppress(Refusal, *DAMAGE):
        if stored := lookup(db, Setup, group_id):
            since = _began(decode(stored.setup, type=KeptSetup).season)
    return tonight.group_table(folder, group_id, since)


def _began(season: str) -> float:
    day = first_day(season, date.today())
    return datetime.combine(day, datetime.min.time()).timestamp() if day else 0.0

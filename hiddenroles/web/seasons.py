"""Each open room's season, kept up to date by a worker process of its own."""

import asyncio
import logging
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.tonight import Gathering, OwnRecord, Present, Report, Table, reports
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.season_start import first_day
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.sources import SkippedMatches
from hiddenroles.web.workers import Worker

REST_FACTOR = 3
"""Between two readings that only phones wait for, the worker rests this many times as long."""

log = logging.getLogger(__name__)


class Question(NamedTuple):
    """All that makes a room's report out of date."""

    gathering: Gathering
    matches: int
    today: date
    shown_at: float | None
    """Each showing reads anew, for the sake of other rooms' matches and of corrected names."""


@dataclass
class _Followed:
    board: Board
    lobby: Lobby
    asked: Question
    answered: Question | None = None
    answer: Report | Refusal | None = None

    @property
    def current(self) -> Report | Refusal | None:
        """It stands while the worker looks at who has come or gone."""
        old, new = self.answered, self.asked
        holds = old and (old.matches, old.gathering.since) == (new.matches, new.gathering.since)
        return self.answer if holds else None


class Seasons:
    """Pages get what is ready, and never wait. The room's listeners hear when there is more."""

    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms, self._worker = rooms, Worker()
        self._followed: dict[str, _Followed] = {}
        self._task: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._is_closed = False

    def record(self, seat: Seat) -> OwnRecord | None:
        if seat.running or seat.lobby.simulated:
            return None
        report = self._follow(seat).current
        return report.records.get(seat.player_id) if isinstance(report, Report) else None

    def table(self, board: Board) -> Table | Refusal | None:
        """The one that the host has put on show, why there is none, or None until it is ready."""
        if board.showing.kind != "standings":
            return None
        room = self._follow(board)
        if not room.answered or room.answered.shown_at != room.asked.shown_at:
            return None
        report = room.current
        return report.tables[board.showing.tab] if isinstance(report, Report) else report

    def forget_results(self) -> None:
        """For when the stored matches have changed."""
        followed, self._followed = self._followed, {}
        for room in followed.values():
            room.board.tell_listeners()

    def close(self) -> None:
        self._is_closed = True
        if self._task:
            self._task.cancel()
        self._worker.close()

    def _follow(self, board: Board) -> _Followed:
        lobby, showing, today = board.lobby, board.showing, date.today()
        room = self._followed.get(lobby.session_id)
        shown_at = room.asked.shown_at if room else None
        if showing.kind == "standings":
            shown_at = showing.since
        if room and room.lobby is lobby and room.asked[2:] == (today, shown_at):
            return room
        asked = Question(_gathering(lobby, today), lobby.matches, today, shown_at)
        room = self._followed.setdefault(lobby.session_id, _Followed(board, lobby, asked))
        room.lobby, room.asked = lobby, asked
        if asked != room.answered and not self._is_closed:
            if showing.kind == "standings":
                self._hurry.set()
            if not self._task or self._task.done():
                self._task = asyncio.ensure_future(self._answer_all())
        return room

    async def _answer_all(self) -> None:
        while waiting := self._waiting():
            self._hurry.clear()
            questions = [room.asked for room in waiting]
            answers, seconds = await self._read([each.gathering for each in questions])
            for room, question, answer in zip(waiting, questions, answers, strict=True):
                room.answered, room.answer = question, answer
                room.board.tell_listeners()
                await asyncio.sleep(0)  # Other rooms' taps go in between.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), seconds * REST_FACTOR)

    def _waiting(self) -> list[_Followed]:
        self._followed = {key: room for key, room in self._followed.items() if room.board.is_open}
        return [room for room in self._followed.values() if room.asked != room.answered]

    async def _read(self, gatherings: list[Gathering]) -> tuple[list[Report | Refusal], float]:
        try:
            return await self._worker.run(_timed_reports, self._rooms.folder, gatherings)
        except Refusal as refusal:
            problem = refusal
        except Exception:
            log.exception("The season could not be worked out")
            problem = Refusal("internal", "Something went wrong on the server. Try again.")
        return [problem] * len(gatherings), 1.0


def _gathering(lobby: Lobby, today: date) -> Gathering:
    people = (player for player in lobby.players if not player.bot)
    day = first_day(lobby.season, today)
    return Gathering(
        lobby.session_id,
        tuple(Present(player.player_id, player.name, lobby.session_id) for player in people),
        datetime.combine(day, datetime.min.time()).timestamp() if day else 0.0,
    )


def _timed_reports(
    folder: Path, gatherings: list[Gathering]
) -> tuple[list[Report | Refusal], float]:
    started = time.process_time()
    with warnings.catch_warnings(action="ignore", category=SkippedMatches):  # The Explorer tells.
        made = reports(folder, gatherings, list(GAMES), time.time())
    return [*made], time.process_time() - started

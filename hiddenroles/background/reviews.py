"""The reviews of the rooms' ended matches, worked out in processes that nothing else waits for."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hiddenroles.background.workers import Worker
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Move
from hiddenroles.kit.record import Record
from hiddenroles.kit.review import Advice, has_review
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.reader import reading, whole_record
from hiddenroles.store.selections import evening_up_to

log = logging.getLogger(__name__)

T = TypeVar("T")
HEAD_START_SECONDS = 1
"""What the ending's screens and the debrief get, before any advice is worked on."""


class Weighed(NamedTuple):
    """What the bots have found in one player's moves."""

    advice: Advice[Move] | None


class Reviews:
    """Each job is started when a page first wants it, and kept until its room has moved on."""

    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms, self._drawer, self._adviser = rooms, Worker(), Worker()
        self._tasks: dict[tuple[str, int], dict[Hashable, asyncio.Task[Any]]] = {}
        self._advising = asyncio.Lock()
        self._is_closed = False

    def chart(self, board: Board, language: str) -> "asyncio.Task[str | None]":
        """The review's part of the last match's debrief, or None if it cannot be made."""
        lobby = board.lobby
        if board.running or not lobby.matches:
            raise Refusal("not_found", "The debrief opens when a match has ended.")
        asked = self._rooms.folder, lobby.session_id, lobby.matches, language
        tasks = self._tasks_of(lobby)
        if asked not in tasks or (tasks[asked].done() and tasks[asked].result() is None):
            tasks[asked] = asyncio.ensure_future(_run(self._drawer, _chart, *asked))
        return tasks[asked]

    def advice(self, seat: Seat) -> "asyncio.Task[Weighed | None] | None":
        """For a player of the match that has just ended. It gives None if it cannot be made."""
        ended, number = seat.hindsight, seat.seat
        if not ended or number is None or self._is_closed:
            return None
        lobby = seat.lobby
        if lobby.is_practice or not has_review(seat.game, ended):
            return None

        async def weigh() -> Weighed | None:
            await asyncio.sleep(HEAD_START_SECONDS)
            async with self._advising:  # They queue here, where a job can still be dropped.
                if not seat.hindsight or seat.lobby.match_id != lobby.match_id:
                    return None  # The room has moved on, and no phone would show it.
                return await _run(self._adviser, _weigh, self._rooms.folder, lobby.match_id, number)

        tasks = self._tasks_of(lobby)
        if number not in tasks:
            tasks[number] = asyncio.ensure_future(weigh())
        return tasks[number]

    def forget_results(self) -> None:
        self._tasks.clear()

    def close(self) -> None:
        for tasks in self._tasks.values():
            for task in tasks.values():
                task.cancel()
        self._is_closed = True
        self._drawer.close()
        self._adviser.close()

    def _tasks_of(self, lobby: Lobby) -> dict[Hashable, asyncio.Task[Any]]:
        """The jobs for a room's last match. Those of all earlier matches are let go."""
        if _last_match(lobby) not in self._tasks:
            current = {_last_match(board.lobby) for board in self._rooms.boards()}
            self._tasks = {match: tasks for match, tasks in self._tasks.items() if match in current}
        return self._tasks.setdefault(_last_match(lobby), {})


def _last_match(lobby: Lobby) -> tuple[str, int]:
    return lobby.session_id, lobby.matches


async def _run(worker: Worker, job: Callable[..., T], *arguments: object) -> T | None:
    """A review that fails takes no page with it."""
    try:
        return await worker.run(job, *arguments)
    except Refusal:
        return None
    except Exception:
        log.exception("A review failed")
        return None


def _chart(folder: Path, session_id: str, number: int, language: str) -> str:
    with reading(folder) as db:
        match_ids = evening_up_to(db, session_id, number)
    return chart_of(folder, match_ids[-1], language) if match_ids else ""


def chart_of(path: Path, match_id: str, language: str) -> str:
    from hiddenroles.debrief.page import review_part  # Bokeh is slow to import.

    record = _record(path, match_id)
    is_due = has_review(record.header.game, record.match.referee)
    return review_part(record, language) if is_due else ""


def _weigh(folder: Path, match_id: str, seat: int) -> Weighed:
    record = _record(folder, match_id)
    return Weighed(record.header.game.required_review().costliest_move(record, seat))


def _record(path: Path, match_id: str) -> Record:
    with reading(path) as db:
        record = whole_record(db, match_id)
    if not record:
        raise Refusal("not_found", "This match's record is damaged, so it has no debrief.")
    return record

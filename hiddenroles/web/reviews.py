"""The reviews of the rooms' ended matches, worked out in processes that nothing else waits for."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Move
from hiddenroles.kit.record import Record
from hiddenroles.kit.review import Advice, has_review
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.seat import Seat
from hiddenroles.store.reader import ended_in_evening, reading, whole_record
from hiddenroles.web.workers import Worker

log = logging.getLogger(__name__)

T = TypeVar("T")
REMEMBERED = 128
HEAD_START_SECONDS = 1
"""What the ending's screens and the debrief get, before any advice is worked on."""


class Weighed(NamedTuple):
    """What the bots have found in one player's moves."""

    advice: Advice[Move] | None


class Reviews:
    """Each job is started when a page first wants it, and is then remembered."""

    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms, self._drawer, self._adviser = rooms, Worker(), Worker()
        self._tasks: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()
        self._advising = asyncio.Lock()
        self._is_closed = False

    def chart(self, board: Board, language: str) -> "asyncio.Task[str | None]":
        """The review's part of the last match's debrief, or None if it cannot be made."""
        lobby = board.lobby
        if board.running or not lobby.matches:
            raise Refusal("not_found", "The debrief opens when a match has ended.")
        asked = self._rooms.folder, lobby.session_id, lobby.matches, language
        if (last := self._tasks.get(asked)) and last.done() and last.result() is None:
            del self._tasks[asked]
        return self._task(asked, lambda: _run(self._drawer, _chart, *asked))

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

        return self._task((lobby.match_id, number), weigh)

    def forget_results(self) -> None:
        self._tasks.clear()

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        self._is_closed = True
        self._drawer.close()
        self._adviser.close()

    def _task(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
        task = self._tasks[key] = self._tasks.get(key) or asyncio.ensure_future(start())
        self._tasks.move_to_end(key)
        if len(self._tasks) > REMEMBERED:
            self._tasks.popitem(last=False)
        return task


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
        match_ids = ended_in_evening(db, session_id, number)
    return chart_of(folder, match_ids[-1], language) if match_ids else ""


def chart_of(path: Path, match_id: str, language: str) -> str:
    from hiddenroles.charts.debrief import review_part  # Bokeh is slow to import.

    record = _record(path, match_id)
    is_due = has_review(record.header.game, record.match.referee)
    return review_part(record, language) if is_due else ""


def _weigh(folder: Path, match_id: str, seat: int) -> Weighed:
    record = _record(folder, match_id)
    return Weighed(record.header.game.review.costliest_move(record, seat))


def _record(path: Path, match_id: str) -> Record:
    with reading(path) as db:
        record = whole_record(db, match_id)
    if not record:
        raise Refusal("not_found", "This match's record is damaged, so it has no debrief.")
    return record

"""A room's last match in hindsight: its debrief, its review, and each player's advice."""

import asyncio
import logging
from collections.abc import Awaitable
from pathlib import Path
from typing import TypeVar

from hiddenroles.background import jobs
from hiddenroles.background.pool import Lane, Pool
from hiddenroles.background.seasons import Seasons
from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.stepping import has_review
from hiddenroles.rooms.handles import Board
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.rooms.seat import Seat

log = logging.getLogger(__name__)

T = TypeVar("T")


class Debriefs:
    """Starts each part when a page first wants it, and then remembers it."""

    def __init__(self, rooms: RoomRegistry, pool: Pool, seasons: Seasons) -> None:
        self._rooms, self._pool, self._seasons = rooms, pool, seasons

    def page(self, board: Board, language: str, offline: bool = False) -> asyncio.Future[str]:
        """The debrief. Its scores follow the host's corrections, so these are in its key."""
        job = jobs.debrief, *self._last_match(board), language, offline
        key = job, self._seasons.follow_corrections()
        return self._pool.results.remembered(key, lambda: self._pool.run(Lane.PAGE, *job))

    async def review(self, board: Board, language: str) -> str | None:
        """The review's part of the debrief, or None if it cannot be made."""
        job = jobs.rooms_review, *self._last_match(board), language
        part = self._pool.results.remembered(job, lambda: self._pool.run(Lane.REVIEW, *job))
        return await _or_none(asyncio.shield(part))

    def advice(self, seat: Seat) -> asyncio.Future[jobs.Weighed | None] | None:
        """A player's advice on the match that has just ended. Its result is None on a failure."""
        ended, number, lobby = seat.hindsight, seat.seat, seat.lobby
        if not ended or number is None or lobby.is_practice or not has_review(seat.game, ended):
            return None
        job, results = (jobs.weigh, self._rooms.folder, lobby.match_id, number), self._pool.results

        def is_wanted() -> bool:
            """Not after an erasure, or once the room has moved on."""
            is_shown = bool(seat.hindsight) and seat.lobby.match_id == lobby.match_id
            return is_shown and results is self._pool.results

        return results.remembered(
            job, lambda: _or_none(self._pool.run(Lane.ADVICE, *job, is_wanted=is_wanted))
        )

    def _last_match(self, board: Board) -> tuple[Path, str, int]:
        lobby = board.lobby
        if board.running or not lobby.matches:
            raise Refusal("not_found", "The debrief opens when a match has ended.")
        return self._rooms.folder, lobby.session_id, lobby.matches


async def _or_none(result: Awaitable[T]) -> T | None:
    """None in place of an error, so that a review that fails takes no page with it."""
    try:
        return await result
    except Refusal:
        return None
    except Exception:
        log.exception("A review failed")
        return None

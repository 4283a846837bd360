"""A server's one pool of workers, its one queue of jobs, and its one cache of their results."""

import asyncio
import sys
from bisect import insort
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from typing import NamedTuple, TypeVar, cast

from cachetools import LRUCache
from joblib import cpu_count

from hiddenroles.background.worker import Worker

T = TypeVar("T")
MOST_BYTES = 16_000_000
LEAST_BYTES = 4_000
"""What a result counts for, unless it is a longer text."""
IDLE_SECONDS = 120
"""A worker that has had no job for so long leaves, and gives its memory back."""
MOST_SLOW_WORKERS = 4


class Results(LRUCache[Hashable, object]):
    """Results by a key that holds all that they depend on. The least recently used go first."""

    def __init__(self) -> None:
        super().__init__(MOST_BYTES, getsizeof=_size)
        # These cannot be pushed out, or whoever waits for one would start it again without end.
        self._unfinished: dict[Hashable, object] = {}

    def remembered(self, key: Hashable, start: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        """The result for a key, from `start` unless it is known or on its way. No error is kept."""
        if known := self._unfinished.get(key) or self.get(key):
            return cast(asyncio.Future[T], known)

        def keep(result: asyncio.Future[T]) -> None:
            del self._unfinished[key]
            if not result.cancelled() and not result.exception():
                self[key] = result

        self._unfinished[key] = started = asyncio.ensure_future(start())
        started.add_done_callback(keep)
        return started


def _size(kept: object) -> int:
    size = sys.getsizeof(kept.result() if isinstance(kept, asyncio.Future) else kept)
    return min(max(size, LEAST_BYTES), MOST_BYTES // 2)


class Lane(IntEnum):
    """The kinds of job, the most urgent first. Jobs of one kind start in the order of asking."""

    PAGE = auto()
    """A debrief, an uploaded list, a backup: someone has clicked, and waits."""
    SEASON = auto()
    ESTIMATE = auto()
    ERASURE = auto()
    EXPLORER = auto()
    REVIEW = auto()
    ADVICE = auto()
    LAB = auto()


FIRST_WORKERS_LANES = {Lane.PAGE, Lane.SEASON, Lane.ESTIMATE}
"""It takes no others, so a debrief never waits behind advice, the lab or an export."""
SLOW_WORKERS_LANES = (
    # A worker remembers the archive that it has read, so the Explorer keeps to one.
    {Lane.EXPLORER, Lane.ADVICE, Lane.LAB},
    # An erasure holds up edits and backups, so it must not wait for an export.
    {Lane.ERASURE, Lane.REVIEW, Lane.ADVICE, Lane.LAB},
    *[{Lane.REVIEW, Lane.ADVICE, Lane.LAB}] * (MOST_SLOW_WORKERS - 2),
)


class _Job(NamedTuple):
    lane: Lane
    result: asyncio.Future[object]
    work: Callable[[], object]
    is_wanted: Callable[[], bool]


@dataclass
class _Place:
    """A worker's place in the pool."""

    worker: Worker
    lanes: set[Lane]
    serving: asyncio.Task[None] | None = None
    leaving: asyncio.TimerHandle | None = None


class Pool:
    """A worker for the quick jobs, and one for each core for the slow. Use it from one loop.

    While `is_match_on()`, the first worker stays even if idle, ready for the match's end.
    """

    def __init__(self, is_match_on: Callable[[], bool] = lambda: False) -> None:
        slow = SLOW_WORKERS_LANES[: max(2, cpu_count())]
        self._places = [
            _Place(Worker(niceness=5), FIRST_WORKERS_LANES),
            *(_Place(Worker(niceness=15), lanes) for lanes in slow),
        ]
        self._is_match_on, self._is_closed = is_match_on, False
        self._queue: list[_Job] = []
        self.results = Results()

    def run(
        self,
        lane: Lane,
        job: Callable[..., T],
        *arguments: object,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> asyncio.Future[T]:
        """Queue a job that is safe to run twice. If unwanted at its turn, it is cancelled."""
        result = asyncio.get_running_loop().create_future()
        if self._is_closed:
            result.cancel()
        queued = _Job(lane, result, partial(job, *arguments), is_wanted)
        insort(self._queue, queued, key=lambda each: each.lane)
        self._hand_out_jobs()
        return result

    def is_busy_with(self, lane: Lane) -> bool:
        """Whether a new job of this kind would have to wait."""
        return all(place.serving for place in self._places if lane in place.lanes)

    def forget_everything(self) -> None:
        """After an erasure: no result is kept, here or in a worker's memory."""
        self.results = Results()  # Jobs that are under way end in the old one.
        for place in self._places:
            place.worker.stop()

    def close(self) -> None:
        self._is_closed = True
        for job in self._queue:
            job.result.cancel()
        for place in self._places:
            if place.serving:
                place.serving.cancel()
            place.worker.stop()

    def _hand_out_jobs(self) -> None:
        for place in self._places:
            if not place.serving and (job := self._take(place.lanes)):
                if place.leaving:
                    place.leaving.cancel()
                place.serving = asyncio.create_task(self._serve(place, job))

    def _take(self, lanes: set[Lane]) -> _Job | None:
        while job := next((each for each in self._queue if each.lane in lanes), None):
            self._queue.remove(job)
            if not job.result.cancelled() and job.is_wanted():
                return job
            job.result.cancel()
        return None

    async def _serve(self, place: _Place, job: _Job) -> None:
        try:
            value = await place.worker.run(job.work)
            if not job.result.cancelled():
                job.result.set_result(value)
        except Exception as error:
            if not job.result.cancelled():
                job.result.set_exception(error)
        finally:
            job.result.cancel()  # Unless it is done, the pool has closed.
        place.serving = None
        self._leave_later(place)
        self._hand_out_jobs()

    def _leave_later(self, place: _Place) -> None:
        def leave() -> None:
            if place is self._places[0] and self._is_match_on():
                self._leave_later(place)
            else:
                place.worker.stop()

        place.leaving = asyncio.get_running_loop().call_later(IDLE_SECONDS, leave)

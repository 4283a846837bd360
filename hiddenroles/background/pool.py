"""A server's one pool of workers, its one queue of jobs, and its one cache of their results."""

import _thread
import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from bisect import insort
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial
from typing import NamedTuple, TypeVar, cast

import psutil
from cachetools import LRUCache
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from hiddenroles.engine.refusal import Refusal

T = TypeVar("T")
MOST_BYTES = 16_000_000
LEAST_BYTES = 4_000
"""The least that a result counts for in the cache, which holds `MOST_BYTES`."""
IDLE_SECONDS = 120
"""A worker that has had no job for so long leaves, and gives its memory back."""
MOST_SLOW_WORKERS = 4
NICENESS = 5
"""Workers yield to the server, and still get a quarter of a core that another program wants."""
HUNG_SECONDS = 20
"""Longer than any job waits for a lock."""
HUNG_SHARE = 0.005
"""A job that gets less of a processor than this, for that long, has hung."""
UNWINDING_SECONDS = 2
"""How long a job gets to delete its temporary files once the server has gone."""

_working, _orphaned = threading.Lock(), threading.Event()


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


@dataclass
class Worker:
    """Runs one job at a time. Its process starts on first use, and again after a stop or a death.

    It is a process, since a thread would take turns with every room's taps.
    Each has an executor of its own, since a process that dies breaks all the jobs of its executor.
    """

    lanes: set[Lane]
    serving: asyncio.Task[None] | None = None
    leaving: asyncio.TimerHandle | None = None
    _executor: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[[], T]) -> T:
        """Run a job, once more if the process dies or hangs. So it must be safe to run twice."""
        for _attempt in range(2):
            try:
                return await self._try(job)
            except BrokenProcessPool:
                self.stop()
        raise Refusal(
            "internal", "The server's helper process died or hung. Try again, or restart the game."
        )

    def stop(self) -> None:
        """Let the process end after its present job, and with it all that it remembers."""
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(wait=False)

    async def _try(self, job: Callable[[], T]) -> T:
        # loky's own way to start one adds a process of 40 MB, which stays until the server ends.
        self._executor = self._executor or ProcessPoolExecutor(
            1, context=multiprocessing.get_context("spawn"), initializer=_end_with_server
        )
        result: asyncio.Future[T] = asyncio.wrap_future(self._executor.submit(_work, job))
        with suppress(psutil.Error, ValueError):  # It has died, as the result will say.
            (process,) = map(psutil.Process, list(self._executor._processes))
            _lower_priority(process)
            await _kill_if_hung(process, result)
        return await result


def _lower_priority(process: psutil.Process) -> None:
    """From outside, so that even its imports yield the processor to the server."""
    with suppress(psutil.AccessDenied):
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(min(19, os.nice(0) + NICENESS))


async def _kill_if_hung(process: psutil.Process, result: asyncio.Future[T]) -> None:
    """Kill a process that has a job but uses no processor time. A long job is never cut short."""
    while not result.done():
        used = sum(process.cpu_times()[:2])
        await asyncio.wait([result], timeout=HUNG_SECONDS)
        if not result.done() and sum(process.cpu_times()[:2]) - used < HUNG_SHARE * HUNG_SECONDS:
            process.kill()


class _Job(NamedTuple):
    lane: Lane
    result: asyncio.Future[object]
    work: Callable[[], object]
    is_wanted: Callable[[], bool]


class Pool:
    """A worker for the quick jobs, and one for each core for the slow. Use it from one loop.

    While `is_match_on()`, the first worker stays even if idle, ready for the match's end.
    """

    def __init__(self, is_match_on: Callable[[], bool] = lambda: False) -> None:
        slow = SLOW_WORKERS_LANES[: max(2, cpu_count())]
        self._workers = [Worker(lanes) for lanes in (FIRST_WORKERS_LANES, *slow)]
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
        return all(worker.serving for worker in self._workers if lane in worker.lanes)

    def forget_everything(self) -> None:
        """After an erasure: no result is kept, here or in a worker's memory."""
        self.results = Results()  # Jobs that are under way end in the old one.
        for worker in self._workers:
            worker.stop()

    def close(self) -> None:
        self._is_closed = True
        for job in self._queue:
            job.result.cancel()
        for worker in self._workers:
            if worker.serving:
                worker.serving.cancel()
            worker.stop()

    def _hand_out_jobs(self) -> None:
        for worker in self._workers:
            if not worker.serving and (job := self._take(worker.lanes)):
                if worker.leaving:
                    worker.leaving.cancel()
                worker.serving = asyncio.create_task(self._serve(worker, job))

    def _take(self, lanes: set[Lane]) -> _Job | None:
        while job := next((each for each in self._queue if each.lane in lanes), None):
            self._queue.remove(job)
            if not job.result.cancelled() and job.is_wanted():
                return job
            job.result.cancel()
        return None

    async def _serve(self, worker: Worker, job: _Job) -> None:
        try:
            value = await worker.run(job.work)
            if not job.result.cancelled():
                job.result.set_result(value)
        except Exception as error:
            if not job.result.cancelled():
                job.result.set_exception(error)
        finally:
            job.result.cancel()  # Unless it is done, the pool has closed.
        worker.serving = None
        self._leave_later(worker)
        self._hand_out_jobs()

    def _leave_later(self, worker: Worker) -> None:
        def leave() -> None:
            if worker is self._workers[0] and self._is_match_on():
                self._leave_later(worker)
            else:
                worker.stop()

        worker.leaving = asyncio.get_running_loop().call_later(IDLE_SECONDS, leave)


# In the worker's process


def _work(job: Callable[[], T]) -> T:
    with _working:
        try:
            return job()
        finally:
            if _orphaned.is_set():
                os._exit(0)


def _end_with_server() -> None:
    """Ignore the terminal's Ctrl+C, and end when the server does, even if that is killed."""

    def unwind_if_orphaned(*_signal: object) -> None:
        if _orphaned.is_set() and _working.locked():
            raise SystemExit

    def follow_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
        _orphaned.set()
        _thread.interrupt_main()
        _working.acquire(timeout=UNWINDING_SECONDS)
        os._exit(0)

    signal.signal(signal.SIGINT, unwind_if_orphaned)
    threading.Thread(target=follow_server, daemon=True).start()

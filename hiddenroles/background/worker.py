"""One worker process. A thread would not do: it takes turns with every room's taps."""

import _thread
import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from hiddenroles.engine.refusal import Refusal

T = TypeVar("T")
HUNG_SECONDS = 20
"""Longer than any job waits for a lock."""
HUNG_SHARE = 0.005
"""A job that gets less of a processor than this, for that long, has hung."""
UNWINDING_SECONDS = 2
"""How long a job gets to delete its temporary files once the server has gone."""

_working, _orphaned = threading.Lock(), threading.Event()


class Worker:
    """Runs one job at a time. Its process starts on first use, and again after a stop or a death.

    Each has an executor of its own, since a process that dies breaks all the jobs of its executor.
    """

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._executor: ProcessPoolExecutor | None = None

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
            _lower_priority(process, self._niceness)
            await _kill_if_hung(process, result)
        return await result


def _lower_priority(process: psutil.Process, niceness: int) -> None:
    """From outside, so that even its imports yield the processor to the server."""
    with suppress(psutil.AccessDenied):
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(min(19, os.nice(0) + niceness))


async def _kill_if_hung(process: psutil.Process, result: asyncio.Future[T]) -> None:
    """Kill a process that has a job but uses no processor time. A long job is never cut short."""
    while not result.done():
        used = sum(process.cpu_times()[:2])
        await asyncio.wait([result], timeout=HUNG_SECONDS)
        if not result.done() and sum(process.cpu_times()[:2]) - used < HUNG_SHARE * HUNG_SECONDS:
            process.kill()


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

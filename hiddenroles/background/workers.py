"""Slow work runs in other processes: a thread would still take turns with every room's taps."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from hiddenroles.engine.refusal import Refusal

T = TypeVar("T")
REMEMBERED_RESULTS = 16
HUNG_SECONDS = 20
"""Longer than any job waits for a lock."""
IDLE_SHARE = 0.005


class Worker:
    """One process, started on first use, and again if it has died."""

    def __init__(self) -> None:
        # Not loky's reusable executor: a process has only one, and a server has two workers.
        self._pool: ProcessPoolExecutor | None = None
        self._results: dict[Hashable, asyncio.Task[Any]] = {}

    @property
    def idle(self) -> bool:
        return all(task.done() for task in self._results.values())

    async def run(self, job: Callable[..., T], *args: object) -> T:
        """Run a job, once more if the process dies or hangs. So it must be safe to run twice."""
        for _attempt in range(2):
            with suppress(BrokenProcessPool):
                return await self._try(job, *args)
        raise Refusal(
            "internal", "The server's helper process died or hung. Try again, or restart the game."
        )

    async def _try(self, job: Callable[..., T], *args: object) -> T:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, initializer=_serve_quietly, initargs=[os.getpid()]
        )
        watch = asyncio.ensure_future(_kill_if_hung(pool))
        try:
            result: T = await asyncio.wrap_future(pool.submit(job, *args))
        except BrokenProcessPool:
            if self._pool is pool:  # Or another job has replaced it already.
                self._pool = None
            raise
        finally:
            watch.cancel()
        return result

    def remembered(self, job: Callable[..., T], *args: Hashable) -> "asyncio.Task[T]":
        """Start a job whose result depends on its arguments alone, unless it has run lately."""
        key = job, args
        task = self._results.pop(key, None)
        if not task or (task.done() and task.exception()):
            task = asyncio.ensure_future(self.run(job, *args))
            # Only finished ones go, or whoever waits for one would start it again without end.
            finished = [each for each, result in self._results.items() if result.done()]
            for old in finished[:-REMEMBERED_RESULTS]:
                del self._results[old]
        self._results[key] = task
        return task

    def forget_results(self) -> None:
        """For when the stored matches have changed."""
        self._results.clear()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False)


async def _kill_if_hung(pool: ProcessPoolExecutor) -> None:
    """Kill a process that has a job but uses no processor time. A long job is never cut short."""
    await asyncio.sleep(1)  # Most jobs are done by then.
    with suppress(psutil.NoSuchProcess, ValueError):
        (process,) = map(psutil.Process, pool._processes or ())
        while True:
            used = sum(process.cpu_times()[:2])
            await asyncio.sleep(HUNG_SECONDS)
            if sum(process.cpu_times()[:2]) - used < IDLE_SHARE * HUNG_SECONDS:
                process.kill()


def _serve_quietly(server_pid: int) -> None:
    """Yield the processor to the server, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)

    def follow_server() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server_pid).wait()
        os._exit(0)

    threading.Thread(target=follow_server, daemon=True).start()

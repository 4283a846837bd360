"""Slow work runs in other processes: a thread would still take turns with every room's taps."""

import asyncio
import os
import signal
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

T = TypeVar("T")
REMEMBERED_RESULTS = 16


class Worker:
    """One process, started on first use, and again if it has died."""

    def __init__(self) -> None:
        # Not loky's reusable executor: a process has only one, and a server has two workers.
        self._pool: ProcessPoolExecutor | None = None
        self._results: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()

    @property
    def idle(self) -> bool:
        return all(task.done() for task in self._results.values())

    async def run(self, job: Callable[..., T], *args: object) -> T:
        """A job changes nothing, so it can safely run twice."""
        with suppress(BrokenProcessPool):
            return await self._try(job, *args)
        return await self._try(job, *args)

    async def _try(self, job: Callable[..., T], *args: object) -> T:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, initializer=_serve_quietly, initargs=[os.getpid()]
        )
        try:
            result: T = await asyncio.wrap_future(pool.submit(job, *args))
        except BrokenProcessPool:
            if self._pool is pool:  # Or another job has replaced it already.
                self._pool = None
            raise
        return result

    def remembered(self, job: Callable[..., T], *args: Hashable) -> "asyncio.Task[T]":
        """Start a job whose result depends on its arguments alone, unless it has run lately."""
        key = job, args
        task = self._results.pop(key, None)
        if not task or (task.done() and task.exception()):
            task = asyncio.ensure_future(self.run(job, *args))
        self._results[key] = task
        if len(self._results) > REMEMBERED_RESULTS:
            self._results.popitem(last=False)
        return task

    def forget_results(self) -> None:
        """For when the stored matches have changed."""
        self._results.clear()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False)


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

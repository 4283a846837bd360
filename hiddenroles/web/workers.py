"""Slow work runs in other processes: a thread would still take turns with every room's taps."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

T = TypeVar("T")
REMEMBERED_RESULTS = 16


class Worker:
    """One process, started on first use."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._results: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()

    @property
    def idle(self) -> bool:
        return all(task.done() for task in self._results.values())

    async def run(self, job: Callable[..., T], *args: object) -> T:
        if not self._pool:
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, spawn, initializer=_serve_quietly)
        try:
            return await asyncio.wrap_future(self._pool.submit(job, *args))
        except BrokenProcessPool:
            self._pool = None
            raise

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

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


def _serve_quietly() -> None:
    """Yield the processor to the server, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)

    def follow_server() -> None:
        server = multiprocessing.parent_process()
        assert server
        server.join()
        os._exit(0)

    threading.Thread(target=follow_server, daemon=True).start()

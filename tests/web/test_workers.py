"""A worker's jobs all get an answer, even when there are many or the process hangs."""

import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hiddenroles import Refusal
from hiddenroles.background import workers
from hiddenroles.background.workers import Worker


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setattr(workers, "HUNG_SECONDS", 1)
    with closing(Worker()) as worker:
        yield worker


def finish(coroutine):
    """In a thread of its own, since Playwright may hold this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 60)).result()


def test_a_job_that_hangs_twice_is_refused_and_the_next_one_runs(worker):
    async def ask():
        with pytest.raises(Refusal, match="died or hung"):
            await worker.run(time.sleep, 3600)
        return await worker.run(abs, -1)

    assert finish(ask()) == 1


def test_a_long_job_is_not_taken_for_a_hung_one(worker):
    def work():
        end = time.monotonic() + 3
        while time.monotonic() < end:
            pass
        return os.getpid()

    async def ask():
        return await worker.run(os.getpid), await worker.run(work)

    first, second = finish(ask())
    assert first == second


def test_no_unfinished_job_is_forgotten_and_started_again(worker):
    async def ask():
        first = [worker.remembered(abs, number) for number in range(40)]
        assert [worker.remembered(abs, number) for number in range(40)] == first
        return await asyncio.gather(*first)

    assert finish(ask()) == [*range(40)]

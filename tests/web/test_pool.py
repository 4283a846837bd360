"""The pool's order of work, its cache, and what it does when a process hangs, dies or idles."""

import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import psutil
import pytest

from hiddenroles import Refusal
from hiddenroles.background import pool as pool_module
from hiddenroles.background.debriefs import Debriefs
from hiddenroles.background.pool import Lane, Pool
from hiddenroles.background.seasons import Seasons
from tests.support.club import Club
from tools.server import until


def with_pool(test, **options):
    """In a thread of its own, since Playwright may hold this one's event loop."""

    async def run():
        with closing(Pool(**options)) as pool:
            return await asyncio.wait_for(test(pool), 90)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def gate(tmp_path):
    """Jobs that hold their worker until `open` is called."""
    path = tmp_path / "open"

    class Gate:
        open = path.touch

        @staticmethod
        def hold():
            while not path.exists():
                time.sleep(0.001)
            return os.getpid()

    yield Gate
    path.touch()


def test_a_debrief_never_waits_behind_advice_or_the_lab(gate, tmp_path):
    async def ask(pool):
        club = Club(tmp_path / "data")
        with closing(club.rooms):
            table = club.table("Anna", "Bob", "Cyril").won_by("Anna")
            lanes = [Lane.ADVICE, Lane.LAB, Lane.REVIEW, Lane.EXPLORER, Lane.ERASURE] * 5
            held = [pool.run(lane, gate.hold) for lane in lanes]
            debriefs = Debriefs(club.rooms, pool, Seasons(club.rooms, pool))
            advice = debriefs.advice(club.rooms.seat(table.tokens["Bob"]))
            assert "Anna" in await debriefs.page(table.host, "en")
            assert not any(job.done() for job in [advice, *held])
            gate.open()
            assert await advice
            await asyncio.gather(*held)

    with_pool(ask)


def test_advice_is_spread_over_several_processes(gate):
    async def ask(pool):
        jobs = [pool.run(Lane.ADVICE, gate.hold) for _ in range(2)]
        gate.open()
        assert len(set(await asyncio.gather(*jobs))) == 2

    with_pool(ask)


def test_urgent_jobs_go_first_and_an_unwanted_one_is_dropped():
    async def ask(pool):
        order, lanes = [], [Lane.PAGE, Lane.ESTIMATE, Lane.SEASON, Lane.PAGE, Lane.PAGE]
        jobs = [pool.run(lane, abs, number) for number, lane in enumerate(lanes)]
        unwanted = pool.run(Lane.PAGE, abs, 9, is_wanted=lambda: False)
        for job in jobs:
            job.add_done_callback(lambda done: order.append(done.result()))
        await asyncio.gather(*jobs)
        assert order == [0, 3, 4, 2, 1]
        assert unwanted.cancelled()

    with_pool(ask)


def test_a_worker_that_dies_takes_no_other_job_with_it(gate):
    async def ask(pool):
        pid = await pool.run(Lane.EXPLORER, os.getpid)
        held = pool.run(Lane.EXPLORER, gate.hold)
        with pytest.raises(Refusal, match="died or hung"):
            await pool.run(Lane.PAGE, os._exit, 1)
        gate.open()
        assert await held == pid
        assert await pool.run(Lane.PAGE, abs, -1) == 1

    with_pool(ask)


@pytest.mark.slow
def test_a_job_that_hangs_twice_is_refused_and_the_next_one_runs(monkeypatch):
    monkeypatch.setattr(pool_module, "HUNG_SECONDS", 2)

    async def ask(pool):
        hung, after = pool.run(Lane.PAGE, time.sleep, 3600), pool.run(Lane.PAGE, abs, -1)
        with pytest.raises(Refusal, match="died or hung"):
            await hung
        assert await after == 1

    with_pool(ask)


@pytest.mark.slow
def test_a_long_job_is_not_taken_for_a_hung_one(monkeypatch):
    monkeypatch.setattr(pool_module, "HUNG_SECONDS", 2)

    def work():
        end = time.monotonic() + 5
        while time.monotonic() < end:
            pass
        return os.getpid()

    async def ask(pool):
        assert await pool.run(Lane.PAGE, os.getpid) == await pool.run(Lane.PAGE, work)

    with_pool(ask)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It keeps two processes to one core.")
@pytest.mark.parametrize("lane", [Lane.PAGE, Lane.EXPLORER, Lane.ERASURE])
def test_no_worker_starves_beside_a_busy_program(lane):
    def seconds_against(pid):
        """The processor time that the program gets while this job gets half a second."""
        program = psutil.Process(pid)
        for each in program, psutil.Process():
            each.cpu_affinity(program.cpu_affinity()[:1])
        before, end = sum(program.cpu_times()[:2]), time.process_time() + 0.5
        while time.process_time() < end:
            pass
        return sum(program.cpu_times()[:2]) - before

    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as program:
        try:
            assert with_pool(lambda pool: pool.run(lane, seconds_against, program.pid)) < 3
        finally:
            program.kill()


def test_idle_workers_leave_but_the_first_stays_during_a_match(monkeypatch):
    monkeypatch.setattr(pool_module, "IDLE_SECONDS", 0.05)
    matches = ["one"]

    async def ask(pool):
        first, slow = [await pool.run(lane, os.getpid) for lane in (Lane.PAGE, Lane.ADVICE)]
        await asyncio.to_thread(until, partial(has_ended, slow))
        assert await pool.run(Lane.PAGE, os.getpid) == first
        matches.clear()
        await asyncio.to_thread(until, partial(has_ended, first))
        assert await pool.run(Lane.PAGE, abs, -1) == 1

    with_pool(ask, is_match_on=lambda: bool(matches))


def test_forgetting_drops_results_those_under_way_and_the_workers_memory(gate):
    async def ask(pool):
        def remembered(job):
            return pool.results.remembered(job, lambda: pool.run(Lane.PAGE, job))

        pid, under_way = await remembered(os.getpid), remembered(gate.hold)
        await asyncio.sleep(0.1)
        pool.forget_everything()
        gate.open()
        assert await under_way == pid
        assert pid not in (await remembered(os.getpid), await remembered(gate.hold))

    with_pool(ask)


def test_the_cache_is_bounded_but_keeps_every_unfinished_job_and_no_error(monkeypatch):
    monkeypatch.setattr(pool_module, "MOST_BYTES", 10 * pool_module.LEAST_BYTES)

    async def ask(pool):
        def remembered(text):
            return pool.results.remembered(text, lambda: pool.run(Lane.PAGE, int, text))

        first = [remembered(str(number)) for number in range(40)]
        assert [remembered(str(number)) for number in range(40)] == first
        assert await asyncio.gather(*first) == [*range(40)]
        assert remembered("39") is first[39]
        assert remembered("0") is not first[0]
        with pytest.raises(ValueError, match="invalid literal"):
            await (failed := remembered("x"))
        assert remembered("x") is not failed

    with_pool(ask)


SERVER_WITH_AN_EXPORT = """
import asyncio, os, sys, tempfile, time
from hiddenroles.background.debriefs import Debriefs
from hiddenroles.background.pool import Lane, Pool

def export():
    with tempfile.TemporaryDirectory(dir=sys.argv[1]):
        print(os.getpid(), flush=True)
        while True:
            time.sleep(0.01)

async def serve():
    await Pool().run(Lane.EXPLORER, export)

asyncio.run(serve())
"""


def test_a_killed_servers_worker_ends_and_leaves_no_files(tmp_path):
    command = [sys.executable, "-c", SERVER_WITH_AN_EXPORT, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        pid = int(server.stdout.readline())
        assert list(tmp_path.iterdir())
        server.kill()
    until(partial(has_ended, pid))
    assert not list(tmp_path.iterdir())

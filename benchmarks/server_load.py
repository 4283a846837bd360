"""The memory of a server's processes, and how soon its background work is done.

Run it on an idle machine: python -m benchmarks.server_load [PART], with a PART from the last line.
The players are scripts that move at random.
"""

import asyncio
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from random import Random

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.clients import Table, dashboards, p95, rooms_of_twelve, run_parts
from hiddenroles.background.pool import IDLE_SECONDS
from hiddenroles.games.rozvrat.bots.simple import Casual
from tools.evening import TWELVE
from tools.pages import Devices, launch_chromium, tap
from tools.server import HOST_KEY, Room, Server, until

ROUNDS = 30
QUIET_SECONDS = IDLE_SECONDS + 30
chance = Random(1)


def memory(server: Server) -> str:
    first = psutil.Process(server.process.pid)
    sizes = [each.memory_info().rss / 1e6 for each in (first, *first.children(recursive=True))]
    parts = " + ".join(f"{size:.0f}" for size in sizes)
    return f"{sum(sizes):.0f} MB in {len(sizes)} processes ({parts})"


def play_rozvrat(room: Room) -> None:
    """No coups, so that the match is still on after its rounds."""
    for player in room.start().players * ROUNDS:
        player.post(chance.choice(player.options(chance.choices(Casual.MIX, Casual.PERCENTS)[0])))


def has_advice(room: Room) -> bool:
    """Whether all its phones have it. The first look asks for it."""
    pages = [room.server.request("GET", f"/p/{player.token}").text for player in room.players]
    return not any("Bots are weighing" in page for page in pages)


def evening(server: Server) -> None:
    """A club's three matches with their debriefs, and then the host's look at the Explorer."""
    room = server.open_room("rozvrat", TWELVE[:6], group="Club")
    with sync_playwright() as playwright:
        devices = Devices(launch_chromium(playwright))
        host = devices.open("projector", f"{server.url}/enter?room={room.code}&key={HOST_KEY}")
        devices.open("projector", room.link("board_url"))
        for _match in range(3):
            play_rozvrat(room)
            room.send("end_match")
            for query in "", "?part=review", "?download=1":
                assert server.request("GET", f"/debrief/{room.code}{query}").text
            until(lambda: has_advice(room), 300)
        print(f"After the last match: {memory(server)}", flush=True)
        host.wait_for_timeout(1000 * QUIET_SECONDS)
        print(f"{QUIET_SECONDS} s later, screens still open: {memory(server)} (target: 200 MB)")
        host.goto(f"{server.url}/analysis")
        host.get_by_role("button", name="Debrief").first.wait_for(timeout=120_000)
        for tab in "Summaries", "Season", "People", "Downloads":
            host.get_by_text(tab, exact=True).first.click()
            host.wait_for_timeout(2000)
        with host.expect_download(timeout=120_000):
            tap(host, "Download the tables")
        print(f"After the Explorer: {memory(server)}", flush=True)
        devices.close()
    time.sleep(QUIET_SECONDS)
    print(f"{QUIET_SECONDS} s later: {memory(server)}")


def full_house(server: Server) -> None:
    async def play(rooms: list[Room]) -> None:
        tables = [await Table.of_phones(room) for room in rooms]
        await asyncio.gather(*(table.play(36, 1) for table in tables))
        print(f"100 rooms of 12, 5 dashboards: {memory(server)} (target: 280 MB)")
        await asyncio.gather(*(table.close() for table in tables))

    rooms = rooms_of_twelve(server, 100)
    with dashboards(rooms[:5]):
        asyncio.run(play(rooms))


def advice(server: Server) -> None:
    """From the matches' end, so the start of the workers counts too. One room plays on."""
    rooms = [server.open_room("rozvrat", TWELVE[:6]) for _ in range(20)]
    for room in rooms:
        play_rozvrat(room)

    def end_all() -> None:
        start = time.perf_counter()
        for room in rooms:
            room.send("end_match")
        waiting = [room for room in rooms if not has_advice(room)]
        with timed("A debrief meanwhile"):
            assert server.request("GET", f"/debrief/{rooms[-1].code}").status == 200
        for room in waiting:
            while not has_advice(room):
                time.sleep(0.25)
        print(f"The last phone's advice: {time.perf_counter() - start:.1f} s (target: 20 s)")

    async def tap_meanwhile(room: Room) -> None:
        table = await Table.of_phones(room)
        before, during = await table.play(60, 0.1), []
        ending = asyncio.ensure_future(asyncio.to_thread(end_all))
        while not ending.done():
            during += await table.play(12, 0.1)
        await asyncio.gather(ending, table.close())
        print(f"A tap, p95: {p95(before):.1f} ms before, {p95(during):.1f} ms meanwhile")

    asyncio.run(tap_meanwhile(*rooms_of_twelve(server, 1)))
    workers = psutil.Process(server.process.pid).children()
    print("The workers' CPU:", ", ".join(f"{sum(w.cpu_times()[:2]):.1f} s" for w in workers))


def busy_laptop(server: Server) -> None:
    """Other programs use every core, as a video call would. Each wait includes a worker's start."""
    room = server.open_room("rozvrat", TWELVE[:6])
    play_rozvrat(room)
    with sync_playwright() as playwright, ExitStack() as stack:
        devices = stack.enter_context(closing(Devices(launch_chromium(playwright))))
        host = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        for _core in range(psutil.cpu_count()):
            program = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(program.kill)
        room.send("end_match")
        with timed("A debrief"):
            assert server.request("GET", f"/debrief/{room.code}").status == 200
        with timed("The Explorer"):
            host.goto(f"{server.url}/analysis")
            host.get_by_role("button", name="Debrief").first.wait_for(timeout=300_000)
        with timed("Every phone's advice"):
            while not has_advice(room):
                time.sleep(0.25)


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    run_parts(evening, full_house, advice, busy_laptop)

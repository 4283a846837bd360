"""From a match's end to each phone's record, with a school year of matches stored.

Run it on an idle machine: python -m benchmarks.season [MATCHES]
It plays MATCHES (10) in each case, on 5,000 made-up ones in a temporary folder. The clock runs from
the host's command that ends a match until the last phone's socket has the record with that match.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.clients import Table
from benchmarks.school_year import record_school_year
from tools.server import Room, Server

SURE_HIT = {"base_faces": 20, "first_strike": True}
PHONES = 12
PLAYED = re.compile(r'id="record".*?<b>\d+/(\d+)</b>', re.DOTALL)
CASES = {
    "Nothing stored": ({"matches": 0, "groups": 20}, 1),
    "5,000 matches in 20 groups": ({"groups": 20}, 1),
    "5,000 matches in one group": ({"groups": 1}, 1),
    "The same, as 4 of its rooms end at once": ({"groups": 1}, 4),
}


async def record_arrives(phone: ClientConnection, after: int) -> tuple[float, int]:
    """When a record with more than `after` matches comes, and its matches. A newcomer's has 0."""
    while True:
        main = json.loads(await phone.recv()).get("regions", {}).get("main", "")
        played = int(found[1]) if (found := PLAYED.search(main)) else 0
        if 'id="record"' in main and played > after:
            return time.perf_counter(), played


async def all_records(
    phones: Sequence[ClientConnection], played: Sequence[int]
) -> tuple[float, Sequence[int]]:
    arrivals = asyncio.gather(*map(record_arrives, phones, played))
    times, now_played = zip(*await asyncio.wait_for(arrivals, 120), strict=True)
    return max(times), now_played


def prepare_end(rooms: Sequence[Room]) -> None:
    """Start a match in each room, up to the move that will win it."""
    for room in rooms:
        room.get_ready()
    for room in rooms:
        room.start().players[0].play("rozvrat")


def end(rooms: Sequence[Room]) -> None:
    """The last to begin ends first, so that the ratings have to go back."""
    for room in reversed(rooms):
        room.send("carry_on")


async def measure(server: Server, rooms: Sequence[Room], matches: int) -> tuple[float, list[float]]:
    """Seconds to the first records on a fresh server, and to those after each match."""
    async with AsyncExitStack() as stack:
        start, seconds = time.perf_counter(), []
        urls = [f"ws://127.0.0.1:{server.port}/p/{p.token}/live" for r in rooms for p in r.players]
        options = {"proxy": None, "compression": None, "ping_interval": None, "max_queue": None}
        phones = [await stack.enter_async_context(connect(url, **options)) for url in urls]
        arrived, played = await all_records(phones, [-1] * len(phones))
        first = arrived - start
        for _ in range(matches):
            await asyncio.to_thread(prepare_end, rooms)
            records = asyncio.ensure_future(all_records(phones, played))
            await asyncio.sleep(0.2)  # The match's own frames are read meanwhile.
            start = time.perf_counter()
            await asyncio.to_thread(end, rooms)
            arrived, played = await records
            seconds.append(arrived - start)
    return first, seconds


async def bare_seconds(server: Server) -> list[float]:
    table = await Table.open(server, ["/live"] * PHONES)
    seconds = await table.play(100, 0.03)
    await table.close()
    return seconds


def in_words(seconds: Sequence[float]) -> str:
    return f"median {1000 * median(seconds):.1f} ms, at worst {1000 * max(seconds):.1f} ms"


def main(matches: int) -> None:
    with TemporaryDirectory() as scratch:
        bare = Server(Path(scratch, "bare"))
        bare.command = [sys.executable, "-m", "benchmarks.bare_server", str(bare.port), bare.folder]
        with bare:
            seconds = asyncio.run(bare_seconds(bare))
    print(f"Bare Tornado, a commit and a broadcast: {in_words(seconds)}")
    for name, (sizes, tables) in CASES.items():
        with TemporaryDirectory() as scratch:
            group, members = record_school_year(Path(scratch, "data"), **sizes)[0]
            names = [member.name for member in members]
            with Server(Path(scratch, "data")) as server:
                rooms = [
                    server.open_room("rozvrat", names[n : n + PHONES], group.name, **SURE_HIT)
                    for n in range(0, tables * PHONES, PHONES)
                ]
                first, seconds = asyncio.run(measure(server, rooms, matches))
        print(
            f"{name}: {in_words(seconds)}. The first in the lobby, from a cold start: {first:.1f} s"
        )
    print("Target: at most 500 ms from a match's end")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)

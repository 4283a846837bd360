"""Phones and dashboards without a browser, which would take the server's processor."""

import asyncio
import json
import re
import resource
import sys
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from threading import Event

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from tools.evening import TWELVE
from tools.panel_client import big_screen, host_cookie
from tools.server import Room, Server

STAMP = re.compile(rb'"stamp": ?"([^"]*)"')
PULSE = {"type": "pulse"}
chance = Random(1)


def run_parts(*parts: Callable[[Server], Coroutine[None, None, None] | None]) -> None:
    """Run the parts that the command line names, or all. Each gets a new server."""
    most_files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 10_000)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        with TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server:
            if coroutine := by_name[name](server):
                asyncio.run(coroutine)


def p95(seconds: Sequence[float]) -> float:
    """In milliseconds."""
    return 1000 * quantiles(seconds, n=20)[-1]


def rooms_of_twelve(server: Server, count: int, **settings: object) -> list[Room]:
    rooms = [server.open_room("rozvrat", TWELVE, **settings) for _ in range(count)]
    for room in rooms:
        room.get_ready()
    return [room.start() for room in rooms]


class Table:
    """Twelve phones that take turns to snoop, so that every twelfth tap resolves a round."""

    def __init__(self) -> None:
        self._phones: list[ClientConnection] = []
        self._stamps: dict[int, str] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._heard: set[int] = set()
        self._heard_at: dict[ClientConnection, float] = {}
        self._all_heard = asyncio.Event()
        self._finished_at = 0.0
        self._taps = 0

    @classmethod
    async def open(cls, server: Server, paths: Sequence[str], pulses: bool = True) -> "Table":
        table = cls()
        for seat, path in enumerate(paths):
            url = f"ws://127.0.0.1:{server.port}{path}"
            phone = await connect(url, proxy=None, compression=None, ping_interval=None)
            table._phones.append(phone)
            table._tasks.append(asyncio.create_task(table._listen(seat, phone)))
            if pulses:
                table._tasks.append(asyncio.create_task(table._pulse(phone)))
        await table._all_heard.wait()
        return table

    @classmethod
    async def of_phones(cls, room: Room) -> "Table":
        return await cls.open(room.server, [f"/p/{p.token}/live" for p in room.players])

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(phone.close() for phone in self._phones))

    async def tap(self) -> float:
        """Seconds until the last of the twelve has heard."""
        seat, self._taps = self._taps % 12, self._taps + 1
        move = {"type": "snoop", "target": TWELVE[seat - 1], "risky": False}
        message = json.dumps(move | {"stamp": self._stamps[seat]})
        self._heard.clear()
        self._all_heard.clear()
        start = time.perf_counter()
        await self._phones[seat].send(message)
        await asyncio.wait_for(self._all_heard.wait(), 60)
        return self._finished_at - start

    async def play(self, taps: int, every: float) -> list[float]:
        """One tap falls at a random moment in each span of `every` seconds."""
        start, seconds = time.perf_counter(), []
        for number in range(taps):
            await asyncio.sleep(start + (number + chance.random()) * every - time.perf_counter())
            seconds.append(await self.tap())
        return seconds

    async def _listen(self, seat: int, phone: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                message = await phone.recv(decode=False)
                self._heard_at[phone] = time.perf_counter()
                if stamp := STAMP.search(message):
                    self._stamps[seat] = stamp[1].decode()
                    self._heard.add(seat)
                    if len(self._heard) == 12:
                        self._finished_at = time.perf_counter()
                        self._all_heard.set()

    async def _pulse(self, phone: ClientConnection) -> None:
        """As `live.js` does."""
        await asyncio.sleep(chance.random())
        while True:
            await asyncio.sleep(0.5)
            if time.perf_counter() - self._heard_at.get(phone, 0) >= 1.5:
                await phone.send(json.dumps(PULSE))


@contextmanager
def dashboards(rooms: Sequence[Room]) -> Iterator[None]:
    """A host's dashboard for each room, kept open by another process."""
    fork = get_context("fork")
    opened, done = fork.Event(), fork.Event()
    process = fork.Process(target=_watch, args=(rooms, opened, done))
    process.start()
    try:
        if not opened.wait(120):
            raise TimeoutError("The dashboards did not open.")
        yield
    finally:
        done.set()
        process.join()
    if process.exitcode:
        raise RuntimeError("A dashboard dropped out, or was never redrawn.")


def _watch(rooms: Sequence[Room], opened: Event, done: Event) -> None:
    with ExitStack() as stack:
        screens = [
            stack.enter_context(big_screen(r.server, f"/host?room={r.code}", host_cookie(r.server)))
            for r in rooms
        ]
        redrawn = set()
        for pulse in range(10**9):
            for screen in screens:
                screen.post(PULSE)
                if "redrawn" in screen.drain():
                    redrawn.add(screen)
            if pulse == 10:  # By then the server's worker has started up.
                opened.set()
            if done.wait(0.5):
                break
    assert len(redrawn) == len(screens)

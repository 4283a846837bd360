"""How soon a tap reaches a room's twelve phones: alone, late in a match, under load, by bots.

Run it on an idle machine: python -m benchmarks.taps [one_room] [long_match] [many_rooms] [bots]
"""

import asyncio
import gc
import sys
from collections import defaultdict
from itertools import chain, cycle
from statistics import mean, median

import psutil

from benchmarks.clients import Table, dashboards, p95, rooms_of_twelve, run_parts
from hiddenroles.i18n import LANGUAGES
from tools.server import Room, Server

EVERY = 0.03
TURNS, TAPS_A_TURN = 10, 120
BOT_ROOMS = 20


async def one_room(server: Server) -> None:
    bare = Server(server.folder.with_name("bare"))
    bare.command = [sys.executable, "-m", "benchmarks.bare_server", str(bare.port), bare.folder]
    plain, projected, scripted = rooms_of_twelve(server, 3)
    with bare, dashboards([projected]):
        sockets = [f"{player.path}/live" for player in scripted.players]
        tables = {
            "bare Tornado": await Table.open(bare, ["/live"] * 12),
            "phone pages": await Table.of_phones(plain),
            "phone pages and the dashboard": await Table.of_phones(projected),
            "the JSON API": await Table.open(server, sockets, pulses=False),
        }
        seconds: dict[str, list[float]] = {name: [] for name in tables}
        for _ in range(TURNS):  # In turns, so that a busy spell falls on all of them.
            for name, table in tables.items():
                seconds[name] += await table.play(TAPS_A_TURN, EVERY)
        await asyncio.gather(*(table.close() for table in tables.values()))
    for name, times in seconds.items():
        ratio = p95(times) / p95(seconds["bare Tornado"])
        print(
            f"{name}: median {1000 * median(times):.2f} ms, p95 {p95(times):.2f} ms, {ratio:.2f}×"
        )
    print("Target: a p95 of at most 1.3× the bare one for phone pages")


async def long_match(server: Server) -> None:
    rooms, early, late = rooms_of_twelve(server, 10), [], []
    for room in rooms:
        table = await Table.of_phones(room)
        seconds = await table.play(12 * 200, 0)
        early, late = early + seconds[12:24], late + seconds[-12:]
        await table.close()
    print(
        f"A tap in round 2: {1000 * mean(early):.2f} ms, in round 200: {1000 * mean(late):.2f} ms"
    )
    print(f"Ratio: {mean(late) / mean(early):.2f} (target: at most 2)")


async def many_rooms(server: Server) -> None:
    process, rooms = psutil.Process(server.process.pid), rooms_of_twelve(server, 5)
    with dashboards(rooms):
        tables = [await Table.of_phones(rooms[0])]
        alone = p95(await tables[0].play(120, 1))
        print(f"1 room with its dashboard, one tap a second: p95 {alone:.1f} ms")
        for count in range(100, 501, 25):
            rooms += await asyncio.to_thread(rooms_of_twelve, server, count - len(rooms))
            for room in rooms[len(tables) :]:
                tables.append(await Table.of_phones(room))
                await tables[-1].play(len(tables) % 12, 0)  # Or all rounds would end together.
            gc.freeze()
            process.cpu_percent()
            seconds = [*chain(*await asyncio.gather(*(table.play(36, 1) for table in tables)))]
            megabytes = sum(p.memory_info().rss for p in (process, *process.children())) / 1e6
            print(
                f"{count} rooms, 5 dashboards: p95 {p95(seconds):.1f} ms,"
                f" {p95(seconds) / alone:.1f}×, {megabytes:.0f} MB with the workers,"
                f" {process.cpu_percent():.0f}% of a core"
            )
            if p95(seconds) > 100:
                break
        await asyncio.gather(*(table.close() for table in tables))
    print("Target for 100 rooms: at most 3×, at most 280 MB")


async def bots(server: Server) -> None:
    """Taps in one room while bots ask in others, from the server's very first bot on."""
    table = await Table.of_phones(rooms_of_twelve(server, 1)[0])
    await table.play(TAPS_A_TURN, EVERY)  # The server's workers start meanwhile.
    seconds: dict[str, list[float]] = defaultdict(list)
    for label, level in ("people's rooms open", None), ("the first bots' rooms open", "hard"):
        opening = asyncio.create_task(asyncio.to_thread(_rooms_at_the_questions, server, level))
        seconds[label] = await table.play(2 * TAPS_A_TURN, EVERY)
        rooms = await opening
    for _ in range(TURNS):  # In turns, so that a busy spell falls on both.
        for label, paused in ("the bots ask", False), ("the bots are paused", True):
            for room in rooms:
                _send_in_match(room, "pause", paused=paused)
            seconds[label] += await table.play(TAPS_A_TURN, EVERY)
    await table.close()
    for label, times in seconds.items():
        print(
            f"While {label}: median {1000 * median(times):.2f} ms, p95 {p95(times):.2f} ms,"
            f" longest {1000 * max(times):.1f} ms"
        )
    asked = sum(len(room.players[0].view["questions"]) for room in rooms)
    print(f"{asked} questions in {BOT_ROOMS} rooms. Target: the same times with bots as without")


def _rooms_at_the_questions(server: Server, level: str | None) -> list[Room]:
    """Rooms of Zasvěcenec in both languages, each with five people or with one and four bots."""
    rooms = [server.open_room("insider", "A" if level else "ABCDE") for _ in range(BOT_ROOMS)]
    for room, language in zip(rooms, cycle(LANGUAGES)):
        room.send("change_room", language=language)
        if level:
            room.send("fill_with_bots", bot=level)
        room.get_ready()
    for room in rooms:
        _send_in_match(room.start(), "carry_on")
    return rooms


def _send_in_match(room: Room, kind: str, **fields: object) -> None:
    """A room that has gone past the step refuses the command, which does no harm here."""
    room.call({"type": kind, "stamp": room.call().json["options"][0]["stamp"], **fields})


if __name__ == "__main__":
    run_parts(one_room, long_match, many_rooms, bots)

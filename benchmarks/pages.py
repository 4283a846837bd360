"""In Chromium: a phone's cold load, a large debrief, and recovery from an outage.

Run it on an idle machine: python -m benchmarks.pages [cold_load] [debrief] [recovery]
`recovery` takes over ten minutes, since one of its outages does.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from benchmarks.clients import rooms_of_twelve
from tools.evening import LONG_NAMES, NAMES, expect_live, open_screens
from tools.pages import Devices, launch_chromium, tap
from tools.relay import Relay
from tools.server import Player, Server

DRAWN = "window.Bokeh?.documents.length && Bokeh.documents.every((chart) => chart.is_idle)"
CURRENT = """(round) => document.querySelector("#title")?.innerText.includes(round)
    && !document.body.inert && document.querySelector("#offline").hidden"""


def cold_load(server: Server, devices: Devices) -> None:
    for game in "insider", "rozvrat":
        player = server.open_room(game, LONG_NAMES).start().players[0]
        with Relay(server) as relay:
            phone = devices.open("phone", relay.to(player.url), locale="cs-CZ")
            phone.wait_for_timeout(1500)
            print(f"{game}, 12 long names: {relay.downloaded / 1000:.1f} kB (target: at most 25)")


def debrief(server: Server, devices: Devices) -> None:
    chance, drawn, taps = Random(1), [], []
    neighbour = server.open_room("rozvrat", NAMES).start().players[0]
    for room in rooms_of_twelve(server, 3, round_cap=200):
        for turn in range(12 * 200 - 1):
            player = room.players[turn % 12]
            kind = chance.choice(["snoop", "snoop", "steal", "save", "see", "sabotage"])
            player.post(chance.choice(player.options(kind)))
        dashboard = open_screens(devices, room, server.url, ["dashboard"])["dashboard"]
        dashboard.wait_for_timeout(5000)
        with ThreadPoolExecutor(1) as aside:
            slowest = aside.submit(slowest_tap, neighbour, seconds=2)
            start = time.perf_counter()
            room.players[-1].play("save")
            tap(dashboard, "What really happened")
            frame = dashboard.locator("#debrief iframe").element_handle().content_frame()
            frame.wait_for_function(DRAWN, polling=20)
            drawn.append(time.perf_counter() - start)
        taps.append(slowest.result())
        dashboard.close()
    times = ", ".join(f"{seconds:.2f}" for seconds in drawn)
    print(f"From the last tap to the drawn debrief: {times} s, median {median(drawn):.2f} s")
    print(f"Another room's slowest tap meanwhile: {1000 * max(taps):.0f} ms (target: 2 s to draw)")


def slowest_tap(player: Player, seconds: float) -> float:
    end, slowest = time.perf_counter() + seconds, 0.0
    while (start := time.perf_counter()) < end:
        player.play("save")
        slowest = max(slowest, time.perf_counter() - start)
        time.sleep(0.05)
    return slowest


def recovery(server: Server, devices: Devices) -> None:
    """Each page comes back alone, as it would on a device of its own."""
    room = server.open_room("rozvrat", NAMES).start()
    relays = {
        kind: Relay(server).__enter__() for kind in ("phone", "dashboard", "board", "console")
    }
    pages = {k: open_screens(devices, room, relay.url, [k])[k] for k, relay in relays.items()}
    for fault, outage in ("reset", 5), ("swallow", 5), ("swallow", 40), ("swallow", 600):
        for relay in relays.values():
            getattr(relay, fault)()
        room.everyone_plays("save")
        pages["phone"].wait_for_timeout(1000 * outage)
        took = []
        for kind, page in pages.items():
            expect(page.locator("#offline")).to_be_visible()
            start = time.perf_counter()
            relays[kind].restore()
            page.wait_for_function(
                CURRENT, arg=f"Round {room.players[0].view['round']}", polling=50
            )
            expect_live(page)
            took.append(f"{kind} {time.perf_counter() - start:.1f} s")
        print(f"After {outage} s of {fault}: {', '.join(took)} (target: at most 5)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cold_load, debrief, recovery)}
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name in sys.argv[1:] or parts:
            with TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server:
                devices = Devices(browser)
                parts[name](server, devices)
                devices.close()

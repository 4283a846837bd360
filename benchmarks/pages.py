"""In Chromium: how soon each page loads and answers, and recovers from an outage.

Run it on an idle machine: python -m benchmarks.pages [PART...]
The parts are cold_load, join_page, dashboard, explorer, debrief and recovery.
`recovery` takes over ten minutes, since one of its outages does.
`explorer` spends some minutes on simulating its matches.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from benchmarks.clients import rooms_of_twelve
from hiddenroles import simulate
from hiddenroles.club.editor import editing
from hiddenroles.club.names import MAX_MEMBERS
from hiddenroles.words.knowledge import knowledge
from tools.evening import LONG_NAMES, NAMES, expect_live, open_screens
from tools.pages import Devices, launch_chromium, open_tab, tap
from tools.relay import Relay
from tools.server import HOST_KEY, Player, Server, until

LOADS = 10
DRAWN = "window.Bokeh?.documents.length && Bokeh.documents.every((chart) => chart.is_idle)"


def cold_load(server: Server, devices: Devices) -> None:
    players = {
        game: server.open_room(game, LONG_NAMES).start().players[0]
        for game in ("insider", "rozvrat")
    }
    for game, player in (players | {"insider after 40 typed questions": asker(server)}).items():
        with Relay(server) as relay:
            phone = devices.open("phone", relay.to(player.url), locale="cs-CZ")
            phone.wait_for_timeout(1500)
            print(f"{game}, 12 long names: {relay.downloaded / 1000:.1f} kB (target: at most 25)")


def asker(server: Server) -> Player:
    room = server.open_room("insider", LONG_NAMES, questions="typed").start()
    room.everyone_plays("confirm")
    leader = room.with_role("leader")
    askers = cycle(player for player in room.players if player is not leader)
    for text in knowledge("cs").questions[:40]:
        next(askers).play("ask", text)
        leader.play("answer", answer="no")
    return next(askers)


def join_page(server: Server, devices: Devices) -> None:
    """A cold load of a group's join page. For a long list, that of its fullest letter."""
    rng, key = Random(0), {"Authorization": f"Bearer {HOST_KEY}"}
    for size in 30, 600, MAX_MEMBERS:
        group = f"{size} members"
        names = [f"J{''.join(rng.choices('aábcčdeéěfghií', k=39))}" for _ in range(size)]
        with editing(server.folder) as editor:
            editor.add_members(editor.add_group(group).group_id, names)
        code = server.request("POST", "/api/rooms", {"group": group}, key).json["code"]
        with Relay(server) as relay:
            url = relay.to(f"{server.url}/j/{code}?letter=J")
            devices.open("phone", url, locale="cs-CZ").wait_for_timeout(1500)
            kilobytes = relay.downloaded / 1000
            print(f"{size} names of 40 random letters: {kilobytes:.1f} kB (target: at most 25)")


def dashboard(server: Server, devices: Devices) -> None:
    """From the host link in a new browser, until a click on a control has reached the room."""
    room = server.open_room("rozvrat", LONG_NAMES, round_seconds=3600).start()
    seconds = []
    for load in range(LOADS + 1):
        page, paused = devices.open("projector"), load % 2 == 0
        start = time.perf_counter()
        page.goto(room.link("host_url"), wait_until="commit")
        control = page.locator("body:not([inert])").get_by_text(
            "Pause" if paused else "Resume", exact=True
        )
        until(lambda control=control: control.is_visible())
        control.click(force=True)
        until(lambda paused=paused: room.players[0].view["hourglass"]["paused"] == paused)
        seconds.append(time.perf_counter() - start)
        page.context.close()
        time.sleep(1 if load else 5)  # The first load starts the server's worker.
    print(f"The dashboard is usable after {_spread(seconds[1:])}")


def explorer(server: Server, devices: Devices) -> None:
    for game, bots in ("rozvrat", "racer"), ("insider", "random"):
        simulate(game, players=5, matches=5000, bots=bots, seed=1, jobs=-1, data_dir=server.folder)
    page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    start = time.perf_counter()
    page.goto(f"{server.url}/analysis?simulated=with")
    expect(page.locator(".count")).to_have_text("10000 matches", timeout=120_000)
    print(f"The Explorer opens 10,000 matches in {time.perf_counter() - start:.1f} s")
    filters = [
        ("Game", "Rozvrat"),
        ("Game", "All "),
        ("Player", "Random 1 (bot)"),
        ("Player", "All "),
    ]
    for tab, drawn_last in ("Matches", ".count p"), ("Summaries", ".tabulator-table"):
        open_tab(page, tab)
        expect(page.locator("#busy")).to_have_count(0, timeout=120_000)
        seconds = []
        for label, option in filters * 3:
            page.wait_for_timeout(1000)
            expect(page.locator("#busy")).to_have_count(0, timeout=120_000)
            shown = page.locator(drawn_last)
            before, start = shown.all_text_contents(), time.perf_counter()
            page.get_by_label(label, exact=True).select_option(label=option)
            until(
                lambda shown=shown, before=before: (
                    shown.all_text_contents() not in (before, [""], [])
                )
            )
            page.evaluate("new Promise(requestAnimationFrame)")
            seconds.append(time.perf_counter() - start)
        print(f"{tab}: a filter is answered after {_spread(seconds)}")
    print("Target: 0.5 s")


def _spread(seconds: list[float]) -> str:
    return f"{median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f} s"


def debrief(server: Server, devices: Devices) -> None:
    chance, drawn, taps = Random(1), [], []
    neighbour = server.open_room("rozvrat", NAMES).start().players[0]
    for room in rooms_of_twelve(server, 3, round_cap=200):
        for turn in range(12 * 200 - 1):
            player = room.players[turn % 12]
            kind = chance.choice(["snoop", "snoop", "steal", "save", "see", "sabotage"])
            player.post(chance.choice(player.options(kind)))
        projector = open_screens(devices, room, server.url, ["dashboard"])["dashboard"]
        projector.wait_for_timeout(5000)
        with ThreadPoolExecutor(1) as aside:
            slowest = aside.submit(slowest_tap, neighbour, seconds=2)
            start = time.perf_counter()
            room.players[-1].play("save")
            tap(projector, "What really happened")
            frame = projector.locator("#debrief iframe").element_handle().content_frame()
            frame.wait_for_function(DRAWN, polling=20)
            drawn.append(time.perf_counter() - start)
        taps.append(slowest.result())
        projector.close()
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
            current = page.locator("#title").get_by_text(f"Round {room.players[0].view['round']}")
            until(current.count)
            expect_live(page)
            took.append(f"{kind} {time.perf_counter() - start:.1f} s")
        print(f"After {outage} s of {fault}: {', '.join(took)} (target: at most 5)")


if __name__ == "__main__":
    steps = cold_load, join_page, dashboard, explorer, debrief, recovery
    parts = {part.__name__: part for part in steps}
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name in sys.argv[1:] or parts:
            with TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server:
                devices = Devices(browser)
                parts[name](server, devices)
                devices.close()

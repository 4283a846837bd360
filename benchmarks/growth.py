"""What must not grow with use: the server's memory, and its start-up time.

Run it on an idle machine: python -m benchmarks.growth [memory] [startup]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.clients import PULSE
from hiddenroles import simulate
from tools.evening import NAMES
from tools.panel_client import big_screen, host_cookie
from tools.server import Server

ROOMS, REMATCHES, LAPS = 50, 10, 5


def memory(scratch: Path) -> None:
    with Server(scratch / "data") as server:
        process, cookie = psutil.Process(server.process.pid), host_cookie(server)
        rooms = [server.open_room("rozvrat", NAMES, round_cap=3) for _ in range(ROOMS)]
        for lap in range(1, LAPS + 1):
            for _ in range(REMATCHES):
                for room in rooms:
                    room.get_ready()
                for room in rooms:
                    token = room.start().players[0].token
                    server.request("GET", f"/p/{token}")
                    with (
                        server.socket(f"/p/{token}/live", max_queue=None),
                        big_screen(server, f"/host?room={room.code}", cookie) as dashboard,
                    ):
                        dashboard.post(PULSE)
                        for _ in range(3):
                            room.everyone_plays("snoop")
            print(
                f"{lap * REMATCHES * ROOMS:,} matches, and as many loads of a phone and of a"
                f" dashboard: {process.memory_info().rss / 1e6:.0f} MB"
            )


def startup(scratch: Path) -> None:
    simulate("rozvrat", players=5, matches=10_000, bots="racer", jobs=-1, data_dir=scratch / "full")
    best = {"empty": float("inf"), "full": float("inf")}
    for name in [*best] * 5:
        start = time.perf_counter()
        with Server(scratch / name):
            best[name] = min(best[name], time.perf_counter() - start)
    print(f"Empty: {best['empty']:.2f} s. With 10,000 ended matches: {best['full']:.2f} s")
    print(f"Ratio: {best['full'] / best['empty']:.2f} (target: at most 2)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, startup)}
    for name in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch))

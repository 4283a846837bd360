"""Each feature once, as its users call it, on a small and a large data folder.

It shows where people wait longest. The other benchmarks then look at one feature closely.
Run it on an idle machine: python -m benchmarks.features [SMALL LARGE]
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import hiddenroles
from benchmarks.school_year import record_school_year
from tools.panel_client import host_cookie
from tools.server import Server

Features = Iterator[tuple[str, Callable[[], object]]]
GROUP = "4.A"
TABLES = "matches seats insider answers votes actions holdings events"
SUMMARIES = "standings win_rates guess_times accusations match_lengths actions_against_winning"


def in_a_notebook(folder: Path) -> Features:
    """Each call loads the folder anew, so that none gains by an earlier one."""
    load = partial(hiddenroles.load, folder)
    matches = load().matches
    match_id = matches[matches.game == "rozvrat"].match_id.iloc[0]
    yield "load()", load
    for name in TABLES.split():
        yield f"load().{name}", lambda name=name: getattr(load(), name)
    for name in SUMMARIES.split():
        yield f"load().{name}()", lambda name=name: getattr(load(), name)()
    yield "load().filter(player=…).seats", lambda: load().filter(player="Anna (4.A)").seats
    yield "load().match(…).debrief()", lambda: load().match(match_id).debrief()
    yield "load().match(…).win_chances()", lambda: load().match(match_id).win_chances()


def in_a_terminal(folder: Path) -> Features:
    def run(*arguments: str) -> None:
        command = [sys.executable, "-m", "hiddenroles", *arguments, "--data-dir", str(folder)]
        subprocess.run(command, check=True, capture_output=True, cwd=folder.parent)

    yield "hiddenroles people", partial(run, "people")
    for kind in "csv", "parquet":
        yield f"hiddenroles export --format {kind}", partial(run, "export", kind, "--format", kind)
    yield "hiddenroles export --anonymous", partial(run, "export", "anonymous", "--anonymous")
    workbook = "export", "xlsx", "--format", "xlsx", "--group", GROUP
    yield "hiddenroles export --format xlsx --group", partial(run, *workbook)
    yield "hiddenroles forget", partial(run, "forget", "Jakub", "--group", GROUP, "--yes")


def over_http(folder: Path) -> Features:
    server = Server(folder)
    yield "hiddenroles serve", server.start
    try:
        headers = host_cookie(server)

        def fetch(path: str) -> None:
            assert server.request("GET", path, headers=headers).status == 200

        yield "the host's first page", partial(fetch, "/host")
        yield "a group's new room", partial(server.open_room, "rozvrat", group=GROUP)
        room = server.open_room("insider", group=GROUP)
        yield "its join page", partial(fetch, f"/j/{room.code}")
        yield "a member joins", partial(room.join, "Anna")
        yield "their phone's page", lambda: fetch(f"/p/{room.players[0].token}")
        yield "the dashboard's page", partial(fetch, f"/host?room={room.code}")
    finally:
        server.stop()


def measure(matches: int) -> dict[str, float]:
    seconds = {}
    with TemporaryDirectory() as scratch:
        folder, groups = Path(scratch, "data"), max(2, matches // 200)
        record_school_year(folder, matches, people=25 * groups, groups=groups, seed=matches)
        for interface in in_a_notebook, over_http, in_a_terminal:
            for name, feature in interface(folder):
                start = time.perf_counter()
                feature()
                seconds[name] = time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [40, 4000]
    table = pd.DataFrame({f"{size:,} matches": measure(size) for size in sizes})
    print("Seconds, the longest wait first:")
    print(table.sort_values(table.columns[-1], ascending=False).round(2).to_string())

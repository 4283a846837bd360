"""From opening recorded matches to the `actions` frame, against a bare `json.loads`.

Run it on an idle machine: python -m benchmarks.loading [MATCHES]
It records MATCHES (1,000) and ten times as many in a temporary folder, which takes minutes and
about a gigabyte of disk. Times are CPU seconds, the best of three. Memory needs Linux or macOS.
"""

import json
import resource
import sqlite3
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from hiddenroles.simulation.run import simulate
from hiddenroles.store.folder import DATABASE

REPEATS = 3


def record(folder: Path, matches: int) -> None:
    settings = {"round_cap": 60}
    simulate("rozvrat", players=5, matches=matches, settings=settings, seed=1, data_dir=folder)


def bare_seconds(folder: Path, where: str) -> float:
    """Parsing alone: the texts are fetched before the clock starts, and no result is kept."""
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        texts = [text for (text,) in db.execute(f"SELECT data FROM events WHERE {where}")]
    start = time.process_time()
    for text in texts:
        json.loads(text)
    return time.process_time() - start


def load_actions(folder: Path) -> tuple[float, int, float]:
    """Seconds, rows and the process's peak megabytes. Importing pandas is not timed."""
    from hiddenroles.archive import load

    start = time.process_time()
    rows = len(load(folder).actions)
    return time.process_time() - start, rows, peak_megabytes()


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def alone(function, *arguments):
    """In a fresh process, so that one measurement's memory and caches do not touch the next."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main(matches: int) -> None:
    with TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        alone(record, small, matches)
        alone(record, large, 10 * matches)
        measurements = [
            (bare_seconds, small, "TRUE"),
            (bare_seconds, small, "type = 'round_resolved'"),
            (load_actions, small),
        ]
        # In turns, so that a busy spell of the machine does not fall on one of them alone.
        turns = [[alone(*measurement) for measurement in measurements] for _ in range(REPEATS)]
        # Ten small loads against one large: a short run dodges a busy spell, and a long one cannot.
        growth = [
            (mean(alone(load_actions, small)[0] for _ in range(10)), alone(load_actions, large))
            for _ in range(REPEATS)
        ]
    bare, needed, (seconds, rows, megabytes) = map(min, zip(*turns, strict=True))
    typical, ten_times = map(min, zip(*growth, strict=True))

    print(f"{matches:,} matches, {rows:,} rows of actions: {seconds:.2f} s")
    print(f"  json.loads of their events: {bare:.2f} s")
    print(f"  ratio: {seconds / bare:.2f} (target: at most 3)")
    print(f"  ratio to json.loads of the resolutions alone: {seconds / needed:.2f}")
    print(f"  peak memory: {megabytes:.0f} MB (target: under 1,000)")
    longer, rows, megabytes = ten_times
    print(f"{10 * matches:,} matches, {rows:,} rows of actions: {longer:.2f} s")
    print(f"  times as long: {longer / typical:.1f}, against {typical:.2f} s (target: at most 12)")
    print(f"  peak memory: {megabytes:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)

"""The time and memory of a CSV export, and the other formats against it.

Run it on an idle machine: python -m benchmarks.exporting [MATCHES]
It records a school year of MATCHES (5,000) in a temporary folder. The other formats are timed
on a tenth as many. An export uses one process. Memory needs Linux or macOS.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.loading import REPEATS, alone, peak_megabytes
from benchmarks.school_year import record_school_year

EXPORTS = {
    "csv": {},
    "xlsx": {"format": "xlsx"},
    "parquet": {"format": "parquet"},
    "anonymous csv": {"anonymous": True},
}


def export(folder: Path, options: dict[str, object]) -> tuple[float, float]:
    """Seconds from `load` to the last file, and the process's peak megabytes."""
    from hiddenroles.archive import load

    with TemporaryDirectory() as out:
        start = time.perf_counter()
        load(folder).export(out, **options)
        return time.perf_counter() - start, peak_megabytes()


def main(matches: int) -> None:
    with TemporaryDirectory() as scratch:
        large, small = Path(scratch, "large"), Path(scratch, "small")
        alone(record_school_year, large, matches)
        alone(record_school_year, small, matches // 10)
        seconds, megabytes = min(alone(export, large, {}) for _ in range(REPEATS))
        print(f"CSV of {matches:,} matches: {seconds:.1f} s and {megabytes:.0f} MB")
        print("  (target for 5,000: at most 10 s and 300 MB)")
        # In turns, so that a busy spell of the machine does not fall on one of them alone.
        turns = [[alone(export, small, each) for each in EXPORTS.values()] for _ in range(REPEATS)]
    best = dict(zip(EXPORTS, map(min, zip(*turns, strict=True)), strict=True))
    print(f"{matches // 10:,} matches (target for xlsx: at most 8 times as long as csv)")
    for name, (seconds, megabytes) in best.items():
        print(
            f"  {name}: {seconds:.2f} s, {seconds / best['csv'][0]:.1f} times, {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)

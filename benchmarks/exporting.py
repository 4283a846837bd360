"""An export in each format, against one in CSV.

Run it on an idle machine: python -m benchmarks.exporting [MATCHES]
It records MATCHES (200) in a temporary folder. Times are CPU seconds, the best of three.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.loading import REPEATS, record
from hiddenroles import load

EXPORTS = {
    "csv": {},
    "xlsx": {"format": "xlsx"},
    "parquet": {"format": "parquet"},
    "anonymous csv": {"anonymous": True},
}


def seconds(folder: Path, options: dict[str, object]) -> float:
    start = time.process_time()
    load(folder / "data").export(folder / "out", **options)
    return time.process_time() - start


def main(matches: int) -> None:
    with TemporaryDirectory() as scratch:
        record(Path(scratch, "data"), matches)
        # In turns, so that a busy spell of the machine does not fall on one of them alone.
        turns = [
            [seconds(Path(scratch), each) for each in EXPORTS.values()] for _ in range(REPEATS)
        ]
    best = dict(zip(EXPORTS, map(min, zip(*turns, strict=True)), strict=True))
    print(f"{matches:,} matches (target for xlsx: at most 6 times as long as csv)")
    for name, taken in best.items():
        print(f"  {name}: {taken:.2f} s, {taken / best['csv']:.2f} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)

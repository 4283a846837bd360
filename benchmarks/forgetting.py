"""`hiddenroles forget` on a school year with a week of backups, against a bare VACUUM of them.

Run it on an idle machine: python -m benchmarks.forgetting [MATCHES]
It needs about 1.3 GB in a temporary folder. Each time is that of the whole command, with Python's
start. CPU times need Linux or macOS.
"""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.school_year import record_school_year
from hiddenroles.store.backups import KEPT_DAYS, back_up_day


def seconds(job: Callable[[], object]) -> str:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    job()
    return f"{time.perf_counter() - wall:5.1f} s ({sum(os.times()[:4]) - cpu:4.1f} s of CPU)"


def vacuum_all(folder: Path) -> None:
    """The least that an erasure must do, since a changed row lies on in its file."""
    for path in folder.rglob("*.sqlite3"):
        with closing(sqlite3.connect(path)) as db:
            db.execute("VACUUM")


def forget(folder: Path, expected: str, *flags: str) -> None:
    command = [sys.executable, "-m", "hiddenroles", "forget", *flags, "--data-dir", str(folder)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if expected not in done.stdout + done.stderr:
        raise RuntimeError(done.stdout + done.stderr)


def main(matches: int) -> None:
    print("Targets: 2 s to the preview, and 15 s in all.")
    for groups in 20, 1:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            group, members = record_school_year(folder, matches, groups=groups)[0]
            for day in range(KEPT_DAYS):
                back_up_day(folder, date(2030, 1, 1 + day))
            size = sum(path.stat().st_size for path in folder.rglob("*.sqlite3")) / 1e6
            print(f"{matches:,} matches, groups: {groups}, with {KEPT_DAYS} backups {size:,.0f} MB")
            print(f"  a bare VACUUM of each file {seconds(partial(vacuum_all, folder))}")
            for what, flag in ("a person", members[0].name), ("a group", "--everyone"):
                flags = flag, "--group", group.name
                preview = seconds(partial(forget, folder, "no terminal", *flags))
                whole = seconds(partial(forget, folder, "rased.", *flags, "--yes"))
                print(f"  {what:8}  to the preview   {preview}, in all {whole}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)

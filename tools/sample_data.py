"""Makes `data/sample` anew: python -m tools.sample_data"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenroles import simulate
from hiddenroles.store.folder import DATABASE
from tools.simulated_club import SimulatedClub

SAMPLE = Path(__file__).parents[1] / "data" / "sample"
RUNS = [  # The game, players, matches, bots and settings.
    ("insider", 5, 24, ["normal", "easy", "normal", "hard", "normal"], {}),
    ("insider", 7, 10, ["normal"], {"traitor": True, "false_trail": True}),
    ("insider", 4, 6, ["random"], {}),  # For the tables of a match that is played aloud.
    ("rozvrat", 4, 18, ["casual", "racer"], {}),
    ("rozvrat", 5, 10, ["casual"], {"leaks_from": 5}),
]


def record_matches(folder):
    for seed, (game, players, matches, bots, settings) in enumerate(RUNS, 1):
        run = {"players": players, "matches": matches, "bots": bots, "settings": settings}
        simulate(game, **run, seed=seed, data_dir=folder, progress=False)


def record_club(folder):
    return SimulatedClub(seed=1, members=10, asks=True).record(folder, evenings=16)


def renew(folder):
    """Replace the two databases, and nothing else in the folder."""
    for record, home in (record_matches, folder), (record_club, folder / "club"):
        with TemporaryDirectory() as scratch:
            record(fresh := Path(scratch))
            with closing(sqlite3.connect(fresh / DATABASE)) as db:
                db.execute("VACUUM")
            home.mkdir(parents=True, exist_ok=True)
            for ending in "-wal", "-shm":
                (home / (DATABASE + ending)).unlink(missing_ok=True)
            shutil.copyfile(fresh / DATABASE, home / DATABASE)


if __name__ == "__main__":
    renew(SAMPLE)

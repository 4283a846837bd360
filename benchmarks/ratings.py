"""Whether `standings` finds the true order, predicts better than win rates, and is quick.

Run it on an idle machine: python -m benchmarks.ratings [CLUBS]
It simulates CLUBS (40) of each kind, and then 10,000 matches. Times are CPU seconds.
"""

import sys
import time
from tempfile import TemporaryDirectory

import pandas as pd
from joblib import Parallel, delayed

import hiddenroles
from hiddenroles.intervals import Z
from tools.rating_checks import log_losses, try_club
from tools.simulated_club import SimulatedClub

MATCHES = 10_000


def quality(clubs: int) -> None:
    rows = []
    for by_level in False, True:
        tried = Parallel(-1)(delayed(try_club)(seed, by_level) for seed in range(100, 100 + clubs))
        for game in tried[0]:
            orders, sides = zip(*(club[game] for club in tried), strict=True)
            losses = log_losses(pd.concat(sides))
            by_club = losses.groupby(losses.index.str.split("-").str[0]).mean()
            gain = by_club.win_rate - by_club.rating
            rows.append(
                {"tables": "by level" if by_level else "mixed", "game": game or "both"}
                | dict(pd.DataFrame(orders).mean().add_prefix("order: "))
                | dict(by_club.mean().add_prefix("loss: "))
                | {"gain": gain.mean(), "±": Z * gain.sem()}
            )
    print(pd.DataFrame(rows).round(3).to_string(index=False))


def speed() -> None:
    def seconds(work) -> float:
        start = time.process_time()
        work(hiddenroles.load(folder))
        return time.process_time() - start

    with TemporaryDirectory() as folder:
        SimulatedClub(0).record(folder, evenings=MATCHES // 11)
        works = {
            "load and seats": lambda archive: archive.seats,
            "load, seats and matches": lambda archive: (archive.seats, archive.matches),
            "load and standings": lambda archive: archive.standings(include_simulated=True),
        }
        best = pd.DataFrame({name: seconds(work) for name, work in works.items()} for _ in range(3))
        print(f"{len(hiddenroles.load(folder)):,} matches\n{best.min().round(2).to_string()}")
        ratio = best["load and standings"].min() / best["load and seats"].min()
        print(f"Standings against loading the seats: {ratio:.2f} (target: at most 2)")


if __name__ == "__main__":
    quality(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
    speed()

"""What a move of the champion costs, against one of the strategist.

Run it on an idle machine: python -m benchmarks.champion
"""

import time
from copy import copy
from random import Random

from hiddenroles import simulate
from hiddenroles.games import GAMES

MATCHES, REPEATS = 40, 15


def recorded_views(bot):
    """What each seat saw in each round of some matches among five such bots."""
    seats = []

    class Watched(bot):
        def __init__(self):
            super().__init__()
            seats.append(views := [])
            self.views = views

        def choose(self, view, options, rng):
            # A bot reads only the past of `plays` and `learned`, so those need no copy.
            self.views.append(seen := copy(view))
            seen.eliminated = dict(view.eliminated)
            return super().choose(view, options, rng)

    simulate("rozvrat", players=5, matches=MATCHES, bots=Watched, seed=1)
    return seats


def microseconds_a_move(bot, seats):
    rng, start = Random(1), time.process_time()
    for views in seats:
        choose = bot().choose
        for view in views:
            choose(view, (), rng)
    return (time.process_time() - start) / sum(map(len, seats)) * 1e6


if __name__ == "__main__":
    bots = [GAMES["rozvrat"].bots.named(name) for name in ("champion", "strategist")]
    tables = [(bot, recorded_views(bot)) for bot in bots]
    runs = [[microseconds_a_move(*table) for table in tables] for _ in range(REPEATS)]
    champion, strategist = map(min, zip(*runs, strict=True))
    print(f"CPU time a move, best of {REPEATS}: champion {champion:.2f} µs,", end=" ")
    print(f"strategist {strategist:.2f} µs")
    print(f"Ratio: {champion / strategist:.1f} (target: at most 3)")

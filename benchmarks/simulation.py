"""How fast `simulate` is, how it scales to two jobs, and how much memory it takes.

Run it on an idle machine: python benchmarks/simulation.py [speed] [jobs] [memory] [startup]
"""

import subprocess
import sys
import time
from collections.abc import Callable
from random import Random

from hiddenroles.simulation import Simulation, simulate

PLAYERS = 5
ATTACK_AT = (7, 11, 13, 14)
MEASURE_MEMORY = """
import resource, sys
from hiddenroles.simulation import simulate
run = simulate("rozvrat", players=5, bots="racer", matches=int(sys.argv[1]), seed=1)
scale = 2**20 if sys.platform == "darwin" else 2**10
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / scale)
run.report(), run.matches, run.seats
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / scale)
"""


def bare_rounds(matches: int) -> int:
    """Five racers on plain lists, with no events, views or checks."""
    rng = Random(1)
    rounds = 0
    for _ in range(matches):
        alive = list(range(PLAYERS))
        target = [-1] * PLAYERS
        held, own_failures, disadvantage = [0] * PLAYERS, [0] * PLAYERS, [0] * PLAYERS
        while len(alive) > 1:
            rounds += 1
            attacks = []
            for seat in alive:
                if target[seat] not in alive:
                    target[seat] = rng.choice([other for other in alive if other != seat])
                    held[seat] = own_failures[seat] = 0
                if held[seat] < ATTACK_AT[own_failures[seat]]:
                    held[seat] += 1
                else:
                    attacks.append((seat, min(4, 1 + disadvantage[target[seat]])))
            for seat, dice in attacks:
                if min([rng.randrange(20) + 1 for _ in range(dice)]) < 20 - held[seat]:
                    disadvantage[target[seat]] += 1
                    own_failures[seat] = min(3, own_failures[seat] + 1)
                elif target[seat] in alive:
                    alive.remove(target[seat])
    return rounds


def racers(matches: int, jobs: int = 1) -> Simulation:
    return simulate("rozvrat", players=PLAYERS, bots="racer", matches=matches, seed=1, jobs=jobs)


def timed(clock: Callable[[], float], work: Callable[..., object], *args: int) -> float:
    start = clock()
    work(*args)
    return clock() - start


def speed() -> None:
    few, many = 500, 5000
    bare_total, real_total = bare_rounds(many), racers(few).matches["rounds"].sum()
    cpu = time.process_time
    pairs = [(timed(cpu, bare_rounds, many), timed(cpu, racers, few)) for _ in range(9)]
    bare = min(seconds for seconds, _ in pairs) / bare_total
    real = min(seconds for _, seconds in pairs) / real_total
    print(f"Bare loop: {bare * 1e6:.1f} µs a round, {bare_total / many:.1f} rounds a match")
    print(f"simulate:  {real * 1e6:.1f} µs a round, {real_total / few:.1f} rounds a match")
    print(f"Ratio: {real / bare:.1f} (target: at most 15; CPU time, best of {len(pairs)})")


def jobs() -> None:
    matches = 20_000
    one, two = (timed(time.perf_counter, racers, matches, count) for count in (1, 2))
    print(f"{matches:,} matches: {one:.1f} s with one job, {two:.1f} s with two, start-up included")
    print(f"Speed-up: {one / two:.2f} (target: at least 1.6)")


def memory() -> None:
    for matches in 10_000, 100_000:
        played, framed = map(float, python(MEASURE_MEMORY, str(matches)).split())
        print(f"{matches:,} matches: a peak of {played:.0f} MB, {framed:.0f} MB with the frames")
    print("Target: under 300 MB, and flat apart from the result rows")


def startup() -> None:
    code = "import sys, hiddenroles.simulation; print({'panel', 'pandas'} & set(sys.modules))"
    seconds = timed(time.perf_counter, lambda: python(code))
    heavy = python(code).strip().replace("set()", "none")
    print(f"Import: {seconds:.2f} s; heavy libraries loaded: {heavy} (target: no Panel)")


def python(code: str, *args: str) -> str:
    return subprocess.check_output([sys.executable, "-c", code, *args], text=True)


if __name__ == "__main__":
    # Memory comes first: a child's peak starts at its parent's size.
    parts = {part.__name__: part for part in (memory, speed, jobs, startup)}
    for name in sys.argv[1:] or parts:
        parts[name]()

"""How fast `simulate` is, how it scales to two jobs, and how much memory it takes.

Run it on an idle machine: python -m benchmarks.simulation [speed] [jobs] [memory] [startup]
"""

import subprocess
import sys
import time
from collections.abc import Callable
from random import Random

from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots import ROUND_CAP
from hiddenroles.simulation.bot_match import make_plan
from hiddenroles.simulation.results import Simulation
from hiddenroles.simulation.run import simulate

PLAYERS = 5
ATTACK_AT = (7, 11, 13, 14)
MEASURE_MEMORY = """
import resource, sys
from hiddenroles import simulate
run = simulate("rozvrat", players=5, bots="racer", matches=int(sys.argv[1]), seed=1)
scale = 2**20 if sys.platform == "darwin" else 2**10
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / scale)
run.report(), run.matches, run.seats
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / scale)
"""


def generators(matches: int) -> list[list[Random]]:
    """The very ones that `simulate` uses, so that the bare loop plays the same matches."""
    return list(
        map(make_plan(GAMES["rozvrat"], PLAYERS, "racer", {}, seed=1).generators, range(matches))
    )


def bare_loop(chance: list[list[Random]]) -> list[int]:
    """Five racers on plain lists, with no events, views or checks. Gives each match's rounds."""
    lengths = []
    for rng, *minds in chance:
        rng.random()  # `simulate` draws the pace of its made-up clock first.
        rounds = 0
        alive = list(range(PLAYERS))
        target = [-1] * PLAYERS
        held, own_failures, disadvantage = [0] * PLAYERS, [0] * PLAYERS, [0] * PLAYERS
        while len(alive) > 1 and rounds < ROUND_CAP:
            rounds += 1
            attacks = []
            for seat in alive:
                if target[seat] not in alive:
                    target[seat] = minds[seat].choice([other for other in alive if other != seat])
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
        lengths.append(rounds)
    return lengths


def racers(matches: int, jobs: int = 1) -> Simulation:
    return simulate("rozvrat", players=PLAYERS, bots="racer", matches=matches, seed=1, jobs=jobs)


def timed(clock: Callable[[], float], work: Callable[..., object], *args: object) -> float:
    start = clock()
    work(*args)
    return clock() - start


def speed() -> None:
    matches, repeats, cpu = 300, 15, time.process_time
    lengths = bare_loop(generators(matches))
    if lengths != list(racers(matches).matches["rounds"]):
        sys.exit("The bare loop and simulate played different matches.")
    runs = [
        (
            timed(cpu, generators, matches),
            timed(cpu, bare_loop, generators(matches)),
            timed(cpu, racers, matches),
        )
        for _ in range(repeats)
    ]
    seeding, loop, real = (min(times) / sum(lengths) * 1e6 for times in zip(*runs, strict=True))
    print(f"The same {matches} matches, in CPU time a round, best of {repeats}:")
    print(f"  bare loop {seeding + loop:.1f} µs, of which {seeding:.1f} µs seed the generators")
    print(f"  simulate {real:.1f} µs")
    print(f"Ratio: {real / (seeding + loop):.1f} (target: at most 15)")
    unseeded = (real - seeding) / loop
    print(f"Ratio with the seeding left out of both: {unseeded:.1f} (target: at most 10)")


def jobs() -> None:
    matches = 100_000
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

"""Whether the review's chances and advice hold on fresh simulated matches, and what it costs.

python -m benchmarks.review [calibration] [advice] [speed] [served]
Run the last two on an idle machine.
"""

import sys
import time
from itertools import count, islice
from math import sqrt
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from hiddenroles.debrief.review.chances import chances_to_draw, win_chances
from hiddenroles.engine.messages import EVERYONE, HOST, Abandoned, Ended
from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.rules.messages import RoundBegan
from hiddenroles.intervals import Z
from hiddenroles.kit.record import Entry, Record
from hiddenroles.kit.stepping import position_after
from hiddenroles.simulation.bot_match import BotMatch, make_plan
from tools.evening import TWELVE
from tools.server import Server, until

GAME = GAMES["rozvrat"]
# Ghosts change no play, but the settings seed the matches behind the manual's figures.
BOOK, PARTY = {}, {**GAME.presets["party"].settings, "ghosts": True}
MIXED = "casual,racer,defender,strategist,champion"
SEED = 2030
"""Nothing was tuned on these matches."""
BANDS = (0, 0.05, 0.15, 0.25, 0.4, 0.6, 0.8, 1)


def matches(settings, bots="casual", players=5, seed=SEED):
    plan = make_plan(GAME, players, bots, settings, seed)
    for index in count():
        match = plan.bot_match(index, record=True)
        match.play()
        yield Record(plan.header(index), match.entries)


def forecasts(records, playouts=200):
    """A row for each living player after each round but the last, which is no forecast."""
    rows = []
    for number, record in enumerate(records):
        state = record.match.referee
        chances = win_chances(record, playouts, "casual", seed=number)
        for after, by_seat in enumerate(chances.by_round[:-1]):
            living = [s for s in range(len(by_seat)) if state.eliminated.get(s, np.inf) > after]
            rows += (
                (number, by_seat[seat], 1 / len(living), float(seat in state.outcome.winners))
                for seat in living
            )
    return pd.DataFrame(rows, columns=["match", "chance", "even", "won"])


def clustered(values, match):
    """The mean, and half of its 95% interval. The rows of one match are not independent."""
    sums = (values - values.mean()).groupby(match).sum()
    error = sqrt((sums**2).sum() * len(sums) / max(1, len(sums) - 1)) / len(values)
    return values.mean(), Z * error


def brier_gain(rows):
    return clustered((rows.even - rows.won) ** 2 - (rows.chance - rows.won) ** 2, rows.match)


def bands(rows):
    """For each band of the chance: its mean, the share that won, and the gap's half interval."""
    return pd.DataFrame(
        [
            (band, part.match.nunique(), part.chance.mean(), part.won.mean(), half)
            for band, part in rows.groupby(pd.cut(rows.chance, BANDS, include_lowest=True))
            for _gap, half in [clustered(part.won - part.chance, part.match)]
        ],
        columns=["band", "matches", "said", "won", "half"],
    )


def calibration():
    for label, settings, bots, size, playouts in (
        ("By the book", BOOK, "casual", 300, 200),
        ("Party", PARTY, "casual", 1000, 200),
        ("Party", PARTY, "casual", 1000, 1000),
        ("By the book", BOOK, "racer", 100, 200),
        ("By the book", BOOK, MIXED, 100, 200),
        ("Party", PARTY, "champion", 300, 200),
        ("Party", PARTY, MIXED, 300, 200),
    ):
        rows = forecasts(islice(matches(settings, bots), size), playouts)
        scores = [((rows[column] - rows.won) ** 2).mean() for column in ("chance", "even")]
        print(f"\n{label}, {size} simulated matches of {bots}, {playouts} playouts")
        print("Brier {:.4f}, even chances {:.4f}:".format(*scores), end=" ")
        print("better by {:.4f} ± {:.4f}".format(*brier_gain(rows)))
        print(bands(rows).round(3).to_string(index=False), flush=True)


def true_chance(record, seat, number, move, playouts):
    """With that move from the true position, which the advice never saw, by the real rules."""

    class Opening(Casual):
        def choose(self, view, options, rng):
            return move if view.round == number else super().choose(view, options, rng)

    position = position_after(record, number - 1)
    lineup = [Opening if each == seat else Casual for each in range(len(position.seats))]
    generators = make_plan(GAME, len(lineup), "casual", {}, SEED).generators(number)
    results = (
        BotMatch(record.header, lineup, generators, position=position.copy()).play()
        for _ in range(playouts)
    )
    return sum(seat in result.winners for result in results) / playouts


def advice():
    for label, settings, size in ("By the book", BOOK, 30), ("Party", PARTY, 40):
        rows = []
        for number, record in enumerate(islice(matches(settings), size)):
            for seat in range(5):
                if found := GAME.review.costliest_move(record, seat):
                    played, better = (
                        true_chance(record, seat, found.round, move, 150)
                        for move in (found.played, found.better)
                    )
                    rows.append((number, found.better_chance - found.chance, better - played))
        rows = pd.DataFrame(rows, columns=["match", "said", "true"])
        print(f"{label}: advice for {len(rows)} of {5 * size} seats in simulated matches.", end=" ")
        print(f"Gain said {rows.said.mean():.3f}, true", end=" ")
        print("{:.3f} ± {:.3f}".format(*clustered(rows.true, rows.match)), flush=True)


def speed():
    def lasting(rounds, settings, players=5, bots="casual"):
        """The first simulated match that lasts so long, cut there as if the host had ended it."""
        for record in matches(settings, bots, players):
            if record.match.referee.rounds_played() > rounds:
                return ended_after(record, rounds)
        raise AssertionError

    for label, record in (
        ("5 players, 30 rounds", lasting(30, {"round_cap": None})),
        ("6 players, 30 rounds", lasting(30, {"round_cap": None}, 6)),
        ("12 players, 120 rounds", lasting(120, {"round_cap": None}, 12)),
        ("12 players, 2,000 rounds", lasting(2000, {"round_cap": 2001}, 12, Idle)),
    ):
        seats = range(len(record.header.players))
        jobs = {
            "the chart": lambda r=record: chances_to_draw(r),
            "every seat's advice": lambda r=record, s=seats: [
                GAME.review.costliest_move(r, seat) for seat in s
            ],
        }
        if len(seats) == 5:
            jobs["win_chances()"] = lambda r=record: win_chances(r, 200, "casual", 0)
            jobs["with champions"] = lambda r=record: win_chances(r, 200, "champion", 0)
        for name, job in jobs.items():
            cpu, wall = time.process_time(), time.perf_counter()
            job()
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            print(f"{label}, {name}: {cpu:.1f} s of CPU, {wall:.1f} s by the clock", flush=True)
    print("Target: 2 s of CPU for the advice of 6 players, so that 20 rooms take 20 s on two cores")


def served():
    """From a match's end on a fresh server, so the start of its processes counts too."""
    chance = Random(SEED)
    with TemporaryDirectory() as scratch, Server(Path(scratch, "data")) as server:
        room = server.open_room("rozvrat", TWELVE[:5]).start()
        for player in room.players * 30:
            kind = chance.choices(Casual.MIX, Casual.PERCENTS)[0]
            player.post(chance.choice(player.options(kind)))
        room.send("end_match")
        start = time.perf_counter()

        def advised():
            pages = [server.request("GET", f"/p/{player.token}").text for player in room.players]
            time.sleep(0.2)
            return not any("Bots are weighing" in page for page in pages)

        advised()
        for name, query in ("The debrief", ""), ("Its chart", "?part=review"):
            assert server.request("GET", f"/debrief/{room.code}{query}").text
            print(f"{name} after {time.perf_counter() - start:.1f} s")
        until(advised, 300)
        print(f"Every phone's advice after {time.perf_counter() - start:.1f} s (target: 10 s)")


class Idle(Casual):
    """It never attacks, so a match of them lasts as long as it may."""

    @staticmethod
    def urge(needed):
        return 0


def ended_after(record, rounds):
    events = (entry.event for entry in record.entries)
    end = next(n for n, e in enumerate(events) if type(e) is RoundBegan and e.round > rounds)
    at = record.entries[end].at
    closing = [Entry(at, HOST, EVERYONE, Abandoned()), Entry(at, None, EVERYONE, Ended("draw"))]
    return Record(record.header, record.entries[: end + 1] + closing)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (calibration, advice, speed, served)}
    for name in sys.argv[1:] or parts:
        parts[name]()

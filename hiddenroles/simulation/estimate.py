"""How long a match of Rozvrat will take, quickly enough to show in a lobby."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict

from hiddenroles.games.rozvrat.messages import Settings
from hiddenroles.simulation.plan import ROUND_CAP, make_plan
from hiddenroles.simulation.play import Table
from hiddenroles.simulation.results import quartiles

MOST_MATCHES = 200
BUDGET = 800_000
"""A fixed amount of work instead of a time limit, so that the answer is the same everywhere."""


class Estimate(NamedTuple):
    """Rounds that simulated casual players need."""

    median: int
    low: int
    high: int
    """`low` and `high` are the quartiles."""
    capped: float
    """The share of matches that reached the round cap, which is 200 if the settings have none."""


@lru_cache(maxsize=256)
def expected_rounds(players: int, settings: Settings) -> Estimate:
    # The way of playing and the timer do not change what bots do.
    given = asdict(settings) | {"mode": "phones", "round_seconds": None, "open_table": False}
    given["round_cap"] = settings.round_cap or ROUND_CAP
    plan = make_plan("rozvrat", players, "casual", given, seed=0)
    rounds: list[int] = []
    capped = work = 0
    while work < BUDGET and len(rounds) < MOST_MATCHES:
        table = Table(plan, len(rounds))
        result = table.play()
        rounds.append(result.rounds or 0)
        capped += result.ending == "capped"
        work += len(table.match.facts) * (players + 10)
    low, median, high = map(round, quartiles(rounds))
    return Estimate(median, low, high, capped / len(rounds))

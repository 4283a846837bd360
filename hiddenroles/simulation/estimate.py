"""An estimate of a match's length, quick enough to show in a lobby."""

from functools import lru_cache
from typing import NamedTuple

from hiddenroles.engine.settings import GameSettings, changed_settings
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.plan import make_plan
from hiddenroles.simulation.results import quartiles

MOST_MATCHES = 200
BUDGET = 800_000
"""A fixed amount of work instead of a time limit, so that the answer is the same everywhere."""


class Estimate(NamedTuple):
    """The rounds that a game's typical bots need."""

    median: int
    low: int
    high: int
    """`low` and `high` are the quartiles."""
    capped: float
    """The share of matches that reached the round cap, the room's or else the simulation's."""


@lru_cache(maxsize=256)
def expected_rounds(game: AnyGame, players: int, settings: GameSettings) -> Estimate:
    assert game.bots.typical
    given = {s.name: value for s, value in changed_settings(settings) if s.about.affects_bots}
    plan = make_plan(game, players, game.bots.typical, given, seed=0)
    rounds: list[float] = []
    capped = work = 0
    while work < BUDGET and len(rounds) < MOST_MATCHES:
        simulated = plan.bot_match(len(rounds))
        result = simulated.play()
        rounds.append(result.rounds or 0)
        capped += result.ending == "capped"
        work += len(simulated.match.facts) * (players + 10)
    low, median, high = map(round, quartiles(rounds))
    return Estimate(median, low, high, capped / len(rounds))

"""Simulated evenings whose matches resemble each other, for checking the intervals' coverage."""

import numpy as np
import pandas as pd

from hiddenroles.analysis import summaries


def coverage(evenings, sizes, correlation, rate=0.5, clubs=1000, seed=0):
    """How often the intervals of `win_rates` and `match_lengths` hold the truth, and their widths.

    Each of `clubs` plays `evenings`, of `sizes[0]` to `sizes[1]` matches. `correlation` is that of
    two matches of one evening. The last two figures are for intervals that ignore the evenings.
    """
    rng = np.random.default_rng(seed)
    size = rng.integers(sizes[0], sizes[1] + 1, clubs * evenings)
    evening = np.repeat(np.arange(clubs * evenings), size)
    spread = 1 / max(correlation, 1e-9) - 1
    chance = rng.beta(rate * spread, (1 - rate) * spread, len(size))[evening]
    pace = rng.normal(size=len(size))[evening] * correlation**0.5
    minutes = 10 * np.exp((pace + rng.normal(size=len(evening)) * (1 - correlation) ** 0.5) / 2)
    start = pd.Timestamp("2030-01-01")
    matches = pd.DataFrame({
        "match_id": np.arange(len(evening)), "evening_id": evening, "club": evening // evenings,
        "game": "made up", "simulated": True, "abandoned": False, "ending": "won", "rounds": None,
        "started_at": start, "ended_at": start + pd.to_timedelta(minutes, "min"),
    })  # fmt: skip
    won = rng.random(len(evening)) < chance
    seats = pd.DataFrame({"match_id": matches.match_id, "player": "", "person": "", "won": won})

    def held(table, truth):
        given = table.dropna(subset="low")
        return ((given.low <= truth) & (truth <= given.high)).mean()

    rates = summaries.win_rates(matches, seats, "club")
    naive = summaries.win_rates(matches.assign(evening_id=matches.match_id), seats, "club")
    return {
        "rate": held(rates, rate),
        "median": held(summaries.match_lengths(matches, "club"), 10),
        "unclustered rate": held(naive, rate),
        "times as wide": (rates.high - rates.low).mean() / (naive.high - naive.low).mean(),
    }

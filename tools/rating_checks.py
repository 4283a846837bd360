"""`standings` against plain win rates, on simulated clubs whose true strengths are known."""

from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import hiddenroles
from hiddenroles.club.ratings import FIRST_RATING, POINTS
from tools.simulated_club import ADVANTAGE, FIRST_EVENING, WEEK, SimulatedClub

SCORES = ["rating", "win_rate"]


def try_club(seed, by_level, evenings=30, later_evenings=10):
    """How well a season's table has the true order, and the sides of the matches after it."""
    with TemporaryDirectory() as folder:
        club = SimulatedClub(seed, by_level=by_level).record(folder, evenings + later_evenings)
        end = pd.Timestamp(FIRST_EVENING + evenings * WEEK - 1, unit="s")
        archive = hiddenroles.load(folder)
        season, later = archive.filter(until=end), archive.filter(since=end)
        return {
            each: _judge(
                club, season.standings(each, include_simulated=True), later.filter(game=each)
            )
            for each in (None, "insider", "rozvrat")
        }


def _judge(club, table, later):
    table = table.set_index("person").assign(win_rate=lambda t: t.wins / t.matches)
    true = pd.Series(club.strengths)[table.index]
    points = FIRST_RATING + POINTS * (true - true.mean())
    order = {score: table[score].rank().corr(true.rank()) for score in SCORES}
    order["covered"] = points.between(table.low, table.high).mean()
    # Bots and newcomers count as average.
    scores = table[SCORES].astype(float).apply(lambda score: score - score.mean())
    seats = later.seats.join(scores, on="person").fillna(dict.fromkeys(SCORES, 0))
    roles = seats.role.astype(object)
    side = roles.where(roles.isin(ADVANTAGE), "group").where(roles.notna(), seats.player)
    sides = seats.groupby(["match_id", side.rename("side")])[[*SCORES, "won"]].mean().reset_index()
    return order, sides[sides.groupby("match_id").won.transform("sum") > 0]


def log_losses(sides):
    """Each later match's loss for each score, and for knowing the roles alone.

    A score becomes a chance through the scale and the role advantages that suit it best.
    """
    roles = np.stack([sides.side == role for role in ("insider", "traitor")], axis=1).astype(float)
    features = {"roles_alone": roles} | {
        score: np.column_stack([roles, sides[score] / sides[score].std()]) for score in SCORES
    }
    match = pd.factorize(sides.match_id)[0]
    won = sides.won.to_numpy(float)
    won /= np.bincount(match, won)[match]
    return pd.DataFrame(
        {name: _fitted_losses(x, match, won) for name, x in features.items()},
        index=sides.match_id.unique(),
    )


def _fitted_losses(x, match, won):
    weights = np.zeros(x.shape[1])
    for _step in range(300):
        odds = np.exp(x @ weights)
        chance = odds / np.bincount(match, odds)[match]
        weights += x.T @ (won - chance) / (match.max() + 1)
    return -np.bincount(match, won * np.log(chance))

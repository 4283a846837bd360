"""Rules against rules, and bot against bot."""

from collections.abc import Mapping

import pandas as pd

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BOT_GAME
from hiddenroles.intervals import wilson
from hiddenroles.simulation.limits import check_size
from hiddenroles.simulation.lineup import Bots, distinct_names, read_bots
from hiddenroles.simulation.plan import make_plan
from hiddenroles.simulation.run import simulate

PRESETS = {name: BOT_GAME.presets[name].settings for name in BOT_GAME.lab.compared_presets}


def compare_rules(
    rules: Mapping[str, Mapping[str, object]] = PRESETS,
    *,
    players: int = 5,
    bots: Bots = "casual",
    matches: int = 200,
    seed: int = 0,
    jobs: int = 1,
) -> pd.DataFrame:
    """One row for each named set of settings: its length in rounds, and its share of each ending.

    `low` and `high` are the quartiles, and nine matches in ten end by round `long`.
    """
    check_size(matches, jobs, len(rules))
    rows = {}
    for label, settings in rules.items():
        played = simulate(
            BOT_GAME.name,
            players=players,
            matches=matches,
            bots=bots,
            settings=settings,
            seed=seed,
            jobs=jobs,
        ).matches
        rounds = played["rounds"]
        low, median, high, long = rounds.quantile([0.25, 0.5, 0.75, 0.9])
        rows[label] = {"mean": rounds.mean(), "median": median, "low": low, "high": high}
        rows[label]["long"] = long
        rows[label] |= {e: (played["ending"] == e).mean() for e in ("won", "draw", "capped")}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rules")


def tournament(
    bots: Bots = ("random", "racer", "casual", "defender", "strategist"),
    *,
    against: Bots | None = None,
    players: int = 5,
    settings: Mapping[str, object] | None = None,
    matches: int = 100,
    seed: int = 0,
    jobs: int = 1,
) -> pd.DataFrame:
    """Each of `bots` alone at a table full of each of `against`, which defaults to `bots`.

    `low` and `high` enclose `win_rate` with 95% confidence. `rival_rate` is the win rate of one
    of the other seats, on average.
    """
    challengers = read_bots(BOT_GAME, bots)
    fields = challengers if against is None else read_bots(BOT_GAME, against)
    if not challengers or not fields:
        raise Refusal("bad_bots", "Name at least one bot.")
    check_size(matches, jobs, len(challengers) * len(fields))
    make_plan(BOT_GAME, players, challengers[0], settings or {}, seed)  # It checks `players`.
    names, rows = distinct_names(BOT_GAME, [*challengers, *fields]), []
    for bot in challengers:
        for rival in fields:
            lineup = [bot, *[rival] * (players - 1)]
            seats = simulate(
                BOT_GAME.name,
                players=players,
                matches=matches,
                bots=lineup,
                settings=settings,
                seed=seed,
                jobs=jobs,
            ).seats
            wins = int(seats["won"].iloc[::players].sum())
            rival_rate = (seats["won"].sum() - wins) / (matches * (players - 1))
            win_rate = wins / matches, *wilson(wins, matches)
            rows.append((names[bot], names[rival], *win_rate, rival_rate))
    return pd.DataFrame(rows, columns=["bot", "against", "win_rate", "low", "high", "rival_rate"])

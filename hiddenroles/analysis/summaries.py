"""Grouped rates and medians, each with its count and a 95% confidence interval."""

from collections.abc import Sequence

import pandas as pd

from hiddenroles.analysis.intervals import median_interval, wilson
from hiddenroles.engine.refusal import Refusal

By = str | Sequence[str]
SHARES = {"never": 0, "up to 25%": 0.25, "25% to 50%": 0.5, "over 50%": 1}


def win_rates(matches: pd.DataFrame, seats: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = seats.merge(matches, on="match_id")
    return _rates(rows, "won", _keys(rows, "game", by=by))


def accusations(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    # The last chance is one Traitor's guess, not the group's.
    rows = insider[insider.deciding_vote != "last_chance"].merge(matches, on="match_id")
    return _rates(rows, "correct", _keys(rows, by=by))


def guess_times(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = insider[insider.guessed.notna()].merge(matches, on="match_id")
    keys = _keys(rows, by=by)
    summary = _medians(rows, "guess_seconds", keys)
    asked = rows.groupby(keys, dropna=False).size().to_numpy()
    return summary.assign(missed=asked - summary.n)


def match_lengths(matches: pd.DataFrame, by: By) -> pd.DataFrame:
    keys = _keys(matches, "game", by=by)
    played = matches[matches.ending != "void"]
    minutes = (played.ended_at - played.started_at).dt.total_seconds() / 60
    rows = pd.concat(
        [
            played.assign(unit="minutes", length=minutes),
            played.assign(unit="rounds", length=played.rounds.astype(float)),
        ]
    )
    return _medians(rows.dropna(subset="length"), "length", [*keys, "unit"])


def actions_against_winning(
    matches: pd.DataFrame, seats: pd.DataFrame, actions: pd.DataFrame, by: By
) -> pd.DataFrame:
    seat = ["match_id", "player"]
    chosen = actions[~actions.default]
    shares = pd.get_dummies(chosen.action).groupby([chosen[key] for key in seat]).mean()
    rows = shares.reset_index().melt(seat, var_name="action", value_name="share")
    rows["action"] = rows.action.astype(actions.action.dtype)
    rows["share"] = pd.cut(rows.share.astype(float), [-1, *SHARES.values()], labels=list(SHARES))
    rows = rows.merge(seats, on=seat).merge(matches, on="match_id")
    return _rates(rows, "won", _keys(rows, "action", "share", by=by))


def _keys(rows: pd.DataFrame, *always: str, by: By) -> list[str]:
    """`simulated` always comes first, so bots' matches are never pooled with people's."""
    asked = [by] if isinstance(by, str) else list(by)
    for name in asked:
        if name not in rows.columns:
            raise Refusal(
                "unknown_column",
                "There is no column “{name}” to group by. Choose from: {valid}.",
                name=name,
                valid=", ".join(rows.columns),
            )
    return list(dict.fromkeys(["simulated", *always, *asked]))


def _rates(rows: pd.DataFrame, column: str, keys: list[str]) -> pd.DataFrame:
    """A match counts once in a group: three Civilians who win together are not three trials."""
    known = rows.assign(rate=rows[column].astype(float)).dropna(subset="rate")
    per_match = known.groupby(list(dict.fromkeys([*keys, "match_id"])), dropna=False).rate.mean()
    groups = per_match.reset_index().groupby(keys, dropna=False).rate
    summary = groups.agg(n="size", rate="mean")
    bounds = [wilson(rate * n, n) for n, rate in summary.itertuples(index=False)]
    return summary.reset_index().join(pd.DataFrame(bounds, columns=["low", "high"], dtype=float))


def _medians(rows: pd.DataFrame, column: str, keys: list[str]) -> pd.DataFrame:
    groups = rows.assign(value=rows[column]).groupby(keys, dropna=False).value
    summary = groups.agg(n="count", median="median")
    for name, side in (("low", 0), ("high", 1)):
        summary[name] = groups.agg(lambda values, i=side: median_interval(values.dropna())[i])
    return summary.reset_index()

"""Rozvrat's summaries of many matches."""

import pandas as pd

from hiddenroles.kit.summaries import By, group_keys, rates

SHARES = {"never": 0, "up to 25%": 0.25, "25% to 50%": 0.5, "over 50%": 1}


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
    return rates(rows, "won", group_keys(rows, "action", "share", by=by))

"""Zasvěcenec's summaries of many matches."""

import pandas as pd

from hiddenroles.kit.summaries import By, group_keys, medians, rates


def accusations(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    # The last chance is one Traitor's guess, not the group's.
    rows = insider[insider.deciding_vote != "last_chance"].merge(matches, on="match_id")
    return rates(rows, "correct", group_keys(rows, by=by))


def guess_times(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = insider[insider.guessed.notna()].merge(matches, on="match_id")
    keys = group_keys(rows, by=by)
    summary = medians(rows, "guess_seconds", keys)
    asked = rows.groupby(keys, dropna=False).size().to_numpy()
    return summary.assign(missed=asked - summary.n)

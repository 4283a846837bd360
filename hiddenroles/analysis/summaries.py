"""The summaries that apply to every game."""

import pandas as pd

from hiddenroles.kit.summaries import By, group_keys, medians, rates


def win_rates(matches: pd.DataFrame, seats: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = seats.merge(matches, on="match_id")
    return rates(rows, "won", group_keys(rows, "game", by=by))


def match_lengths(matches: pd.DataFrame, by: By) -> pd.DataFrame:
    keys = group_keys(matches, "game", by=by)
    played = matches[matches.ending != "void"]
    minutes = (played.ended_at - played.started_at).dt.total_seconds() / 60
    rows = pd.concat(
        [
            played.assign(unit="minutes", length=minutes),
            played.assign(unit="rounds", length=played.rounds.astype(float)),
        ]
    )
    return medians(rows.dropna(subset="length"), "length", [*keys, "unit"])

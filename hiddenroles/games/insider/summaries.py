"""Zasvěcenec's summaries of many matches."""

import pandas as pd

from hiddenroles.kit import N_, Summary
from hiddenroles.kit.summaries import BY_PLAYERS, By, group_keys, in_order, medians, rates
from hiddenroles.words.builtin import CATEGORY_LABELS, DIFFICULTY_LABELS


def accusations(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    # The last chance is one Traitor's guess, not the group's.
    rows = insider[insider.deciding_vote != "last_chance"].merge(matches, on="match_id")
    return rates(rows, "correct", group_keys(rows, by=by))


def guess_times(matches: pd.DataFrame, insider: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = insider[insider.guessed.notna()].merge(matches, on="match_id")
    rows = rows[~rows.abandoned]
    keys = group_keys(rows, by=by)
    summary = medians(rows, "guess_seconds", keys)
    asked = in_order(rows.groupby(keys, dropna=False).size().reset_index(name="n"), keys).n
    return summary.assign(missed=asked - summary.n)


SUMMARIES = {
    "guesses": Summary(
        title=N_("Time to guess the word"),
        measure=N_("Median seconds"),
        note=N_("Only guessed words count. Difficulties and categories are model-labelled."),
        compute=guess_times,
        tables=("matches", "insider"),
        by={
            "difficulty": N_("Difficulty"),
            "category": N_("Category"),
            "word": N_("Word"),
            **BY_PLAYERS,
        },
        value_labels={"difficulty": DIFFICULTY_LABELS, "category": CATEGORY_LABELS},
    ),
    "accusations": Summary(
        title=N_("Right accusations"),
        measure=N_("Share of right verdicts"),
        note=N_("The group's deciding vote counts. The Traitor's last chance does not."),
        compute=accusations,
        tables=("matches", "insider"),
        by=BY_PLAYERS,
    ),
}

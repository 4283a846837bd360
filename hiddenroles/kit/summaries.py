"""Grouped rates and medians, each with its count and a 95% confidence interval."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan

import pandas as pd

from hiddenroles.engine.refusal import not_among
from hiddenroles.i18n import N_
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.intervals import clustered_median_interval, clustered_wilson

By = str | Sequence[str]
_TYPED_BY_PEOPLE = ("player", "person", "started_as", "title", "word", "group")


@dataclass(frozen=True)
class Habit:
    """Something that a player does on a share of their chances, for a person's page."""

    label: str
    out_of: str
    """What counts as a chance, in words that follow the share."""
    tables: tuple[str, ...]
    chances: Callable[..., pd.DataFrame]
    """Gives a row for each chance in the `tables`: `match_id`, `player` and whether they `did`."""


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A summary that the Explorer offers. A game lists its own in `Game.summaries`."""

    title: str
    measure: str
    note: str
    compute: Callable[..., pd.DataFrame]
    """Takes the `tables`, and then the columns to group by."""
    tables: tuple[str, ...]
    by: Mapping[str, str]
    """The label of each column that it can be grouped by, beyond the settings."""
    value_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a column, the label of each of its values."""


BY_PLAYERS = {"players": N_("Number of players")}


def group_keys(rows: pd.DataFrame, *always: str, by: By) -> list[str]:
    """The columns to group by. `simulated` comes first, so bots are never pooled with people."""
    asked = [by] if isinstance(by, str) else list(by)
    for name in asked:
        if name not in rows.columns:
            raise not_among(
                "unknown_column", "There is no column “{name}” to group by.", name, rows.columns
            )
    return list(dict.fromkeys(["simulated", *always, *asked]))


def by_person(seats: pd.DataFrame) -> pd.DataFrame:
    """The seats with each person's name as `player`, so that a rename splits nobody."""
    return seats.assign(player=seats.person.fillna(seats.player))


def rates(rows: pd.DataFrame, column: str, keys: list[str]) -> pd.DataFrame:
    """Each group's rate. A match counts once: three who win together are not three trials."""
    known = rows.assign(value=rows[column].astype(float))[~rows.abandoned].dropna(subset="value")
    by_match = list(dict.fromkeys([*keys, "evening_id", "match_id"]))
    per_match = known.groupby(by_match, dropna=False).value.mean().reset_index()
    return _with_intervals(per_match, keys, {"rate": "mean"}, clustered_wilson)


def medians(rows: pd.DataFrame, column: str, keys: list[str]) -> pd.DataFrame:
    values = rows.assign(value=rows[column].astype(float))
    return _with_intervals(values, keys, {"median": "median"}, clustered_median_interval)


def _with_intervals(
    rows: pd.DataFrame,
    keys: list[str],
    measure: Mapping[str, str],
    interval: Callable[[list[float], list[int]], tuple[float, float]],
) -> pd.DataFrame:
    """The count, measure and interval of each group's `value`. An evening is one cluster."""
    groups = rows.groupby(keys, dropna=False)
    summary = groups.value.agg(n="count", **measure).reset_index()
    values: list[list[float]] = [[] for _group in range(len(summary))]
    evenings: list[list[int]] = [[] for _group in range(len(summary))]
    columns = groups.ngroup(), rows.value, pd.factorize(rows.evening_id)[0]
    for group, value, evening in zip(*(column.tolist() for column in columns), strict=True):
        if not isnan(value):
            values[group].append(value)
            evenings[group].append(evening)
    bounds = pd.DataFrame(map(interval, values, evenings), columns=["low", "high"], dtype=float)
    return in_order(summary.join(bounds), keys)


def in_order(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The groups sorted by their keys, with nicknames and words in the Czech alphabet's order."""

    def rank(column: pd.Series) -> pd.Series:
        is_text = column.name in _TYPED_BY_PEOPLE
        return column.map(alphabetical, na_action="ignore") if is_text else column

    return summary.sort_values(keys, key=rank, ignore_index=True)

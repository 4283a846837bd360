"""The summaries that apply to every game."""

from collections.abc import Iterable

import pandas as pd

from hiddenroles.analysis.tables import BOOLEAN, INTEGER, NUMBER, TEXT
from hiddenroles.club.people import People
from hiddenroles.club.ratings import seasons_by_home
from hiddenroles.club.results import MatchResult
from hiddenroles.i18n import N_
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.summaries import BY_PLAYERS, By, Summary, by_person, group_keys, medians, rates

_STANDINGS = {
    "rank": INTEGER, "person": TEXT, "matches": INTEGER, "wins": INTEGER,
    "rating": NUMBER, "low": NUMBER, "high": NUMBER, "group": TEXT, "provisional": BOOLEAN,
}  # fmt: skip


def standings(results: Iterable[MatchResult], people: People) -> pd.DataFrame:
    """Each group's standings in alphabetical order, then those of rooms with no group."""
    seasons = seasons_by_home(results)
    groups = {home: people.groups[home].name for home in seasons if home in people.groups}
    homes = sorted(seasons, key=lambda h: (h not in groups, alphabetical(groups.get(h, ""))))
    rows = [
        row._asdict() | {"group": groups.get(home), "provisional": row.provisional}
        for home in homes
        for row in seasons[home].table(people.names)
    ]
    return pd.DataFrame(rows, columns=list(_STANDINGS)).astype(_STANDINGS)


def win_rates(matches: pd.DataFrame, seats: pd.DataFrame, by: By) -> pd.DataFrame:
    rows = by_person(seats).merge(matches, on="match_id")
    return rates(rows, "won", group_keys(rows, "game", by=by))


def match_lengths(matches: pd.DataFrame, by: By) -> pd.DataFrame:
    keys = group_keys(matches, "game", by=by)
    played = matches[(matches.ending != "void") & ~matches.abandoned]
    minutes = (played.ended_at - played.started_at).dt.total_seconds() / 60
    in_minutes = played.assign(unit="minutes", length=minutes)
    rows = pd.concat([in_minutes, played.assign(unit="rounds", length=played.rounds.astype(float))])
    return medians(rows.dropna(subset="length"), "length", [*keys, "unit"])


def _wins_by_side(matches: pd.DataFrame, seats: pd.DataFrame, by: str) -> pd.DataFrame:
    return win_rates(matches, seats, by if by in ("player", "person") else ["role", by])


def _length_summary(unit: str, title: str, measure: str) -> Summary:
    return Summary(
        title=title,
        measure=measure,
        note=N_("Void matches are left out."),
        compute=lambda matches, by: match_lengths(matches, by).loc[lambda rows: rows.unit == unit],
        tables=("matches",),
        by=BY_PLAYERS,
    )


SUMMARIES = {
    "wins": Summary(
        title=N_("Who wins"),
        measure=N_("Win rate"),
        note=N_("Void and unrecorded matches are left out, and a draw is no win."),
        compute=_wins_by_side,
        tables=("matches", "seats"),
        by={"role": N_("Role"), **BY_PLAYERS, "player": N_("Player")},
    ),
    "minutes": _length_summary("minutes", N_("Match length in minutes"), N_("Median minutes")),
    "rounds": _length_summary("rounds", N_("Match length in rounds"), N_("Median rounds")),
}

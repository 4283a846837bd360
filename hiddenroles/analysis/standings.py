"""The frame of `Archive.standings`."""

from collections.abc import Iterable

import pandas as pd

from hiddenroles.analysis.columns import BOOLEAN, INTEGER, NUMBER, TEXT
from hiddenroles.club.people import People
from hiddenroles.club.ratings import seasons_by_home
from hiddenroles.club.results import MatchResult
from hiddenroles.i18n.alphabet import alphabetical

_COLUMNS = {
    "rank": INTEGER, "person": TEXT, "matches": INTEGER, "wins": INTEGER,
    "rating": NUMBER, "low": NUMBER, "high": NUMBER, "group": TEXT, "provisional": BOOLEAN,
}  # fmt: skip


def standings(results: Iterable[MatchResult], people: People) -> pd.DataFrame:
    """The groups by the alphabet, and then the rooms with no group, oldest first."""
    seasons = seasons_by_home(results)
    groups = {home: people.groups[home].name for home in seasons if home in people.groups}
    homes = sorted(seasons, key=lambda h: (h not in groups, alphabetical(groups.get(h, ""))))
    rows = [
        row._asdict() | {"group": groups.get(home), "provisional": row.provisional}
        for home in homes
        for row in seasons[home].table(people.names)
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)

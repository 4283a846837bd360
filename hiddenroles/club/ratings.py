"""A season's ratings: the table that some matches give, and each person's way through it."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf, log, sqrt
from typing import NamedTuple

from hiddenroles.club.results import MatchResult
from hiddenroles.club.strengths import Strength, Strengths
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.intervals import Z

FIRST_RATING = 1500
POINTS = 400 / log(10)
"""To one unit of log odds. As in chess, 400 points are odds of ten to one."""


class Standing(NamedTuple):
    """A row of the table. The true strength is between `low` and `high`, with 95% confidence."""

    rank: int
    person: str
    matches: int
    wins: int
    rating: float
    low: float
    high: float


class RatingPoint(NamedTuple):
    """A person's rating after one match."""

    started_at: float
    match_id: str
    won: bool
    rating: float
    low: float
    high: float


class Season:
    """The ratings that some matches give, where everyone starts level."""

    def __init__(self, results: Iterable[MatchResult]) -> None:
        self.results = list(results)
        """Oldest first."""
        self._history: dict[str, list[tuple[MatchResult, bool, Strength]]] = defaultdict(list)
        strengths = Strengths()
        for result in self.results:
            strengths.rate(result)
            for seat in result.seats:
                if seat.person:
                    self._history[seat.person].append((result, seat.won, strengths.of[seat.person]))

    def table(self, before: float = inf) -> list[Standing]:
        """Best first, after the matches that began before a time."""
        rows = []
        for person, history in self._history.items():
            if played := [each for each in history if each[0].started_at < before]:
                wins = sum(each[1] for each in played)
                rows.append(Standing(0, person, len(played), wins, *_in_points(played[-1][2])))
        rows.sort(key=lambda row: (-row.rating, -row.wins, alphabetical(row.person)))
        ranks: dict[float, int] = {}  # Equal ratings share one.
        return [row._replace(rank=ranks.setdefault(row.rating, n)) for n, row in enumerate(rows, 1)]

    def history(self, person: str) -> list[RatingPoint]:
        return [
            RatingPoint(result.started_at, result.match_id, won, *_in_points(strength))
            for result, won, strength in self._history.get(person, ())
        ]


def _in_points(strength: Strength) -> tuple[float, float, float]:
    rating, reach = FIRST_RATING + POINTS * strength.mean, POINTS * Z * sqrt(strength.variance)
    return round(rating, 1), round(rating - reach, 1), round(rating + reach, 1)

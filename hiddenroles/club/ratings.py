"""A season's ratings: the standings, and each person's history."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

from hiddenroles.club.results import MatchResult
from hiddenroles.club.strengths import Strength, Strengths
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.intervals import Z

FIRST_RATING = 1500
RATED_MATCHES = 5
POINTS = 400 / log(10)
"""Rating points for one unit of log odds. As in chess, 400 points are odds of ten to one."""


class Standing(NamedTuple):
    """A row of the table. The true strength is between `low` and `high`, with 95% confidence."""

    rank: int
    person: str
    matches: int
    wins: int
    rating: float
    low: float
    high: float
    person_id: str

    @property
    def provisional(self) -> bool:
        """Whether it rests on too few matches for a screen to show its rank or its rating."""
        return self.matches < RATED_MATCHES


class RatingPoint(NamedTuple):
    """A person's rating after one match."""

    started_at: float
    match_id: str
    won: bool
    rating: float
    low: float
    high: float


class Season:
    """The ratings that some matches of one home give, where everyone starts level."""

    def __init__(self, results: Iterable[MatchResult] = ()) -> None:
        self.results: list[MatchResult] = []
        """Oldest first."""
        self._history: dict[str, list[tuple[MatchResult, bool, Strength]]] = defaultdict(list)
        self._strengths = Strengths()
        self._strengths_before: list[dict[Hashable, Strength]] = []
        for result in results:
            self.add(result)

    def add(self, result: MatchResult) -> None:
        self.results.append(result)
        self._strengths_before.append(self._strengths.rate(result))
        for seat in result.seats:
            if person_id := seat.person_id:
                self._history[person_id].append((result, seat.won, self._strengths.of[person_id]))

    def change_to(self, results: Sequence[MatchResult]) -> None:
        """Become the season of these matches, rating only those from the first that differs."""
        pairs = enumerate(zip(self.results, results, strict=False))
        kept = next((n for n, (old, new) in pairs if old != new), len(results))
        while len(self.results) > kept:
            self._strengths.of |= self._strengths_before.pop()
            for seat in self.results.pop().seats:
                if seat.person_id:
                    self._history[seat.person_id].pop()
        for result in results[len(self.results) :]:
            self.add(result)

    def table(self, names: Mapping[str, str]) -> list[Standing]:
        """The standings, best first and provisional last. A person not in `names` is called ""."""
        rows = []
        for person_id, played in self._history.items():
            if played:
                name, points = names.get(person_id, ""), _in_points(played[-1][2])
                wins = sum(each[1] for each in played)
                rows.append(Standing(0, name, len(played), wins, *points, person_id))
        rows.sort(key=lambda r: (r.provisional, -r.rating, -r.wins, alphabetical(r.person)))
        ranks: dict[tuple[bool, float], int] = {}  # Equal ratings share one.
        return [
            row._replace(rank=ranks.setdefault((row.provisional, row.rating), number))
            for number, row in enumerate(rows, 1)
        ]

    def history(self, person_id: str) -> list[RatingPoint]:
        return [
            RatingPoint(result.started_at, result.match_id, won, *_in_points(strength))
            for result, won, strength in self._history.get(person_id, ())
        ]


def seasons_by_home(results: Iterable[MatchResult]) -> dict[str, Season]:
    """A season for each group, and for each room that has none."""
    seasons: dict[str, Season] = defaultdict(Season)
    for result in results:
        seasons[result.home].add(result)
    return dict(seasons)


def _in_points(strength: Strength) -> tuple[float, float, float]:
    rating, reach = FIRST_RATING + POINTS * strength.mean, POINTS * Z * sqrt(strength.variance)
    return round(rating, 1), round(rating - reach, 1), round(rating + reach, 1)

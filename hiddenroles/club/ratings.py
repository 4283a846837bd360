"""A season's ratings, by openskill. `docs/club.md` has the method and how it was checked."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from hiddenroles.club.results import MatchResult
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.kit.intervals import Z

FIRST_RATING = 1500
POINTS = 174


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
        self._model = PlackettLuce(mu=0, sigma=1, beta=0.7, tau=0.01)
        self._ratings: dict[Hashable, PlackettLuceRating] = defaultdict(self._model.rating)
        self._history: dict[str, list[tuple[MatchResult, bool, float, float]]] = defaultdict(list)
        for result in self.results:
            self._rate(result)

    def table(self, before: float = float("inf")) -> list[Standing]:
        """Best first, after the matches that began before a time."""
        rows = []
        for person, history in self._history.items():
            if played := [each for each in history if each[0].started_at < before]:
                wins = sum(each[1] for each in played)
                rows.append(Standing(0, person, len(played), wins, *_in_points(*played[-1][2:])))
        rows.sort(key=lambda row: (-row.rating, -row.wins, alphabetical(row.person)))
        return [row._replace(rank=rank) for rank, row in enumerate(rows, 1)]

    def history(self, person: str) -> list[RatingPoint]:
        return [
            RatingPoint(result.started_at, result.match_id, won, *_in_points(mu, sigma))
            for result, won, mu, sigma in self._history.get(person, ())
        ]

    def _rate(self, result: MatchResult) -> None:
        keys = [seat.person or (seat.bot,) for seat in result.seats]
        ranks = [float(not seat.won) for seat in result.seats]
        rated = self._model.rate([[self._ratings[key]] for key in keys], ranks)
        for seat, key, (new,) in zip(result.seats, keys, rated, strict=True):
            self._ratings[key] = new
            if seat.person:
                self._history[seat.person].append((result, seat.won, new.mu, new.sigma))


def _in_points(mu: float, sigma: float) -> tuple[float, float, float]:
    rating, low, high = (FIRST_RATING + POINTS * (mu + z * sigma) for z in (0, -Z, Z))
    return round(rating, 1), round(low, 1), round(high, 1)

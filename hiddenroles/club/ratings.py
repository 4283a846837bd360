"""A season's ratings, by openskill. See `docs/analysis/ratings.md`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import product
from math import inf, log, sqrt
from typing import NamedTuple

from msgspec import Struct
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from hiddenroles.club.results import MatchResult, SeatResult
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.intervals import Z

FIRST_RATING = 1500
RATED_MATCHES = 5
POINTS = 400 / log(10)
"""Rating points for one unit of log odds. As in chess, 400 points are odds of ten to one."""
FIRST_SIGMA = 0.75
DRIFT = 0.01
"""How much a strength may change from one match to the next. Both are in log odds."""


class Strength(Struct, frozen=True, gc=False):
    """What is believed of a person, a kind of bot or a role's advantage, in log odds."""

    mean: float
    variance: float


_NEWCOMER = Strength(0.0, FIRST_SIGMA**2)
Team = list[tuple[Hashable, float]]
"""Who or what makes up a side, and how much each weighs in it."""


class _Side(Struct, gc=False):
    """A team as one player, which is quicker to rate, and what the match has done to it so far."""

    members: list[tuple[Hashable, float, Strength]]
    mean: float
    variance: float
    gain: float = 0.0
    variance_left: float = 1.0


class Strengths:
    """Everyone's strength after the matches so far. A person's key is their id."""

    def __init__(self) -> None:
        self.of: dict[Hashable, Strength] = {}
        # The usual `gamma` slows the fall of the variance, which would overstate the intervals.
        self._model = BradleyTerryFull(beta=sqrt(0.5), tau=0, gamma=lambda *_: 1.0)
        # They are set anew for each comparison, since a new one takes as long as that does.
        self._ratings = [self._model.rating() for _side in range(MAX_PLAYERS)]

    def rate(self, result: MatchResult) -> dict[Hashable, Strength]:
        """Update the strengths by one match, and return the changed ones as they were before."""
        seats: dict[str | int, list[SeatResult]] = defaultdict(list)
        for number, seat in enumerate(result.seats):  # With no roles, each seat is a side.
            seats[number if seat.role is None else result.game.side_of(seat.role)].append(seat)
        sides = [self._side(result.game.name, n, each, len(seats)) for n, each in seats.items()]
        lasted = [max(map(_lasted, each)) for each in seats.values()]
        longest = max(lasted)
        first = [side for side, each in zip(sides, lasted, strict=True) if each == longest]
        others = [side for side, each in zip(sides, lasted, strict=True) if each != longest]
        # The pairs of one match overlap. These shares make them worth one match together.
        for pair in product(first, others):
            self._compare(pair, [0, 1], share=2 / len(sides) / len(first))
        if not others and len(sides) > 1:
            self._compare(sides, [0] * len(sides), share=4 / len(sides) ** 2)
        for side in sides:
            self._share_out(side)
        return {key: before for side in sides for key, _weight, before in side.members}

    def _side(self, game: str, name: str | int, seats: Sequence[SeatResult], sides: int) -> _Side:
        """Sum up a side: the average of its members, and the advantage of the side itself."""
        team: Team = [(seat.person_id or (game, seat.bot), 1 / len(seats)) for seat in seats]
        if isinstance(name, str):
            team.append(((game, name, sides), 1.0))
        members, mean, variance = [], 0.0, 0.0
        for key, weight in team:
            strength = self.of.get(key, _NEWCOMER)
            members.append((key, weight, strength))
            mean += weight * strength.mean
            variance += weight * weight * strength.variance
        return _Side(members, mean, variance)

    def _compare(self, sides: Sequence[_Side], ranks: list[float], share: float) -> None:
        """Move each side by a `share` of what openskill would."""
        teams: list[list[BradleyTerryFullRating]] = []
        for side, rating in zip(sides, self._ratings, strict=False):
            rating.mu, rating.sigma = side.mean, sqrt(side.variance)
            teams.append([rating])
        for side, (new,) in zip(sides, self._model.rate(teams, ranks), strict=True):
            side.gain += share * (new.mu - side.mean)
            side.variance_left *= (new.sigma**2 / side.variance) ** share

    def _share_out(self, side: _Side) -> None:
        """Share a side's change among its members. The least known get the most."""
        for key, weight, before in side.members:
            part = weight * before.variance / side.variance
            now = self.of.get(key, before)  # One kind of bot can have several seats.
            variance = now.variance * (1 - weight * part * (1 - side.variance_left)) + DRIFT**2
            self.of[key] = Strength(now.mean + part * side.gain, min(variance, _NEWCOMER.variance))


def _lasted(seat: SeatResult) -> tuple[bool, float]:
    """A seat's place as a sort key. With no winner, those who lasted longest come first."""
    return seat.won, inf if seat.won or seat.eliminated_round is None else seat.eliminated_round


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

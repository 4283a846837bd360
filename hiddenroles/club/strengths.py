"""How one match moves everyone's strength, by openskill. See `docs/analysis/ratings.md`."""

from collections.abc import Hashable, Sequence
from itertools import product
from math import inf, sqrt

from msgspec import Struct
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from hiddenroles.club.results import MatchResult, SeatResult
from hiddenroles.engine.rules import MAX_PLAYERS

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
        seats = _sides(result)
        sides = [self._side(_team(result, name, each, len(seats))) for name, each in seats.items()]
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

    def _side(self, team: Team) -> _Side:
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


def _sides(result: MatchResult) -> dict[str | int, list[SeatResult]]:
    """The seats of each side, by its name. Where there are no roles, each seat is a side."""
    sides: dict[str | int, list[SeatResult]] = {}
    for number, seat in enumerate(result.seats):
        name = number if seat.role is None else result.game.side_of(seat.role)
        sides.setdefault(name, []).append(seat)
    return sides


def _team(result: MatchResult, name: str | int, seats: Sequence[SeatResult], sides: int) -> Team:
    """A side's parts: its members, who are averaged, and the advantage of the side itself."""
    game, weight = result.game.name, 1 / len(seats)
    team: Team = [(seat.person_id or (game, seat.bot), weight) for seat in seats]
    return [*team, ((game, name, sides), 1.0)] if isinstance(name, str) else team


def _lasted(seat: SeatResult) -> tuple[bool, float]:
    """A seat's place as a sort key. With no winner, those who lasted longest come first."""
    return seat.won, inf if seat.won or seat.eliminated_round is None else seat.eliminated_round

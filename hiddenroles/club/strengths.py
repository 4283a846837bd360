"""How one match moves everyone's strength, by openskill. `docs/club.md` has the method."""

from collections.abc import Hashable, Sequence
from itertools import product
from math import inf, sqrt
from typing import NamedTuple

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from hiddenroles.club.results import MatchResult, SeatResult

FIRST_SIGMA = 0.75
DRIFT = 0.01
"""How much a strength may change from one match to the next. Both are in log odds."""


class Strength(NamedTuple):
    """What is believed of a person, a kind of bot or a role's advantage, in log odds."""

    mean: float = 0.0
    variance: float = FIRST_SIGMA**2


Team = list[tuple[Hashable, float]]
"""Who or what makes up a side, and how much each weighs in it."""


class Strengths:
    """Everyone's strength after the matches so far. A person's key is their name."""

    def __init__(self) -> None:
        self.of: dict[Hashable, Strength] = {}
        # The usual `gamma` slows the fall of the variance, which would overstate the intervals.
        self._model = BradleyTerryFull(beta=sqrt(0.5), tau=0, gamma=lambda *_: 1.0)

    def rate(self, result: MatchResult) -> None:
        sides = _sides(result)
        teams = [_team(result, name, seats, len(sides)) for name, seats in sides.items()]
        before = {key: self._drifted(key) for team in teams for key, _weight in team}
        self.of.update(before)
        lasted = [max(map(_lasted, seats)) for seats in sides.values()]
        first = [n for n, each in enumerate(lasted) if each == max(lasted)]
        others = [n for n in range(len(teams)) if n not in first]
        # The pairs of one match overlap. These weights make them worth one match together.
        if others:
            weight = 2 / len(teams) / len(first)
            for winner, loser in product(first, others):
                self._compare([teams[winner], teams[loser]], [0, 1], before, weight)
        elif len(teams) > 1:
            self._compare(teams, [0] * len(teams), before, 4 / len(teams) ** 2)

    def _drifted(self, key: Hashable) -> Strength:
        mean, variance = self.of.get(key) or Strength()
        return Strength(mean, min(variance + DRIFT**2, FIRST_SIGMA**2))

    def _compare(
        self, teams: list[Team], ranks: list[float], before: dict[Hashable, Strength], share: float
    ) -> None:
        """Move each member by a `share` of what openskill would."""
        given = [[_weighed(before[key], weight) for key, weight in team] for team in teams]
        for team, olds, news in zip(teams, given, self._model.rate(given, ranks), strict=True):
            for (key, weight), old, new in zip(team, olds, news, strict=True):
                mean, variance = self.of[key]
                self.of[key] = Strength(
                    mean + share * (new.mu - old.mu) / weight,
                    variance * (new.sigma / old.sigma) ** (2 * share),
                )


def _weighed(strength: Strength, weight: float) -> BradleyTerryFullRating:
    return BradleyTerryFullRating(strength.mean * weight, sqrt(strength.variance) * weight)


def _sides(result: MatchResult) -> dict[str | int, list[SeatResult]]:
    """A side goes by its role's name. Where there are no roles, each seat is a side."""
    sides: dict[str | int, list[SeatResult]] = {}
    for number, seat in enumerate(result.seats):
        name = number if seat.role is None else result.game.allies.get(seat.role, seat.role)
        sides.setdefault(name, []).append(seat)
    return sides


def _team(result: MatchResult, name: str | int, seats: Sequence[SeatResult], sides: int) -> Team:
    """A side is as strong as its members' average, plus the rating of its role itself."""
    game, weight = result.game.name, 1 / len(seats)
    team: Team = [(seat.person or (game, seat.bot), weight) for seat in seats]
    return [*team, ((game, name, sides), 1.0)] if isinstance(name, str) else team


def _lasted(seat: SeatResult) -> tuple[bool, float]:
    """With no winner, those who lasted longest share the first place."""
    return seat.won, inf if seat.won or seat.eliminated_round is None else seat.eliminated_round

"""One person's season: their results by role, their habits, their best ally and their nemesis."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from hiddenroles.analysis.match_set import MatchSet
from hiddenroles.club.ratings import RatingPoint, Season
from hiddenroles.club.results import MatchResult, SeatResult
from hiddenroles.games import GAMES
from hiddenroles.intervals import wilson
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.summaries import Habit

FEW_MATCHES = 5
"""No share is given, and nobody is named, on fewer matches than this."""
FEW_WINS = 3
"""Nobody is named as an ally or a nemesis on fewer wins than this."""
Seats = Sequence[tuple[MatchResult, SeatResult]]


class WinCount(NamedTuple):
    wins: int
    matches: int

    @property
    def rate(self) -> float | None:
        return self.wins / self.matches if self.matches >= FEW_MATCHES else None


class RoleResult(NamedTuple):
    game: AnyGame
    role: str | None
    own: WinCount
    others: float | None
    """The win rate of all other people in that role."""


class HabitShare(NamedTuple):
    game: AnyGame
    label: str
    out_of: str
    own: float
    others: float | None
    """The share among all other people."""


class Companion(NamedTuple):
    person_id: str
    name: str
    tally: WinCount
    """The companion's own wins, in the matches that make them an ally or a nemesis."""


class Profile(NamedTuple):
    history: list[RatingPoint]
    roles: list[RoleResult]
    habits: list[HabitShare]
    ally: Companion | None
    nemesis: Companion | None


HabitCounts = Mapping[Habit, pd.DataFrame]
"""For each habit, how often each person had the chance in each match, and took it."""
_Counter = Callable[[AnyGame, str], HabitCounts]


def count_habits(matches: MatchSet, game: AnyGame, home: str) -> HabitCounts:
    of_game = (s for s in matches.sources if s.header.game is game and s.header.has_person)
    played = matches.part(s for s in of_game if matches.people.deal(s.header).home == home)
    return {habit: _counted(habit, game, played) for habit in game.habits}


def _counted(habit: Habit, game: AnyGame, played: MatchSet) -> pd.DataFrame:
    seat = ["match_id", "player"]
    chances = habit.chances(*(played.frame_of_game(game, table) for table in habit.tables))
    seats = played.frame("seats")[[*seat, "person_id"]]
    rows = chances[[*seat, "did"]].astype({"did": int}).merge(seats, on=seat)
    return rows.groupby(["match_id", "person_id"]).did.agg(did="sum", chances="size").reset_index()


def profile_of(
    person_id: str, season: Season, counts: _Counter, names: Mapping[str, str]
) -> Profile:
    """A person's profile in their group's season, compared with its other members."""
    results = season.results
    own = [(each, seat) for each in results for seat in each.seats if seat.person_id == person_id]
    roles = list(_roles(person_id, results))
    games = dict.fromkeys(role.game for role in roles)
    habits = [share for game in games for share in _habits(person_id, game, counts, results)]
    history = season.history(person_id)
    return Profile(history, roles, habits, _ally(own, names), _nemesis(own, names))


def _roles(person_id: str, results: Sequence[MatchResult]) -> Iterator[RoleResult]:
    own: dict[object, list[bool]] = defaultdict(list)
    others: dict[object, list[tuple[str, bool]]] = defaultdict(list)
    for result in results:
        for seat in result.seats:
            if seat.person_id == person_id:
                own[result.game, seat.role].append(seat.won)
            elif seat.person_id:
                others[result.game, seat.role].append((result.match_id, seat.won))
    for game in GAMES.values():
        for role in (*game.roles, None):
            if wins := own[game, role]:
                theirs = others[game, role]
                enough = len({match_id for match_id, _won in theirs}) >= FEW_MATCHES
                rate = sum(won for _id, won in theirs) / len(theirs) if enough else None
                yield RoleResult(game, role, _win_count(wins), rate)


def _habits(
    person_id: str, game: AnyGame, counts: _Counter, results: Sequence[MatchResult]
) -> Iterator[HabitShare]:
    def share(rows: pd.DataFrame) -> float | None:
        enough = rows.match_id.nunique() >= FEW_MATCHES
        return float(rows.did.sum() / rows.chances.sum()) if enough else None

    match_ids = [each.match_id for each in results]
    for habit, every in counts(game, results[0].home).items():
        rows = every[every.match_id.isin(match_ids)]
        if (own := share(rows[rows.person_id == person_id])) is not None:
            others = share(rows[rows.person_id != person_id])
            yield HabitShare(game, habit.label, habit.out_of, own, others)


def _ally(own: Seats, names: Mapping[str, str]) -> Companion | None:
    """A teammate with whom the person wins more often than in their average team."""
    teams = [(seat, mates) for result, seat in own if (mates := _teammates(result, seat))]
    usual = _win_count([seat.won for seat, _mates in teams]).rate or 0
    return _surest((mate for _seat, mates in teams for mate in mates), names, above=usual)


def _teammates(result: MatchResult, seat: SeatResult) -> list[SeatResult]:
    def side(each: SeatResult) -> str | None:
        return each.role and result.game.side_of(each.role)

    others = (other for other in result.seats if other is not seat)
    return [other for other in others if other.role and side(other) == side(seat)]


def _nemesis(own: Seats, names: Mapping[str, str]) -> Companion | None:
    """Someone who has won most of the matches that only one of the two won."""
    opposed = (other for result, seat in own for other in result.seats if other.won != seat.won)
    return _surest(opposed, names, above=0.5)


def _surest(
    seats: Iterable[SeatResult], names: Mapping[str, str], above: float
) -> Companion | None:
    """The person whose win rate in these seats has the highest lower bound, if only one has."""
    wins = defaultdict(list)
    for seat in seats:
        if seat.person_id:
            wins[seat.person_id].append(seat.won)
    counts = ((key, _win_count(each)) for key, each in wins.items())
    found = [Companion(key, names[key], tally) for key, tally in counts if tally.wins >= FEW_WINS]
    bounds = {each: wilson(*each.tally)[0] for each in found if (each.tally.rate or 0) > above}
    highest = max(bounds.values(), default=None)
    best = [each for each, bound in bounds.items() if bound == highest]
    return best[0] if len(best) == 1 else None


def _win_count(wins: Sequence[bool]) -> WinCount:
    return WinCount(sum(wins), len(wins))

"""A home's season as an open room sees it: a table for its board, and a record for each phone."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.people import People
from hiddenroles.club.ratings import FIRST_RATING, RATED_MATCHES, Season, Standing
from hiddenroles.club.results import HomeResults, MatchResult
from hiddenroles.club.roster import Roster
from hiddenroles.games import GAMES
from hiddenroles.i18n.alphabet import alphabetical

REMEMBERED_HOMES = 1_000
"""How many homes' seasons a process keeps: more than there can be open rooms."""
REMEMBERED_STARTS = 3


class Score(NamedTuple):
    """What a screen may show of a person in one table. Someone new has only wins and matches."""

    wins: int
    matches: int
    rank: int | None = None
    rating: int | None = None
    margin: int | None = None
    """Half the width of the rating's 95% interval."""
    gain: int | None = None
    """The points won tonight, for one who has played tonight and had a rating before."""
    rank_before: int | None = None
    """The rank without tonight's matches."""
    climb: int = 0
    """The places gained among those who were ranked before, so newcomers push nobody down."""

    @property
    def matches_to_rating(self) -> int:
        return max(0, RATED_MATCHES - self.matches)


class Ranking(NamedTuple):
    scores: Mapping[str, Score]
    """By `person_id`."""
    rated: int
    matches: int


class Report(NamedTuple):
    """A home's season. It has no names, so a page can get one only from its room's roster."""

    rankings: Mapping[str, Ranking]
    """The ranking of each game by its name, and the overall one under ""."""
    have_played: Collection[str]
    """The people with a match in any season."""


class TableRow(NamedTuple):
    name: str
    """The person's name, whatever their seat is called."""
    player_id: str | None
    """None for a person who is not in the room."""
    score: Score | None
    """None for a player with no match in this table."""


class OwnRecord(NamedTuple):
    scores: Mapping[str, tuple[Score, int]]
    """A player's score and how many have a rank, overall under "" and in each of their games."""
    has_played: bool
    """Whether they have a match in any season."""


def season_reports(
    folder: Path, home: str, since: float, evening_ids: Sequence[str | None]
) -> list[Report]:
    """The season from a time on. Each report says what one of the evenings has changed in it.

    A process remembers the homes that it has read, so the next call rates only what is new.
    """
    stored, season_of = _remembered(folder, home)
    results = stored.read()
    rankings: list[dict[str, Ranking]] = [{} for _each in evening_ids]
    for game in "", *GAMES:
        counted = [r for r in results if r.started_at >= since and game in ("", r.game.name)]
        season = season_of(since, game)
        season.change_to(counted)
        table = season.table({})
        for by_game, evening_id in zip(rankings, evening_ids, strict=True):
            tonight = [result for result in counted if result.evening_id == evening_id]
            by_game[game] = _ranking(season, table, tonight)
    have_played = _people_in(results)
    return [Report(by_game, have_played) for by_game in rankings]


def group_table(folder: Path, group_id: str, since: float) -> list[TableRow]:
    """All who have a match in a group's season, in the board's order. It is for the host alone."""
    scores = season_reports(folder, group_id, since, [None])[0].rankings[""].scores
    people = People([folder], group_id).by_id
    return _in_order(TableRow(people[i].name, None, s) for i, s in scores.items() if i in people)


def room_table(ranking: Ranking, roster: Roster, player_ids: Iterable[str]) -> list[TableRow]:
    """A room's players, and the rest of its home unless that may be several groups."""
    here = {person.person_id: i for i in player_ids if (person := roster.person(i))}
    names_absent = not roster.group or roster.group.confirmed
    return _in_order(
        TableRow(person.name, here.get(person_id), ranking.scores.get(person_id))
        for person_id, person in roster.people.items()
        if person_id in here or (names_absent and person_id in ranking.scores)
    )


def own_record(report: Report, person_id: str) -> OwnRecord:
    scores = {
        game: (ranking.scores[person_id], ranking.rated)
        for game, ranking in report.rankings.items()
        if person_id in ranking.scores
    }
    return OwnRecord(scores, person_id in report.have_played)


@lru_cache(REMEMBERED_HOMES)
def _remembered(folder: Path, home: str) -> tuple[HomeResults, Callable[[float, str], Season]]:
    """A home's results, and its season for a start and a game."""
    seasons = lru_cache(REMEMBERED_STARTS * (1 + len(GAMES)))(lambda since, game: Season())
    return HomeResults(folder, home), seasons


def _people_in(results: Iterable[MatchResult]) -> set[str]:
    return {seat.person_id for result in results for seat in result.seats if seat.person_id}


def _ranking(season: Season, table: Sequence[Standing], tonight: Sequence[MatchResult]) -> Ranking:
    match_ids, played_tonight = {result.match_id for result in tonight}, _people_in(tonight)
    rated = {row.person_id: row for row in table if not row.provisional}
    earlier = (
        _without(match_ids, row, season) if person_id in played_tonight else row
        for person_id, row in rated.items()
    )
    before = {row.person_id: row.rating for row in earlier if not row.provisional}
    ranks_before, ranks_now = _ranks(before), _ranks({i: rated[i].rating for i in before})
    scores = {row.person_id: Score(row.wins, row.matches) for row in table if row.provisional}
    for person_id, row in rated.items():
        margin = round((row.high - row.low) / 2)
        score = Score(row.wins, row.matches, row.rank, round(row.rating), margin)
        if person_id in before:
            gain = round(row.rating) - round(before[person_id])
            score = score._replace(
                gain=gain if person_id in played_tonight else None,
                rank_before=ranks_before[person_id],
                climb=ranks_before[person_id] - ranks_now[person_id],
            )
        scores[person_id] = score
    return Ranking(scores, len(rated), len(season.results))


def _without(match_ids: Collection[str], row: Standing, season: Season) -> Standing:
    """A standing without some matches, and without the points that they brought."""
    matches, rating, last = row.matches, row.rating, float(FIRST_RATING)
    for point in season.history(row.person_id):
        if point.match_id in match_ids:
            matches, rating = matches - 1, rating - (point.rating - last)
        last = point.rating
    return row._replace(matches=matches, rating=round(rating, 1))


def _ranks(ratings: Mapping[str, float]) -> dict[str, int]:
    rising = sorted(ratings.values())
    return {key: 1 + len(rising) - bisect_right(rising, each) for key, each in ratings.items()}


def _in_order(rows: Iterable[TableRow]) -> list[TableRow]:
    """The rows by rank. Newcomers follow by their wins, since their ratings are hidden."""

    def order(row: TableRow) -> tuple[object, ...]:
        score = row.score or Score(0, 0)
        return score.rank or inf, -score.wins, not row.score, score.matches, alphabetical(row.name)

    return sorted(rows, key=order)

"""The season as one open room sees it: a table for its board, and a record for each phone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.people import People, Person
from hiddenroles.club.ratings import FIRST_RATING, Season, Standing
from hiddenroles.club.results import MatchResult, read_results
from hiddenroles.engine.text import identity
from hiddenroles.store.sources import find

MOST_ROWS = 16
LEADERS = 3
NIGHT_SECONDS = 8 * 3600
"""A room can stay open for weeks. After a break this long, it is another evening."""


class Present(NamedTuple):
    player_id: str
    name: str
    session_id: str


class Gathering(NamedTuple):
    """An open room. It has no bots among its `players`."""

    session_id: str
    players: tuple[Present, ...]
    since: float
    """When its season began."""


class Place(NamedTuple):
    """Someone's standing now, and as the evening began if they had one then."""

    now: Standing
    before: Standing | None
    climb: int
    """The places gained among those who had one then. Nobody falls because newcomers came."""

    @property
    def gain(self) -> int:
        return round(self.now.rating) - round(self.before.rating if self.before else FIRST_RATING)

    @property
    def has_played_tonight(self) -> bool:
        return not self.before or self.before.matches < self.now.matches


class Row(NamedTuple):
    name: str
    """A nickname of this room, another person's name, or "" for one whom it may not name."""
    player_id: str | None
    """Only those in the room have it."""
    place: Place | None
    """None for a player with no match in this table."""


class Table(NamedTuple):
    """The part of a table that a board shows, best first."""

    rows: tuple[Row, ...]
    people: int
    matches: int


class OwnRecord(NamedTuple):
    places: Mapping[str, tuple[Place, int]]
    """A player's place and the number of people, overall under "" and in each of their games."""
    is_new: bool
    """Whether they have no match in any season."""


class Report(NamedTuple):
    tables: Mapping[str, Table]
    """Overall under "", and for each game."""
    records: Mapping[str, OwnRecord]
    """By `player_id`."""


def reports(
    folder: Path, gatherings: Sequence[Gathering], games: Sequence[str], now: float
) -> list[Report]:
    """One for each room. The matches are read once for all, and simulated ones are left out."""
    sources = [source for source in find([folder])[0] if not source.header.simulated]
    people = read_people(sources, [player for room in gatherings for player in room.players])
    results = read_results(sources, people)
    rated = {seat.person for result in results for seat in result.seats}

    @cache
    def season(since: float, game: str) -> Season:
        return Season(r for r in results if r.started_at >= since and game in ("", r.game.name))

    def report(room: Gathering) -> Report:
        here, began = _persons(room, people), _evening_began(room, results, now)
        known = _known_to(room, here.values(), people)
        tables: dict[str, Table] = {}
        own: dict[str, dict[str, tuple[Place, int]]] = {each.player_id: {} for each in room.players}
        for game in "", *games:
            ratings = season(room.since, game)
            places = _places(_by_person(ratings.table()), _by_person(ratings.table(before=began)))
            rows = _rows(room, here, places, known)
            tables[game] = Table(rows, len(places), len(ratings.results))
            for row in rows:
                if row.player_id and row.place:
                    own[row.player_id][game] = row.place, len(places)
        old_hands = {player_id for player_id, person in here.items() if person.name in rated}
        return Report(tables, {i: OwnRecord(own[i], i not in old_hands) for i in own})

    return [report(room) for room in gatherings]


def _by_person(table: Iterable[Standing]) -> dict[str, Standing]:
    """The rows lose their names, so that no page can get one but through `Row.name`."""
    return {row.person: row._replace(person="") for row in table}


def _places(now: Mapping[str, Standing], before: Mapping[str, Standing]) -> dict[str, Place]:
    regulars = [row.rank for name, row in now.items() if name in before]

    def climb(name: str) -> int:
        rank_among_regulars = 1 + bisect_left(regulars, now[name].rank)
        return before[name].rank - rank_among_regulars if name in before else 0

    return {name: Place(row, before.get(name), climb(name)) for name, row in now.items()}


def _persons(room: Gathering, people: People) -> dict[str, Person]:
    """By `player_id`. Until Šárka and Sarka have played together, both can pass for one person."""
    claims: dict[Person, list[tuple[bool, bool, str]]] = {}
    for player_id, name, _session_id in room.players:
        if person := people.of(player_id):
            played = [visit for visit in person.visits if visit.match_ids]
            has_played = any(visit.player_id == player_id for visit in played)
            used = {identity(nickname) for visit in played for nickname in visit.nicknames}
            claims.setdefault(person, []).append((has_played, identity(name) in used, player_id))
    return {max(rivals)[-1]: person for person, rivals in claims.items()}


def _evening_began(room: Gathering, results: Sequence[MatchResult], now: float) -> float:
    began = inf
    for result in reversed(results):
        if result.session_id == room.session_id:
            if min(began, now) - result.started_at > NIGHT_SECONDS:
                break
            began = result.started_at
    return began


def _known_to(room: Gathering, here: Iterable[Person], people: People) -> set[str]:
    """Whom the board may name: who has played in this room, or with half of those in it.

    Anyone with the code can join under any nickname, so one acquaintance is never enough.
    """
    evenings = {p.name: {v.session_id for v in p.visits if v.match_ids} for p in people.all}
    company = [evenings[person.name] - {room.session_id} for person in here]
    met = Counter(
        name for name, theirs in evenings.items() for ours in company if not theirs.isdisjoint(ours)
    )
    enough = max(2, len(company) / 2)
    return {
        name
        for name, theirs in evenings.items()
        if room.session_id in theirs or met[name] >= enough
    }


def _rows(
    room: Gathering, here: Mapping[str, Person], places: Mapping[str, Place], known: set[str]
) -> tuple[Row, ...]:
    """Everyone in the room, the leaders, and then the best of those whom it may name."""
    rows = [
        Row(name, player_id, places.get(here[player_id].name) if player_id in here else None)
        for player_id, name, _session_id in room.players
    ]
    listed = {person.name for person in here.values()}
    others = [
        Row(name if name in known else "", None, place)
        for name, place in places.items()
        if name not in listed and (name in known or place.now.rank <= LEADERS)
    ]
    rows += others[: MOST_ROWS - len(rows)]
    return tuple(sorted(rows, key=lambda row: row.place.now.rank if row.place else inf))

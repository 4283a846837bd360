"""The conditions of `Archive.filter`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from math import inf
from typing import TypeAlias, TypeVar

import pandas as pd

from hiddenroles.club.people import People, several_people
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.games import game_named
from hiddenroles.kit.record import Header
from hiddenroles.progress import progress_bar
from hiddenroles.store.club import Person
from hiddenroles.store.sources import Source, excerpts

T = TypeVar("T")
OneOrMore: TypeAlias = T | Iterable[T]
_DAYS_END = time.max.replace(fold=1)  # Where clocks go back at midnight, the later of the two.


def given_conditions(**conditions: object) -> dict[str, object]:
    """The conditions that are set. A tuple, a set or a column of a frame becomes a list."""
    return {name: _plain(value) for name, value in conditions.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [None if pd.isna(each) is True else each for each in value]
    return value


def matching(
    sources: Sequence[Source], conditions: Mapping[str, object], people: People, by_group: bool
) -> list[Source]:
    """The matches that meet every condition. `by_group`: this or an earlier filter names groups."""
    given = {name: each if isinstance(each, list) else [each] for name, each in conditions.items()}
    first = min((_timestamp(each, time.min) for each in given.get("since", [])), default=-inf)
    last = max((_timestamp(each, _DAYS_END) for each in given.get("until", [])), default=inf)
    allowed = {name: set(map(read, given[name])) for name, read in _EQUAL.items() if name in given}
    if "group" in given:
        groups = {None if pd.isna(n) else people.group_named(str(n)) for n in given["group"]}
        sources = [source for source in sources if people.group_of(source.header) in groups]
    if "person" in given:
        homes = {people.deal(source.header).home for source in sources}
        found = (find_person(name, people, homes, by_group) for name in _texts(given["person"]))
        allowed["match_id"] = {*people.match_ids({each.person_id for each in found if each})}

    def wanted(header: Header) -> bool:
        # In milliseconds, like `matches.started_at`, so that its values work as bounds.
        return first <= round(header.started_at * 1000) / 1000 <= last and all(
            getattr(header, name) in values for name, values in allowed.items()
        )

    chosen = [source for source in sources if wanted(source.header)] if all(given.values()) else []
    return _played_by(_texts(given["player"]), chosen) if "player" in given else chosen


def find_person(text: str, people: People, homes: Collection[str], by_group: bool) -> Person | None:
    """The person of these homes with this id, name or nickname. An ambiguous text is refused.

    Unless groups were chosen, the closest name anywhere counts, so Jiří never stands in for Jiri.
    """
    found = [each for each in people.find(text, homes if by_group else None) if each.home in homes]
    if len(found) > 1:
        raise several_people(text, (people.names[person.person_id] for person in found))
    return found[0] if found else None


def _texts(values: Iterable[object]) -> list[str]:
    """The distinct texts, without the missing values that a column of people has for bots."""
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


_EQUAL: dict[str, Callable[[object], object]] = {
    "game": lambda name: name and game_named(str(name)),
    "room": lambda code: str(code).upper(),
    "session_id": lambda session_id: session_id,
    "simulated": lambda simulated: simulated,
}


def _played_by(players: list[str], sources: list[Source]) -> list[Source]:
    nicknames, ids = set(map(identity, players)), set(players)
    with progress_bar("Finding the player", len(sources), "matches") as bar:
        played = {
            match.header.match_id
            for match in excerpts(bar.over(sources))
            if not nicknames.isdisjoint(map(identity, match.names))
            or any(seat.player_id in ids for seat in match.header.players)
        }
    return [source for source in sources if source.header.match_id in played]


def _timestamp(bound: object, time_of_day: time) -> float:
    """A bound in seconds since 1970. With no zone of its own, it is on this computer's clock."""
    if isinstance(bound, str):
        with suppress(ValueError):
            is_day = len(bound) <= len("2030-01-31")
            bound = date.fromisoformat(bound) if is_day else datetime.fromisoformat(bound)
    if not isinstance(bound, date):
        raise Refusal(
            "bad_date",
            "“{text}” is not a date. Write it as 2030-01-31 or 2030-01-31 18:00.",
            text=bound,
        )
    # Always a plain datetime, since pandas takes a Timestamp with no zone for UTC.
    moment = datetime.combine(bound, bound.timetz() if isinstance(bound, datetime) else time_of_day)
    try:
        return moment.timestamp()
    except (OSError, OverflowError, ValueError):  # The system's calendar ends sooner than Python's.
        return moment.replace(tzinfo=UTC).timestamp()

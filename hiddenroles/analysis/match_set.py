"""A set of ended matches with who played them, and its filters. It underlies `Archive`."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from functools import cached_property
from math import inf
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hiddenroles.analysis.tables import SHARED, ArchiveTable, tables_of
from hiddenroles.club.people import People, several_people
from hiddenroles.club.results import MatchResult, read_results
from hiddenroles.engine.refusal import Refusal, not_among
from hiddenroles.engine.text import identity
from hiddenroles.games import GAMES, game_named
from hiddenroles.games.table_names import full_name, with_released
from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Header
from hiddenroles.progress import progress_bar
from hiddenroles.store.club import Person
from hiddenroles.store.folder import DATABASE, data_folder
from hiddenroles.store.sources import Source, excerpts, find

_COMPARED_AS_GIVEN = ("session_id", "simulated")
_DAYS_END = time.max.replace(fold=1)  # Where clocks go back at midnight, the later of the two.


class Recipe(NamedTuple):
    """How a set of matches was made, so that it can be made again with those ended since."""

    paths: tuple[Path, ...] = ()
    filters: tuple[Mapping[str, object], ...] = ()

    def filtered(self, conditions: Mapping[str, object]) -> "Recipe":
        return Recipe(self.paths, (*self.filters, conditions)) if conditions else self

    def make(self) -> "MatchSet":
        """With no paths, it reads the default data folder, if anything has been played yet."""
        is_default = not self.paths and (data_folder() / DATABASE).exists()
        matches = load_matches([data_folder()] if is_default else self.paths)
        for conditions in self.filters:
            matches = matches.filter(conditions)
        return matches

    def editable_folder(self) -> Path | Refusal:
        """The one data folder that the matches come from, or why nothing can be changed."""
        places = {path.parent if path.name == DATABASE else path for path in self.paths}
        folder = next(iter(places), Path())
        if not places:
            why = N_("Nothing has been played yet, so there is nobody to edit.")
        elif len(places) > 1:
            why = N_(
                "Nothing can be changed here, since these matches come from several places. "
                "Open one data folder at a time."
            )
        elif not folder.is_dir():
            why = N_(
                "Nothing can be changed here, since these matches come from a lone file, "
                "such as a backup. Open the data folder instead."
            )
        elif all(os.access(each, os.W_OK) for each in (folder, folder / DATABASE)):
            return folder
        else:
            why = N_("Nothing can be changed here, since the data folder {path} is read-only.")
            return Refusal("storage", why, path=folder)
        return Refusal("not_allowed", why)

    def as_python(self) -> str:
        def written(value: object) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(written, value))}]"
            return repr(str(value) if isinstance(value, date | Path) else value)

        calls = [f"hiddenroles.load({', '.join(map(written, self.paths))})"]
        for conditions in self.filters:
            calls.append(f"filter({', '.join(f'{k}={written(v)}' for k, v in conditions.items())})")
        return ".".join(calls)


@dataclass(frozen=True, eq=False)
class MatchSet:
    """Ended matches, oldest first. Each table is read when it is first asked for.

    A filter changes only `sources` and `recipe`, so evenings, names and columns stay as loaded.
    """

    sources: Sequence[Source]
    recipe: Recipe
    loaded: Sequence[Source]
    """All the matches, before any filter."""
    skipped: int
    """How many more are damaged."""
    missing_games: Mapping[str, int]
    """How many more there are of each game that is not installed."""
    people: People
    games: Sequence[AnyGame]
    """The games that have tables and columns here."""
    _frames: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    def part(self, sources: Iterable[Source]) -> "MatchSet":
        """A set of some of these matches. It shares no frames with this one."""
        return replace(self, sources=tuple(sources))

    def filter(self, conditions: Mapping[str, object]) -> "MatchSet":
        """The matches that meet those conditions of `Archive.filter` that are not None."""
        conditions = {name: _plain(each) for name, each in conditions.items() if each is not None}
        recipe = self.recipe.filtered(conditions)
        by_group = any("group" in each for each in recipe.filters)
        chosen = _matching(self.sources, conditions, self.people, by_group)
        return replace(self, sources=chosen, recipe=recipe)

    def source_of(self, match_id: str) -> Source:
        for source in self.sources:
            if source.header.match_id == match_id:
                return source
        raise Refusal("unknown_match", "No ended match has the id “{id}”.", id=match_id)

    @cached_property
    def results(self) -> list[MatchResult]:
        with progress_bar("Reading results", len(self.sources), "matches") as bar:
            return read_results(bar.over(self.sources), self.people)

    @cached_property
    def tables(self) -> dict[str, ArchiveTable]:
        """Every table by its full name, in the order of an export."""
        return self._tables_of(self.games)

    def _tables_of(self, games: Sequence[AnyGame]) -> dict[str, ArchiveTable]:
        titles = {source.header.session_id: source.title for source in self.sources}
        return tables_of(games, self.people, titles)

    def frame(self, name: str) -> pd.DataFrame:
        """The table of this full name. It is empty for a game with no match here."""
        if name not in self._frames:
            table = self.tables.get(name) or self._tables_of([*GAMES.values()])[name]
            with progress_bar(f"Reading {name}", len(self.sources), "matches") as bar:
                self._frames[name] = table.read(bar.over(self.sources))
        return self._frames[name]

    def frame_of_game(self, game: AnyGame, name: str) -> pd.DataFrame:
        """A game's own table, or else a shared one without other games' rows and settings."""
        own = [table.name for table in game.tables.own]
        if name in own:
            return self.frame(full_name(game, name))
        if name not in SHARED:
            raise _unknown_table(name, [*own, *SHARED])
        frame = self.frame(name)
        played = [each.header.match_id for each in self.sources if each.header.game is game]
        others = [full_name(g, each) for g in self.games if g is not game for each in g.settings]
        rows = frame[frame.match_id.isin(played)].reset_index(drop=True)
        return rows.drop(columns=others) if name == "matches" else rows

    def full_table_name(self, name: str) -> str:
        """The full name of the table that `Archive.table` gives when no game is named."""
        owners = {
            full_name(game, table.name): table.name
            for game in GAMES.values()
            for table in game.tables.own
        }
        namesakes = [full for full, bare in owners.items() if bare == name != full]
        played = [full for full in namesakes if full in self.tables]
        if name in SHARED or name in owners:
            if played:
                owner = self.tables[name].game
                warnings.warn(
                    f"This is {f'the game {owner.name}’s' if owner else 'the shared'} table "
                    f"{name!r}, and not {' or '.join(map(repr, played))}. Pass game= to choose.",
                    stacklevel=3,
                )
            return name
        if len(played or namesakes) == 1:
            return (played or namesakes)[0]
        if namesakes:
            raise not_among(
                "unknown_table", "Several games have a table “{name}”.", name, namesakes
            )
        raise _unknown_table(name, [*self.tables, *owners])


def _plain(value: object) -> object:
    """A condition's value, with a tuple, a set or a column of a frame as a list."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [None if pd.isna(each) is True else each for each in value]
    return value


def _unknown_table(name: str, known: Iterable[str]) -> Refusal:
    valid = dict.fromkeys(known)
    return not_among("unknown_table", "There is no table “{name}”.", name[:40], valid)


def load_matches(places: Sequence[Path]) -> MatchSet:
    """The ended matches of these data folders or database files."""
    sources, skipped, missing_games = find(places)
    paths = tuple(place.resolve() for place in places)
    # People are read at once, so that a later edit or a later namesake changes no table.
    people = People(paths).in_matches({source.header.match_id for source in sources})
    games = with_released(source.header.game for source in sources)
    return MatchSet(sources, Recipe(paths), sources, skipped, missing_games, people, games)


def _matching(
    sources: Sequence[Source], conditions: Mapping[str, object], people: People, by_group: bool
) -> list[Source]:
    """The matches that meet every condition. `by_group`: this or an earlier filter names groups."""
    given = {name: each if isinstance(each, list) else [each] for name, each in conditions.items()}
    first = min((_timestamp(each, time.min) for each in given.get("since", [])), default=-inf)
    last = max((_timestamp(each, _DAYS_END) for each in given.get("until", [])), default=inf)
    allowed = {name: set(each) for name, each in given.items() if name in _COMPARED_AS_GIVEN}
    if "game" in given:
        allowed["game"] = {name and game_named(str(name)) for name in given["game"]}
    if "room" in given:
        allowed["room"] = {str(code).upper() for code in given["room"]}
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
        why = N_("“{text}” is not a date. Write it as 2030-01-31 or 2030-01-31 18:00.")
        raise Refusal("bad_date", why, text=bound)
    # Always a plain datetime, since pandas takes a Timestamp with no zone for UTC.
    moment = datetime.combine(bound, bound.timetz() if isinstance(bound, datetime) else time_of_day)
    try:
        return moment.timestamp()
    except (OSError, OverflowError, ValueError):  # The system's calendar ends sooner than Python's.
        return moment.replace(tzinfo=UTC).timestamp()

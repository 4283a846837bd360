"""A set of ended matches with who played them: what an `Archive` and the Explorer both read."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hiddenroles.analysis.filtering import matching
from hiddenroles.analysis.tables import SHARED, ArchiveTable, tables_of
from hiddenroles.club.people import People
from hiddenroles.club.results import MatchResult, read_results
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.games.table_names import full_name, with_released
from hiddenroles.kit.game import AnyGame
from hiddenroles.progress import progress_bar
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.sources import Source, find


class Recipe(NamedTuple):
    """How a set of matches was made, so that it can be made again with those ended since."""

    paths: tuple[Path, ...] = ()
    filters: tuple[Mapping[str, object], ...] = ()

    def filtered(self, conditions: Mapping[str, object]) -> "Recipe":
        return Recipe(self.paths, (*self.filters, conditions)) if conditions else self

    def make(self) -> "MatchSet":
        matches = load_matches(self.paths)
        for conditions in self.filters:
            matches = matches.filter(conditions)
        return matches

    def editable_folder(self) -> Path | Refusal:
        """The one data folder that the matches come from, or why nothing can be changed."""
        places = {path.parent if path.name == DATABASE else path for path in self.paths}
        if not places:
            return Refusal(
                "not_allowed", "Nothing has been played yet, so there is nobody to edit."
            )
        folder = places.pop()
        if places:
            return Refusal(
                "not_allowed",
                "Nothing can be changed here, since these matches come from several places. "
                "Open one data folder at a time.",
            )
        if not folder.is_dir():
            return Refusal(
                "not_allowed",
                "Nothing can be changed here, since these matches come from a lone file, "
                "such as a backup. Open the data folder instead.",
            )
        if not all(os.access(each, os.W_OK) for each in (folder, folder / DATABASE)):
            return Refusal(
                "storage",
                "Nothing can be changed here, since the data folder {path} is read-only.",
                path=folder,
            )
        return folder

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
        """The matches that meet the conditions of `Archive.filter`."""
        recipe = self.recipe.filtered(conditions)
        by_group = any("group" in each for each in recipe.filters)
        chosen = matching(self.sources, conditions, self.people, by_group)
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
            raise Refusal(
                "unknown_table",
                "Several games have a table “{name}”. Choose from: {valid}.",
                name=name,
                valid=", ".join(namesakes),
            )
        raise _unknown_table(name, [*self.tables, *owners])


def _unknown_table(name: str, valid: Iterable[str]) -> Refusal:
    return Refusal(
        "unknown_table",
        "There is no table “{name}”. Choose from: {valid}.",
        name=name[:40],
        valid=", ".join(dict.fromkeys(valid)),
    )


def load_matches(places: Sequence[Path]) -> MatchSet:
    """The ended matches of these data folders or database files."""
    sources, skipped, missing_games = find(places)
    paths = tuple(place.resolve() for place in places)
    # People are read at once, so that a later edit or a later namesake changes no table.
    people = People(paths).in_matches({source.header.match_id for source in sources})
    games = with_released(source.header.game for source in sources)
    return MatchSet(sources, Recipe(paths), sources, skipped, missing_games, people, games)

"""Ended matches from one or more data folders, as tables and summaries."""

import os
import warnings
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from hiddenroles.analysis import display, summaries
from hiddenroles.analysis.columns import GAME_TABLES, TABLES, read_table
from hiddenroles.analysis.filtering import OneOrMore, given_conditions, meeting
from hiddenroles.analysis.standings import standings
from hiddenroles.club.people import People
from hiddenroles.club.results import MatchResult, read_results
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import game_named
from hiddenroles.games.insider import summaries as insider_summaries
from hiddenroles.games.rozvrat import summaries as rozvrat_summaries
from hiddenroles.kit.summaries import By
from hiddenroles.store.folder import DATABASE, data_folder, left_behind, user_path
from hiddenroles.store.sources import Source, find

if TYPE_CHECKING:
    from panel.viewable import Viewable

LATEST_SHOWN = 5


def load(*paths: str | os.PathLike[str]) -> "Archive":
    """Open data folders or database files, or else the default data folder.

    It only reads, and is safe beside a running server. A match in several of them counts once.
    A damaged match is skipped, with a warning.
    """
    places = [user_path(path) for path in paths] or [data_folder()]
    for notice in [] if paths else left_behind():
        warnings.warn(str(notice), stacklevel=2)
    if not paths and not (places[0] / DATABASE).exists():  # Nothing has been played yet.
        return Archive([])
    sources, skipped = find(places)
    archive = Archive(sources, recipe=Recipe(tuple(place.resolve() for place in places)))
    archive._skipped = skipped
    return archive


class Recipe(NamedTuple):
    """How an archive was made, so that it can be made again with the matches ended since."""

    paths: tuple[Path, ...] = ()
    filters: tuple[Mapping[str, Any], ...] = ()

    def filtered(self, conditions: Mapping[str, object]) -> "Recipe":
        given = {name: value for name, value in conditions.items() if value is not None}
        return Recipe(self.paths, (*self.filters, given)) if given else self

    def make(self) -> "Archive":
        archive = load(*self.paths)
        for conditions in self.filters:
            archive = archive.filter(**conditions)
        return archive

    def as_python(self) -> str:
        def written(value: object) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(written, value))}]"
            return repr(str(value) if isinstance(value, date | Path) else value)

        calls = [f"hiddenroles.load({', '.join(map(written, self.paths))})"]
        for conditions in self.filters:
            calls.append(f"filter({', '.join(f'{k}={written(v)}' for k, v in conditions.items())})")
        return ".".join(calls)


class Archive:
    """The matches that had ended at `load`. Each table is read when it is first used.

    Summaries take `by`, a column or a list of columns, and give one row a group: its count `n`,
    a `rate` or a `median`, and the 95% confidence interval from `low` to `high`. They leave
    simulated matches out, or with `include_simulated` give them rows of their own.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        whole: "Archive | None" = None,
        recipe: Recipe | None = None,
    ) -> None:
        self._recipe = recipe or Recipe()
        self._sources = tuple(sources)
        self._whole = whole
        """What it was filtered from. A filter changes neither an evening nor who is who."""
        self._people: People = whole._people if whole is not None else self._read_people()
        self._skipped = 0

    @cached_property
    def matches(self) -> pd.DataFrame:
        """One row a match, oldest first."""
        return self._read("matches")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """One row for each player in a match."""
        return self._read("seats")

    @cached_property
    def insider(self) -> pd.DataFrame:
        """One row a match of Zasvěcenec."""
        return self._read("insider")

    @cached_property
    def answers(self) -> pd.DataFrame:
        """One row for each answer that a Leader tallied."""
        return self._read("answers")

    @cached_property
    def votes(self) -> pd.DataFrame:
        """One row for each ballot cast on a phone."""
        return self._read("votes")

    @cached_property
    def actions(self) -> pd.DataFrame:
        """One row for each Rozvrat player and round."""
        return self._read("actions")

    @cached_property
    def holdings(self) -> pd.DataFrame:
        """One row for each cell of Rozvrat's matrix after each round."""
        return self._read("holdings")

    @cached_property
    def events(self) -> pd.DataFrame:
        """One row for each recorded event."""
        return self._read("events")

    def __getattr__(self, name: str) -> pd.DataFrame:
        """A table of any other game, under its name."""
        if name not in GAME_TABLES:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        table = vars(self)[name] = self._read(name)
        return table

    def match(self, match_id: str) -> display.ArchivedMatch:
        """One match, for the chart functions. In a notebook it draws its debrief."""
        for source in self._sources:
            if source.header.match_id == match_id:
                return display.archived_match(source, self._evening_of(source), self._people)
        raise Refusal("unknown_match", "No ended match has the id “{id}”.", id=match_id)

    def filter(
        self,
        *,
        game: OneOrMore[str] | None = None,
        since: OneOrMore[date | str] | None = None,
        until: OneOrMore[date | str] | None = None,
        room: OneOrMore[str] | None = None,
        session_id: OneOrMore[str] | None = None,
        player: OneOrMore[str] | None = None,
        simulated: OneOrMore[bool] | None = None,
        person: OneOrMore[str] | None = None,
        group: OneOrMore[str | None] = None,
    ) -> "Archive":
        """A smaller archive: the whole matches that meet every given condition.

        A condition can be a list, and is then met by any of its values.
        `since` and `until` bound a match's start, inclusively, in this computer's time zone unless
        they name another. A date means that whole day. `player` is a nickname or a `player_id`,
        and `person` is a name or a `person_id`. `group` is a group's name, and in a list `None`
        stands for no group. An unknown group is refused, and so is a name of several people.
        """
        conditions = given_conditions(
            game=game, since=since, until=until, room=room, session_id=session_id,
            player=player, simulated=simulated, person=person, group=group,
        )  # fmt: skip
        recipe = self._recipe.filtered(conditions)
        by_group = any("group" in each for each in recipe.filters)
        return self._part(meeting(self._sources, conditions, self._people, by_group), recipe)

    def standings(
        self, game: str | None = None, *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """A row a person, group by group, with the best first and the `provisional` last.

        Each group is rated and ranked by itself, and so is each room that has none. Everyone
        starts at 1500, and the 95% interval runs from `low` to `high`. Without `game`, all games
        count towards one rating. Filter by dates first for a season.
        """
        wanted = None if game is None else game_named(game)
        results = self._summarised(include_simulated)._results
        return standings((each for each in results if wanted in (None, each.game)), self._people)

    def export(
        self,
        out_dir: str | os.PathLike[str],
        format: str = "csv",
        anonymous: bool = False,
        *,
        link_people: bool = False,
    ) -> list[Path]:
        """Write every table as "csv", "parquet" or "xlsx", and give the files' paths.

        An anonymous export has coarse times, no typed text, and fresh pseudonyms and ids for each
        evening. With `link_people`, a person and a group keep theirs across evenings.
        It is refused in a folder that holds an export with names, and so is the reverse.
        """
        from hiddenroles.analysis.export import export  # It builds on this module.

        return export(self, out_dir, format, anonymous, link_people=link_people)

    def dashboard(self, lang: str = "en") -> "Viewable":
        """The Explorer over these matches, as a Panel object. A notebook shows it."""
        from hiddenroles.web.explorer.page import notebook_explorer  # Panel is slow to import.

        return notebook_explorer(self, lang)

    def win_rates(self, by: By = "role", *, include_simulated: bool = False) -> pd.DataFrame:
        """How often a seat wins, by game and by any columns of `seats` and `matches`."""
        data = self._summarised(include_simulated)
        return summaries.win_rates(data.matches, data.seats, by)

    def guess_times(
        self, by: By = "difficulty", *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """Median seconds to a guess, by columns of `insider` and `matches`.

        `n` counts the guessed words, and `missed` those that nobody guessed in time.
        """
        data = self._summarised(include_simulated)
        return insider_summaries.guess_times(data.matches, data.insider, by)

    def accusations(self, by: By = "players", *, include_simulated: bool = False) -> pd.DataFrame:
        """How often a group's deciding vote is right, by columns of `insider` and `matches`."""
        data = self._summarised(include_simulated)
        return insider_summaries.accusations(data.matches, data.insider, by)

    def match_lengths(self, by: By = "players", *, include_simulated: bool = False) -> pd.DataFrame:
        """Median minutes, and rounds of Rozvrat, by game and by columns of `matches`."""
        return summaries.match_lengths(self._summarised(include_simulated).matches, by)

    def actions_against_winning(
        self, by: By = (), *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """Rozvrat's win rate by the share of a player's choices that went to each action."""
        data = self._summarised(include_simulated)
        return rozvrat_summaries.actions_against_winning(data.matches, data.seats, data.actions, by)

    @property
    def _root(self) -> "Archive":
        return self if self._whole is None else self._whole

    def _read_people(self) -> People:
        """At once, so that a later edit or a later namesake changes no table of this archive."""
        paths = self._recipe.paths or dict.fromkeys(source.path for source in self._sources)
        return People(paths).in_matches({source.header.match_id for source in self._sources})

    def _read(self, table: str) -> pd.DataFrame:
        return read_table(table, self._sources, self._people)

    def _evening_of(self, source: Source) -> list[Source]:
        deal = self._people.deal
        evening_id = deal(source.header).evening_id
        return [each for each in self._root._sources if deal(each.header).evening_id == evening_id]

    @cached_property
    def _results(self) -> list[MatchResult]:
        return read_results(self._sources, self._people)

    def _part(self, sources: Iterable[Source], recipe: Recipe | None = None) -> "Archive":
        """An archive of some of these matches, with frames of its own."""
        return Archive(sources, self._root, recipe)

    def _summarised(self, include_simulated: bool) -> "Archive":
        if include_simulated or len(self._real) == len(self):
            return self
        if not self._real:
            message = "Every match here is simulated. Pass include_simulated=True to count them."
            warnings.warn(message, stacklevel=3)
        return self._real

    @cached_property
    def _real(self) -> "Archive":
        return self.filter(simulated=False)

    def __len__(self) -> int:
        return len(self._sources)

    def __repr__(self) -> str:
        simulated = len(self) - len(self._real)
        return f"<Archive: {len(self)} ended, {simulated} simulated. Tables: {', '.join(TABLES)}>"

    def _repr_html_(self) -> str:
        latest = self._part(self._sources[-LATEST_SHOWN:])
        headers = [source.header for source in self._sources]
        return display.overview(headers, self._people, latest.matches, latest.seats)

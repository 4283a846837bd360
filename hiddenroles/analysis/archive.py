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
from hiddenroles.analysis.columns import GAME_TABLES, INTEGER, NUMBER, TABLES, TEXT, read_table
from hiddenroles.analysis.filtering import OneOrMore, given_conditions, meeting
from hiddenroles.club.people import People
from hiddenroles.club.ratings import Season, Standing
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
        self._skipped = 0

    @cached_property
    def matches(self) -> pd.DataFrame:
        """One row a match, oldest first."""
        return read_table("matches", self._sources)

    @cached_property
    def seats(self) -> pd.DataFrame:
        """One row for each player in a match."""
        return read_table("seats", self._sources, self._people)

    @cached_property
    def insider(self) -> pd.DataFrame:
        """One row a match of Zasvěcenec."""
        return read_table("insider", self._sources)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """One row for each answer that a Leader tallied."""
        return read_table("answers", self._sources)

    @cached_property
    def votes(self) -> pd.DataFrame:
        """One row for each ballot cast on a phone."""
        return read_table("votes", self._sources)

    @cached_property
    def actions(self) -> pd.DataFrame:
        """One row for each Rozvrat player and round."""
        return read_table("actions", self._sources)

    @cached_property
    def holdings(self) -> pd.DataFrame:
        """One row for each cell of Rozvrat's matrix after each round."""
        return read_table("holdings", self._sources)

    @cached_property
    def events(self) -> pd.DataFrame:
        """One row for each recorded event."""
        return read_table("events", self._sources)

    def __getattr__(self, name: str) -> pd.DataFrame:
        """A table of any other game, under its name."""
        if name not in GAME_TABLES:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        table = vars(self)[name] = read_table(name, self._sources)
        return table

    def match(self, match_id: str) -> display.ArchivedMatch:
        """One match, for the chart functions. In a notebook it draws its debrief."""
        for source in self._sources:
            if source.header.match_id == match_id:
                persons = self._people.names_in(source.header)
                return display.archived_match(source, self._root._sources, persons)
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
    ) -> "Archive":
        """A smaller archive: the whole matches that meet every given condition.

        A condition can be a list, and is then met by any of its values.
        `since` and `until` bound a match's start, inclusively, in this computer's time zone unless
        they name another. A date means that whole day. `player` is a nickname or a `player_id`,
        and `person` is a name from `seats.person`.
        """
        conditions = given_conditions(
            game=game, since=since, until=until, room=room, session_id=session_id,
            player=player, simulated=simulated, person=person,
        )  # fmt: skip
        chosen = meeting(self._sources, conditions, lambda: self._people)
        return self._part(chosen, self._recipe.filtered(conditions))

    def standings(
        self, game: str | None = None, *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """A row a person, best first, by the ratings that these matches give.

        Everyone starts at 1500, and the 95% interval runs from `low` to `high`. Without `game`,
        all games count towards one rating. Filter by dates first for a season.
        """
        table = self._summarised(include_simulated)._season(game).table(self._people.names)
        types = [INTEGER, TEXT, INTEGER, INTEGER, NUMBER, NUMBER, NUMBER, TEXT]
        frame = pd.DataFrame(table, columns=Standing._fields)
        return frame.astype(dict(zip(Standing._fields, types, strict=True)))

    def export(
        self, out_dir: str | os.PathLike[str], format: str = "csv", anonymous: bool = False
    ) -> list[Path]:
        """Write every table as "csv", "parquet" or "xlsx", and give the files' paths.

        An anonymous export has fresh pseudonyms and ids, coarse times, and no typed text.
        It is refused in a folder that holds an export with names, and so is the reverse.
        """
        from hiddenroles.analysis.export import export  # It builds on this module.

        return export(self, out_dir, format, anonymous)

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

    @cached_property
    def _people(self) -> People:
        if self._whole is not None:
            return self._whole._people
        return People(dict.fromkeys(source.path for source in self._sources))

    @cached_property
    def _results(self) -> list[MatchResult]:
        return read_results(self._sources, self._people)

    def _season(self, game: str | None = None) -> Season:
        """The ratings from all of these matches, or from those of one game."""
        wanted = None if game is None else game_named(game)
        return Season(result for result in self._results if wanted in (None, result.game))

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
        return display.overview(headers, latest.matches, latest.seats)

"""Ended matches from one or more data folders, as tables and summaries."""

import os
import warnings
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import pandas as pd

from hiddenroles.analysis import display, summaries
from hiddenroles.analysis.export import export
from hiddenroles.analysis.match_set import MatchSet, Recipe
from hiddenroles.games import game_named
from hiddenroles.games.insider import summaries as insider_summaries
from hiddenroles.games.rozvrat import summaries as rozvrat_summaries
from hiddenroles.kit.summaries import By
from hiddenroles.progress import progress_bar
from hiddenroles.store.folder import left_behind, user_path

if TYPE_CHECKING:
    from panel.viewable import Viewable

T = TypeVar("T")
OneOrMore: TypeAlias = T | Iterable[T]


def load(*paths: str | os.PathLike[str]) -> "Archive":
    """Open data folders or database files, or else the default data folder.

    It only reads, and is safe beside a running server. A match in several of them counts once.
    A damaged match is skipped with a warning, and so is one of a game that is not installed.
    """
    for notice in [] if paths else left_behind():
        warnings.warn(str(notice), stacklevel=2)
    return Archive(Recipe(tuple(map(user_path, paths))).make())


def _table(name: str, about: str) -> property:
    return property(lambda archive: archive._set.frame(name), doc=about)


class Archive:
    """The matches that had ended at `load`. Each table is read when it is first used.

    Summaries take `by`, a column or a list of columns, and give one row a group: its count `n`,
    a `rate` or a `median`, and the 95% confidence interval from `low` to `high`. They leave
    simulated matches out, or with `include_simulated` give them rows of their own.
    """

    def __init__(self, matches: MatchSet) -> None:
        self._set = matches

    matches = _table("matches", "One row a match, oldest first.")
    seats = _table("seats", "One row for each player in a match.")
    insider = _table("insider", "One row a match of Zasvěcenec.")
    answers = _table("answers", "One row for each answer that a Leader tallied.")
    votes = _table("votes", "One row for each ballot of Zasvěcenec that was cast on a phone.")
    questions = _table("questions", "One row for each typed question that a Leader answered.")
    actions = _table("actions", "One row for each Rozvrat player and round.")
    holdings = _table("holdings", "One row for each cell of Rozvrat's matrix after each round.")
    events = _table("events", "One row for each recorded event.")

    def table(self, name: str, game: str | None = None) -> pd.DataFrame:
        """Any game's table, such as `table("votes", "werewolf")` or `table("werewolf.votes")`.

        With `game`, it is that game's own table, or else its part of `matches`, `seats` or
        `events`. Without it, an attribute's name gives that attribute's table, and warns if another
        game here has a table of that name. Any other name must belong to just one game.
        """
        if game is None:
            return self._set.frame(self._set.full_table_name(str(name)))
        return self._set.frame_of_game(game_named(game), str(name))

    def match(self, match_id: str) -> display.ArchivedMatch:
        """One match, for the chart functions. In a notebook it draws its debrief."""
        return display.archived_match(self._set, match_id)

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
        conditions = {
            "game": game, "since": since, "until": until, "room": room, "session_id": session_id,
            "player": player, "simulated": simulated, "person": person, "group": group,
        }  # fmt: skip
        return Archive(self._set.filter(conditions))

    def standings(
        self, game: str | None = None, *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """A row a person, group by group, with the best first and the `provisional` last.

        Each group is rated and ranked by itself, and so is each room that has none. Everyone
        starts at 1500, and the 95% interval runs from `low` to `high`. Without `game`, all games
        count towards one rating. Filter by dates first for a season.
        """
        wanted = None if game is None else game_named(game)
        results = self._summarised(include_simulated)._set.results
        of_game = (each for each in results if wanted in (None, each.game))
        return summaries.standings(of_game, self._set.people)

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
        with progress_bar("Exporting") as bar:
            return export(self._set, out_dir, format, anonymous, bar.reach, link_people=link_people)

    def dashboard(self, lang: str = "en") -> "Viewable":
        """The Explorer over these matches, as a Panel object. A notebook shows it."""
        from hiddenroles.web.explorer.page import notebook_explorer  # Panel is slow to import.

        return notebook_explorer(self._set, lang)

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
        """Median minutes, and rounds where there are any, by game and by columns of `matches`."""
        return summaries.match_lengths(self._summarised(include_simulated).matches, by)

    def actions_against_winning(
        self, by: By = (), *, include_simulated: bool = False
    ) -> pd.DataFrame:
        """Rozvrat's win rate by the share of a player's choices that went to each action."""
        data = self._summarised(include_simulated)
        return rozvrat_summaries.actions_against_winning(data.matches, data.seats, data.actions, by)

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
        return len(self._set.sources)

    def __repr__(self) -> str:
        simulated, tables = len(self) - len(self._real), ", ".join(self._set.tables)
        return f"<Archive: {len(self)} ended, {simulated} simulated. Tables: {tables}>"

    def _repr_html_(self) -> str:
        return display.overview(self._set)

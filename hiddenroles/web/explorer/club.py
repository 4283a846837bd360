"""The questions of the tabs Season and People. On a server, a worker process answers."""

import dataclasses
import os
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hiddenroles.analysis.profile import Profile, profile_of
from hiddenroles.club.ratings import Season, Standing
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.club import Person
from hiddenroles.store.edits import Edit
from hiddenroles.store.folder import DATABASE
from hiddenroles.web.explorer import days, groups
from hiddenroles.web.explorer.index import MatchIndex, Selection
from hiddenroles.web.explorer.query import Query


class SeasonAnswer(NamedTuple):
    selection: Selection
    """Its line of Python gives the table."""
    table: list[Standing]
    matches: int
    """How many count."""
    has_simulated: bool
    person: Standing | None
    profile: Profile | None


def season_of(index: MatchIndex, query: Query, name: str) -> SeasonAnswer:
    """The table, and the page of the person of that name if they are in it."""
    query = replace(query, person=None, player=None)  # One person's matches make no season.
    selection = index.select(query)
    asked = "" if query.simulated == "without" else "include_simulated=True"
    selection = dataclasses.replace(selection, python=f"{selection.python}.standings({asked})")
    season, table = _rated(index, tuple(selection.rows.index))
    found = [person.name for person in index.archive._people.find(name)] if name else []
    person = next((row for row in table if [row.person] == found), None)
    profile = profile_of(person.person, season, index.habit_counts) if person else None
    has_simulated = any(each.match_id in index.simulated_ids for each in season.results)
    return SeasonAnswer(selection, table, len(season.results), has_simulated, person, profile)


@lru_cache(maxsize=1)  # Opening one person's page after another's rates nobody again.
def _rated(index: MatchIndex, match_ids: tuple[str, ...]) -> tuple[Season, list[Standing]]:
    wanted = set(match_ids)
    season = Season(each for each in index.archive._results if each.match_id in wanted)
    return season, season.table(index.archive._people.names)


class Listed(NamedTuple):
    """A person, as the list shows them."""

    name: str
    nicknames: tuple[str, ...]
    evenings: int
    matches: int
    last_day: str
    simulated: bool


class Roster(NamedTuple):
    people: list[Listed]
    pairs: list[tuple[Listed, Listed]]
    edits: Sequence[Edit]
    folder: Path | Refusal
    """Where edits are stored, or why they cannot be."""


def roster_of(index: MatchIndex, zone: str) -> Roster:
    people = index.archive._people

    def listed(person: Person) -> Listed:
        last = days.local(max(visit.last_at for visit in person.visits), zone)
        return Listed(
            person.name,
            person.nicknames,
            person.evenings,
            len(person.match_ids),
            groups.day(last.date(), index.translate),
            person.match_ids <= index.simulated_ids,
        )

    rows = {person: listed(person) for person in people.all}
    pairs = [(rows[one], rows[other]) for one, other in people.likely_pairs()]
    return Roster(list(rows.values()), pairs, people.edits, _editable(index.recipe.paths))


def _editable(paths: Collection[Path]) -> Path | Refusal:
    places = {path.parent if path.name == DATABASE else path for path in paths}
    if len(places) > 1:
        return Refusal(
            "not_allowed",
            "People cannot be edited here, since these matches come from several places. "
            "Open one data folder at a time.",
        )
    folder = next(iter(places), None)
    if not folder or not folder.is_dir():
        return Refusal(
            "not_allowed",
            "People cannot be edited here, since these matches come from a lone file, "
            "such as a backup. Open the data folder instead.",
        )
    if not all(os.access(each, os.W_OK) for each in (folder, folder / DATABASE)):
        return Refusal(
            "storage",
            "People cannot be edited here, since the data folder {path} is read-only.",
            path=folder,
        )
    return folder


class Choices(NamedTuple):
    """What an edit of one person can choose from."""

    visits: dict[str, str]
    """The `player_id` of each of their visits by its label, newest first."""
    others: list[str]
    """Those who have never been in a match with them."""


def choices_for(index: MatchIndex, name: str, zone: str) -> Choices:
    _, people = index.translate, index.archive._people
    person = people.named(name)
    titles = {each.header.session_id: each.title for each in index.archive._root._sources}
    visits = {}
    for number, visit in enumerate(person.visits, 1):
        began = days.local(visit.first_at, zone)
        parts = (
            f"{number}. {' → '.join(visit.nicknames)}",
            f"{groups.day(began.date(), _)} {began:%H:%M}",
            titles.get(visit.session_id) or visit.room,
            _.plural("{n} match", "{n} matches", len(visit.match_ids)),
        )
        visits[" · ".join(parts)] = visit.player_id
    others = [each.name for each in people.all if each.match_ids.isdisjoint(person.match_ids)]
    return Choices(dict(reversed(visits.items())), others)

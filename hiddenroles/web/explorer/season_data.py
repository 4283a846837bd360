"""The data of the Season tab: a group's standings, or one person's profile."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from hiddenroles.analysis.match_set import find_person
from hiddenroles.analysis.profile import Profile, profile_of
from hiddenroles.club.ratings import Season, Standing
from hiddenroles.club.results import MatchResult
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.index import NO_GROUP, MatchIndex, Query, Selection


class HomeSummary(NamedTuple):
    """A group, or a room that has none, as the list of seasons shows it."""

    name: str
    group_id: str
    session_id: str
    """Empty for a group."""
    people: int
    evenings: int
    matches: int
    last_day: str
    simulated: bool


class SeasonAnswer(NamedTuple):
    selection: Selection
    """The matches, with the line of Python that gives these standings."""
    homes: list[HomeSummary]
    """The homes to choose from. The other fields are set only if there is just one."""
    table: Sequence[Standing] = ()
    person: Standing | None = None
    profile: Profile | None = None
    notice: Refusal | None = None
    """Why the wanted person's page is not shown."""


def season_of(index: MatchIndex, query: Query, wanted: str) -> SeasonAnswer:
    """The table of the one home that meets a query, or the page of a person, by id or name."""
    query = replace(query, person=None, player=None)  # One person's matches make no season.
    selection = index.select(query)
    asked = "" if query.simulated == "without" else "include_simulated=True"
    selection = dataclasses.replace(selection, python=f"{selection.python}.standings({asked})")
    match_ids = set(selection.rows.index)
    results = [each for each in index.matches.results if each.match_id in match_ids]
    person_id, notice = None, None
    if wanted:
        try:
            person_id, home = _find_player(index, wanted, results)
            results = [each for each in results if each.home == home]
        except Refusal as refusal:
            notice = refusal
    homes = _homes(index, results, query.zone)
    if len(homes) != 1:
        return SeasonAnswer(selection, homes, notice=notice)
    season, names, table = _rated(index, tuple(each.match_id for each in results))
    person = next((row for row in table if row.person_id == person_id), None)
    profile = profile_of(person.person_id, season, index.habit_counts, names) if person else None
    return SeasonAnswer(selection, homes, table, person, profile, notice)


def _find_player(index: MatchIndex, text: str, results: Sequence[MatchResult]) -> tuple[str, str]:
    """The id and the home of a person with a seat in these matches. Refuses anyone else."""
    people = index.matches.people
    homes = {seat.person_id: each.home for each in results for seat in each.seats}
    found = find_person(text, people, set(homes.values()), by_group=False)
    if found and found.person_id in homes:
        return found.person_id, homes[found.person_id]
    if name := people.names.get(text) or (people.find(text) and text[:60]):
        raise Refusal(
            "unknown_person", "“{name}” has no match that counts under these filters.", name=name
        )
    raise Refusal("unknown_person", "That person has no match that counts under these filters.")


def _homes(index: MatchIndex, results: Sequence[MatchResult], zone: str) -> list[HomeSummary]:
    """The groups by the alphabet, and then the rooms that have none, newest first."""
    by_home = defaultdict(list)
    for result in reversed(results):
        by_home[result.home].append(result)
    matches = index.seen_from(zone)

    def listed(home: str, own: list[MatchResult]) -> HomeSummary:
        group, latest = index.group_names.get(home), own[0].match_id
        return HomeSummary(
            group or matches.room_label[latest],
            home if group else NO_GROUP,
            "" if group else matches.session_id[latest],
            len({seat.person_id for each in own for seat in each.seats} - {None}),
            len({each.evening_id for each in own}),
            len(own),
            formats.day_at(own[0].started_at, zone, index.translate),
            any(each.match_id in index.simulated_ids for each in own),
        )

    homes = [listed(home, own) for home, own in by_home.items()]
    of_groups = sorted((h for h in homes if not h.session_id), key=lambda h: alphabetical(h.name))
    return [*of_groups, *(home for home in homes if home.session_id)]


@lru_cache(maxsize=1)  # Opening one person's page after another's rates nobody again.
def _rated(
    index: MatchIndex, match_ids: tuple[str, ...]
) -> tuple[Season, Mapping[str, str], list[Standing]]:
    """The season, names and standings of one home's matches. Namesakes elsewhere do not count."""
    wanted = set(match_ids)
    season = Season(each for each in index.matches.results if each.match_id in wanted)
    seated = (seat.person_id for each in season.results for seat in each.seats)
    names = index.matches.people.names_among(filter(None, seated))
    table = season.table(names)
    # The order of the new must not tell the rating that is not shown.
    new = [row for row in table if row.provisional]
    new.sort(key=lambda row: (-row.wins, alphabetical(row.person)))
    return season, names, [*(row for row in table if not row.provisional), *new]

"""The data of the People tab: a group's members and evenings, as they are stored just now."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hiddenroles.club.editor import in_words, last_edit
from hiddenroles.club.pairs import likely_pairs
from hiddenroles.club.people import People, Visit
from hiddenroles.club.row_changes import is_in_use
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import Group, Person
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import read_titles
from hiddenroles.web.explorer import formats
from hiddenroles.web.explorer.index import NO_GROUP, MatchIndex


class Member(NamedTuple):
    """A person, as the list shows them."""

    person: Person
    name: str
    """Unique on the page."""
    nicknames: Sequence[str]
    """Their nicknames that differ from their name."""
    visits: Sequence[Visit]
    match_ids: frozenset[str]
    evenings: int
    last_day: str
    simulated: bool


class Evening(NamedTuple):
    evening_id: str
    began: str
    title: str
    """Its room's title and code."""
    names: Sequence[str]
    matches: int
    simulated: bool


class GroupPage(NamedTuple):
    """One group's page. With no `group`, the list of groups and all of "Just tonight"."""

    group: Group | None
    groups: dict[Group, int]
    """Every group, with its number of members."""
    members: Sequence[Member]
    evenings: Sequence[Evening]
    """Newest first."""
    folder: Path | Refusal
    """Where edits are stored, or why they cannot be."""
    not_found: Refusal | None
    has_others: bool
    """Whether there is another group, or an evening with none."""
    pairs: Sequence[tuple[Member, Member]] = ()
    last_edit: str = ""
    last_edit_number: int = 0
    is_unused: bool = False
    """Whether the group has no match and no open room."""

    @property
    def editable(self) -> bool:
        return isinstance(self.folder, Path)


def group_page(index: MatchIndex, wanted: str | None, zone: str) -> GroupPage:
    """The page of the group with this id or name. With none, a folder's only group opens."""
    paths = index.recipe.paths
    people, group, not_found = People(paths), None, None
    by_home: dict[str | None, list[Person]] = defaultdict(list)
    for person in people.by_id.values():
        by_home[person.home if person.home in people.groups else None].append(person)
    by_home[None] = [person for person in by_home[None] if people.visits[person.person_id]]
    has_others = len(people.groups) != 1 or bool(by_home[None])
    if not wanted and not has_others:
        (group,) = people.groups.values()
    elif wanted and wanted != NO_GROUP:
        try:
            group = people.group_named(wanted)
        except Refusal as refusal:
            not_found = refusal
    members = _members(index, people, by_home[group.group_id if group else None], zone)
    ordered = sorted(people.groups.values(), key=lambda each: alphabetical(each.name))
    sizes = {each: sum(not p.erased for p in by_home[each.group_id]) for each in ordered}
    evenings, folder = _evenings(index, paths, members, zone), index.recipe.editable_folder()
    page = GroupPage(group, sizes, members, evenings, folder, not_found, has_others)
    if isinstance(folder, Refusal):
        return page
    by_id = {member.person.person_id: member for member in members}
    with reading(folder) as db:
        if last := last_edit(db, group.group_id if group and wanted else None):
            number, edit = last
            page = page._replace(last_edit_number=number, last_edit=in_words(edit, index.translate))
        if group:
            ids = ((a.person_id, b.person_id) for a, b in likely_pairs(db, group.group_id))
            pairs = [(by_id[a], by_id[b]) for a, b in ids if a in by_id and b in by_id]
            page = page._replace(pairs=pairs, is_unused=not is_in_use(db, group))
    return page


def _members(index: MatchIndex, people: People, chosen: list[Person], zone: str) -> list[Member]:
    names = people.names_among(person.person_id for person in chosen)

    def member(person: Person) -> Member:
        visits = people.visits[person.person_id]
        match_ids = frozenset(seat.match_id for visit in visits for seat in visit.seatings)
        name, evenings = names[person.person_id], len({visit.evening_id for visit in visits})
        nicknames = list(dict.fromkeys(v.nickname for v in visits if v.nickname != person.name))
        last_day = formats.day_at(visits[-1].first_at, zone, index.translate) if visits else ""
        simulated = bool(visits) and match_ids <= index.simulated_ids
        return Member(person, name, nicknames, visits, match_ids, evenings, last_day, simulated)

    return sorted(map(member, chosen), key=lambda each: alphabetical(each.name))


def _evenings(
    index: MatchIndex, paths: Sequence[Path], members: Sequence[Member], zone: str
) -> list[Evening]:
    titles: dict[str, str] = {}
    for path in paths:
        with reading(path) as db:
            titles = read_titles(db) | titles
    by_evening: dict[str, list[tuple[Visit, str]]] = defaultdict(list)
    for member in members:
        for visit in member.visits:
            by_evening[visit.evening_id].append((visit, member.name))
    evenings = []
    for evening_id, came in by_evening.items():
        first = min((visit for visit, _name in came), key=lambda visit: visit.first_at)
        match_ids = {seat.match_id for visit, _name in came for seat in visit.seatings}
        day = formats.day_at(first.first_at, zone, index.translate)
        began = f"{day} {formats.local(first.first_at, zone):%H:%M}"
        title = " · ".join(filter(None, [titles.get(first.session_id), first.room]))
        names = list(dict.fromkeys(name for _visit, name in came))
        simulated = match_ids <= index.simulated_ids
        evening = Evening(evening_id, began, title, names, len(match_ids), simulated)
        evenings.append((first.first_at, evening))
    return [evening for _at, evening in sorted(evenings, reverse=True)]

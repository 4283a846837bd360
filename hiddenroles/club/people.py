"""Who is who in one or more databases, under names that tell namesakes apart, and their visits."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec.json import Decoder
from msgspec.structs import replace

from hiddenroles.club.names import called, group_named, listed
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain
from hiddenroles.kit.record import Header, Participant
from hiddenroles.store.club import Deal, Group, Person, Seating, select
from hiddenroles.store.damage import DAMAGE, decoded_row, readable_rows
from hiddenroles.store.places import unused_name
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import check_time

_read_players = Decoder(tuple[Participant, ...]).decode


class Visit(NamedTuple):
    """The matches that one person played in one evening, in one seat, under one nickname."""

    person_id: str
    evening_id: str
    player_id: str
    nickname: str
    """The nickname when the matches were dealt."""
    room: str
    session_id: str
    first_at: float
    seatings: Sequence[Seating]
    """One for each ended match."""


def read_seatings(db: sqlite3.Connection, home: str | None = None) -> list[Seating]:
    return select(db, Seating, *_in_matches_of(home))


def _read_visits(db: sqlite3.Connection, home: str | None = None) -> list[Visit]:
    """The visits of one home or of all."""
    evenings = {deal.match_id: deal.evening_id for deal in select(db, Deal, *_in_matches_of(home))}
    seated = {(each.match_id, each.player_id): each for each in read_seatings(db, home)}
    columns = "ended_at, match_id, session_id, room, players, started_at"
    where, *values = _in_matches_of(home)
    visits: dict[tuple[str, str, str, str], tuple[str, str, float, list[Seating]]] = {}
    for _key, ended_at, *row, at in readable_rows(db, "matches", columns, where, values)[0]:
        with suppress(*DAMAGE):  # The tables warn of a damaged match.
            match_id, session_id, room, players = decoded_row(row, tuple[str, str, str, str])
            for player in _read_players(players) if ended_at is not None else ():
                if match_id in evenings and (seating := seated.get((match_id, player.player_id))):
                    key = seating.person_id, evenings[match_id], player.player_id, player.name
                    visit = visits.setdefault(key, (room, session_id, check_time(at), []))
                    visit[-1].append(seating)
    return [Visit(*key, *rest) for key, rest in visits.items()]


def _in_matches_of(home: str | None) -> tuple[str, ...]:
    """An SQL condition on `match_id`, and its values."""
    return ("match_id IN (SELECT match_id FROM deals WHERE home = ?)", home) if home else ("",)


class People:
    """The groups, people and seatings that are stored, of one home or of all.

    Where several databases hold one id, the first one counts.
    """

    def __init__(self, paths: Iterable[Path], home: str | None = None) -> None:
        self._paths, self._home = list(paths), home
        self.groups: dict[str, Group] = {}
        self.by_id: dict[str, Person] = {}
        self._deals: dict[str, Deal] = {}
        self._seated: dict[tuple[str, str], str] = {}
        for path in self._paths:
            self._read(path)

    def _read(self, path: Path) -> None:
        with reading(path) as db:
            db.execute("BEGIN")  # An edit comes before all of these, or after.
            groups = select(db, Group)
            people = select(db, Person, *(("home = ?", self._home) if self._home else ("",)))
            deals = select(db, Deal, *_in_matches_of(self._home))
            seatings = read_seatings(db, self._home)
        earlier = {identity(group.name) for group in self.groups.values()}
        for group in (each for each in groups if each.group_id not in self.groups):
            name = group.name
            if identity(name) in earlier:
                name = unused_name(name, (each.name for each in (*self.groups.values(), *groups)))
            self.groups[group.group_id] = replace(group, name=name)
        self.by_id |= {each.person_id: each for each in people if each.person_id not in self.by_id}
        self._deals = {deal.match_id: deal for deal in deals} | self._deals
        self._seated = {(s.match_id, s.player_id): s.person_id for s in seatings} | self._seated

    def in_matches(self, match_ids: Collection[str]) -> "People":
        """Only the people of these matches, so that an absent namesake changes nobody's name."""
        part = copy(self)
        vars(part).pop("visits", None)
        part._seated = {key: each for key, each in self._seated.items() if key[0] in match_ids}
        seated = set(part._seated.values())
        part.by_id = {key: person for key, person in self.by_id.items() if key in seated}
        part.names = self.names_among(part.by_id)
        return part

    def deal(self, header: Header) -> Deal:
        """A match's evening and home. If that row is damaged, both are the match's room."""
        session_id = header.session_id
        return self._deals.get(header.match_id) or Deal(header.match_id, session_id, session_id)

    def group_of(self, header: Header) -> Group | None:
        return self.groups.get(self.deal(header).home)

    def seated(self, match_id: str, player_id: str) -> Person | None:
        return self.by_id.get(self._seated.get((match_id, player_id), ""))

    def match_ids(self, person_ids: Collection[str]) -> set[str]:
        """The matches that any of these people were dealt into."""
        return {key[0] for key, person_id in self._seated.items() if person_id in person_ids}

    @cached_property
    def names(self) -> Mapping[str, str]:
        """A name for each `person_id`. Namesakes have their group's name or a number added."""
        names = _without_namesakes(self.by_id.values())
        taken = {identity(person.name) for person in self.by_id.values()}
        played = set(self._seated.values())
        numbers: dict[str, count[int]] = defaultdict(lambda: count(1))
        # Someone who only passes through a lobby changes nobody's number.
        for person in sorted(self.by_id.values(), key=lambda each: each.person_id not in played):
            if person.person_id not in names:
                group = self.groups.get(person.home)
                name = f"{person.name} ({group.name})" if group else ""
                while not name or identity(name) in taken:
                    name = f"{person.name} ({next(numbers[identity(person.name)])})"
                taken.add(identity(name))
                names[person.person_id] = name
        return names

    def names_among(self, person_ids: Iterable[str]) -> Mapping[str, str]:
        """The `names` of some people, with an addition only where two of these share a name."""
        people = [self.by_id[each] for each in set(person_ids)]
        return {p.person_id: self.names[p.person_id] for p in people} | _without_namesakes(people)

    @cached_property
    def visits(self) -> Mapping[str, Sequence[Visit]]:
        """The visits of each `person_id`, oldest first. They are read on first use."""
        found: dict[str, dict[tuple[str, ...], Visit]] = {each: {} for each in self.by_id}
        for path in self._paths:
            with reading(path) as db:
                for visit in _read_visits(db, self._home):
                    found.get(visit.person_id, {}).setdefault(visit[:4], visit)
        return {i: sorted(own.values(), key=attrgetter("first_at")) for i, own in found.items()}

    def group_named(self, text: str) -> Group:
        """The group with this name or id. Raises a refusal unless there is exactly one."""
        return self.groups.get(text) or group_named(text, list(self.groups.values()))

    def find(self, text: str, homes: Collection[str] | None = None) -> list[Person]:
        """The people with this id, name, name and group, or past nickname, tried in that order."""
        among = [each for each in self.by_id.values() if homes is None or each.home in homes]
        in_full = (replace(each, name=self.names[each.person_id]) for each in among)
        with_group = (
            replace(each, name=f"{each.name} ({self.groups[each.home].name})")
            for each in among
            if each.home in self.groups
        )
        if found := [each for each in among if each.person_id == text] or called(text, among):
            return found
        if found := called(text, in_full) or called(text, with_group):
            return [self.by_id[each.person_id] for each in found]
        wanted, visits = plain(text), self.visits
        return [p for p in among if any(plain(v.nickname) == wanted for v in visits[p.person_id])]

    def named(self, text: str, group: Group | None = None) -> Person:
        """The person whom `find` gives, in a group or anywhere. Refuses none or several."""
        homes = [group.group_id] if group else None
        found = self.find(text, homes)
        if len(found) == 1:
            return found[0]
        if found:
            raise several_people(text, (self.names[person.person_id] for person in found))
        members = [p.name for p in self.by_id.values() if group and p.home == group.group_id]
        if not (candidates := members if group else list(self.names.values())):
            raise Refusal("unknown_person", "Nobody here is called “{name}”.", name=text[:60])
        raise Refusal(
            "unknown_person",
            "Nobody here is called “{name}”. Choose from: {valid}.",
            name=text[:60],
            valid=listed(candidates),
        )


def _without_namesakes(people: Iterable[Person]) -> dict[str, str]:
    by_name = defaultdict(list)
    for person in people:
        by_name[identity(person.name)].append(person)
    return {first.person_id: first.name for first, *others in by_name.values() if not others}


def several_people(text: str, names: Iterable[str]) -> Refusal:
    return Refusal(
        "unknown_person",
        "“{name}” could be several people. Choose from: {valid}.",
        name=text[:60],
        valid=listed(names),
    )

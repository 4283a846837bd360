"""Who is who as one open room knows it, and whom a name that is typed there means."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hiddenroles.club import names
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import MAX_LENGTH, identity, short_text
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import ClubRow, Group, Person, Place, RoomGroup, lookup, select
from hiddenroles.store.places import home_of_room


@dataclass(frozen=True, slots=True)
class Roster:
    """A room's group, the people of its home, and which of them has each of its seats."""

    home: str = ""
    group: Group | None = None
    people: Mapping[str, Person] = field(default_factory=dict)
    """By `person_id`. With no group, they are those of this room."""
    places: Mapping[str, Place] = field(default_factory=dict)
    """By `player_id`, including players who have left."""
    known_elsewhere: frozenset[str] = frozenset()
    """The ids of its people who have played in another evening, or are in another room."""

    def person(self, player_id: str) -> Person | None:
        place = self.places.get(player_id)
        return self.people.get(place.person_id) if place else None

    @property
    def absent(self) -> list[Person]:
        """The people who have no seat here, and can take one."""
        seated = {place.person_id for place in self.places.values() if place.present}
        return [p for p in self.people.values() if p.person_id not in seated and not p.erased]

    @property
    def is_public(self) -> bool:
        """Whether a page may name those who are absent."""
        return bool(self.group and self.group.confirmed)

    @property
    def to_pick_from(self) -> list[Person]:
        """The absent members whom a page may name, in alphabetical order."""
        shown = self.absent if self.is_public else []
        return sorted(shown, key=lambda person: alphabetical(person.name))

    def meant_by(self, name: str) -> Person | None:
        """The absent person of this name, in any letter case or, if just one fits, any accents."""
        absent, owner = self.absent, self.owner_of(name)
        if owner and owner not in absent:
            return None
        found = names.called(name, absent)
        return found[0] if len(found) == 1 else None

    def owner_of(self, name: str) -> Person | None:
        alike = names.called(name, self.people.values())
        return next((each for each in alike if identity(each.name) == identity(name)), None)

    def newcomer(self, person_id: str, text: str, by_host: bool = False) -> Person:
        """Make a new person of this home. Refuses a name that is taken or not admitted."""
        name = short_text(text, max(len(text), MAX_LENGTH))  # Its length is the last objection.
        if len(name) <= names.MAX_NAME_LENGTH and self.owner_of(name):
            raise names.member_has(name)
        if self.group and self.group.members_only and not by_host:
            raise Refusal(
                "not_listed",
                "“{name}” is not on this group's list. "
                "Check the spelling, or ask the host to add it.",
                name=name[: names.MAX_NAME_LENGTH],
            )
        if len(self.people) >= names.MAX_MEMBERS:
            raise names.too_many_members()
        return Person(person_id, self.home, short_text(name))

    def with_rows(self, rows: Sequence[ClubRow]) -> "Roster":
        people = {**self.people, **{r.person_id: r for r in rows if isinstance(r, Person)}}
        places = {**self.places, **{r.player_id: r for r in rows if isinstance(r, Place)}}
        return Roster(self.home, self.group, people, places, self.known_elsewhere)

    def rows(self, session_id: str) -> Iterator[ClubRow]:
        """The stored rows that the roster is made of."""
        if self.group:
            yield from (self.group, RoomGroup(session_id, self.group.group_id))
        yield from (*self.people.values(), *self.places.values())


def read_roster(db: sqlite3.Connection, session_id: str, evening_id: str) -> Roster:
    home = home_of_room(db, session_id)
    known = db.execute(
        "SELECT person_id FROM places AS own WHERE session_id = :session AND ("
        " EXISTS (SELECT 1 FROM places WHERE person_id = own.person_id AND present"
        "  AND session_id != :session)"
        " OR EXISTS (SELECT 1 FROM seatings JOIN deals USING (match_id)"
        "  WHERE person_id = own.person_id AND evening_id != :evening))",
        {"session": session_id, "evening": evening_id},
    )
    return Roster(
        home,
        lookup(db, Group, home),
        {person.person_id: person for person in select(db, Person, "home = ?", home)},
        {place.player_id: place for place in select(db, Place, "session_id = ?", session_id)},
        frozenset(person_id for (person_id,) in known),
    )


def people_of_seats(db: sqlite3.Connection, player_ids: Sequence[str]) -> dict[str, str]:
    """The `person_id` of each seat's latest match, after the host's corrections."""
    marks = ", ".join("?" * len(player_ids))
    query = f"SELECT player_id, person_id FROM seatings WHERE player_id IN ({marks}) ORDER BY rowid"
    return dict(db.execute(query, player_ids))


def nicknames_for(name: str) -> Iterator[str]:
    """The nicknames to try for a member, best first. Their name may be too long or taken."""
    words = name.split()
    initials = " ".join([words[0], *(f"{word[0]}." for word in words[1:])])
    for each in name, initials:
        if len(each) <= MAX_LENGTH:
            yield each
    if len(name) > MAX_LENGTH:
        yield f"{name[: MAX_LENGTH - 1].rstrip()}…"
    for number in range(2, 99):
        yield f"{name[: MAX_LENGTH - 5].rstrip()} ({number})"

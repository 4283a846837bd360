"""The rows that one edit changes, and the rules that hold after every edit and every undo."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hiddenroles.club.names import MAX_MEMBERS, called, member_has, too_many_members
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.store import club
from hiddenroles.store.club import (
    AnyRow,
    Deal,
    Group,
    Person,
    Place,
    RoomGroup,
    Seating,
    lookup,
    select,
)
from hiddenroles.store.edits import Edit, EditKind, RowChange, add_edit
from hiddenroles.store.places import HAS_NO_SEAT, home_of_room, unused_name

_IN_EVENING = "match_id IN (SELECT match_id FROM deals WHERE evening_id = ?)"


class RowChanges:
    """Writes rows at once, and remembers what they were."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changes: list[RowChange] = []

    def put(self, *rows: AnyRow) -> None:
        for row in rows:
            if (before := self._as_stored(row)) != row:
                club.put(self._db, [row])
                self._changes.append(RowChange(before, row))

    def drop(self, *rows: AnyRow) -> None:
        club.drop(self._db, rows)
        self._changes += [RowChange(row, None) for row in rows]

    def reseat(self, seats: Sequence[Seating | Place], person_id: str) -> None:
        self.put(*(replace(seat, person_id=person_id) for seat in seats))

    def drop_if_unseated(self, person: Person) -> None:
        """Someone whose last seat has gone goes too, unless the host has put them on a roster."""
        group = lookup(self._db, Group, person.home)
        is_listed = person.named_by_host and group and group.confirmed and not person.erased
        if not is_listed and self._is_unseated(person):
            self.drop(*select(self._db, Place, "person_id = ?", person.person_id), person)

    def bring_people_home(self, evening_id: str, session_id: str) -> None:
        """Give each seat of an evening, and of its open room, to a person of its own home."""
        db = self._db
        seats: dict[str, list[Seating | Place]] = {}
        for deal in select(db, Deal, "evening_id = ?", evening_id)[:1]:
            seats[deal.home] = [*select(db, Seating, _IN_EVENING, evening_id)]
        places = select(db, Place, "session_id = ?", session_id)
        seats.setdefault(home_of_room(db, session_id), []).extend(places)
        for home, rows in seats.items():
            self._bring_home(rows, home)

    def _bring_home(self, seats: Sequence[Seating | Place], home: str) -> None:
        db = self._db
        members = select(db, Person, "home = ?", home)
        seated = [lookup(db, Person, each) for each in dict.fromkeys(s.person_id for s in seats)]
        free = [member for member in members if member not in seated and not member.erased]
        exact = {identity(member.name) for member in free}
        strangers = [person for person in seated if person and person.home != home]
        # Or Sarka could take the place of a Šárka who is at the same table.
        for person in sorted(strangers, key=lambda each: identity(each.name) not in exact):
            own = [seat for seat in seats if seat.person_id == person.person_id]
            namesakes = [] if person.erased else called(person.name, free)
            if len(namesakes) == 1:
                free.remove(member := namesakes[0])
            else:
                name = unused_name(person.name, (each.name for each in members))
                member = replace(person, person_id=os.urandom(8).hex(), home=home, name=name)
                if len(members) >= MAX_MEMBERS:
                    raise too_many_members()
                members.append(member)
            self.put(member)
            self.reseat(own, member.person_id)
            self.drop_if_unseated(person)

    def take_back(self, edit: Edit) -> None:
        """Restore each row that is still as the edit left it. Later matches stay recorded."""
        db = self._db
        for before, after in ((change.before, change.after) for change in edit.changes[::-1]):
            row = after or before
            if not row or self._as_stored(row) != after:
                continue
            if before and not self._has_lost_its_room(before):
                self.put(before)
            elif after and not (isinstance(after, Person) and not self._is_unseated(after)):
                self.drop(after)
        moved = [change.after for change in edit.changes if isinstance(change.after, Deal)]
        for deal in moved[:1]:
            self._bring_later_matches_back(deal)
        for change in edit.changes:
            added = change.after if change.before is None else None
            if isinstance(added, Person) and self._as_stored(added) and self._is_unseated(added):
                self.drop(added)
        db.execute("DELETE FROM places WHERE person_id NOT IN (SELECT person_id FROM people)")
        self._check()

    def _bring_later_matches_back(self, moved: Deal) -> None:
        """An evening may have gone on after its move."""
        db = self._db
        deals = select(db, Deal, "evening_id = ?", moved.evening_id)
        found = db.execute(
            "SELECT session_id FROM matches JOIN deals USING (match_id)"
            " WHERE evening_id = ? LIMIT 1",
            [moved.evening_id],
        ).fetchone()
        if not found:
            return
        restored = [c.after for c in self._changes if isinstance(c.after, Deal)] or deals
        self.put(*(replace(deal, home=restored[0].home) for deal in deals))
        was = {
            (change.before.player_id, change.before.person_id): change.after.person_id
            for change in self._changes
            if isinstance(change.before, Seating | Place)
            and isinstance(change.after, Seating | Place)
        }
        for seating in select(db, Seating, _IN_EVENING, moved.evening_id):
            if person_id := was.get((seating.player_id, seating.person_id)):
                self.put(replace(seating, person_id=person_id))
        self.bring_people_home(moved.evening_id, found[0])

    def stored(self, kind: EditKind, old: str, new: str, *homes: str) -> Edit:
        """Check what has been written, and keep it as one edit."""
        self._check()
        edit = Edit(kind, old, new, tuple(sorted({*homes, *self._homes()})), tuple(self._changes))
        if self._changes:
            add_edit(self._db, edit)
        return edit

    def _check(self) -> None:
        """Names differ within a home, a home exists, and nobody has two seats at once."""
        db, written = self._db, [change.after for change in self._changes]
        for row in written:
            if isinstance(row, Group):
                self._check_name(row, select(db, Group))
        for home in {row.home for row in written if isinstance(row, Person | Deal)}:
            members = select(db, Person, "home = ?", home)
            alike = Counter(identity(member.name) for member in members)
            for row in written:
                if isinstance(row, Person) and row.home == home and alike[identity(row.name)] > 1:
                    raise member_has(row.name)
            if not self._exists(home):
                raise Refusal("not_allowed", "That group no longer exists.")
        for person_id in {row.person_id for row in written if isinstance(row, Seating | Place)}:
            self._check_seats(person_id)

    def _check_name(self, group: Group, groups: Sequence[Group]) -> None:
        if sum(identity(each.name) == identity(group.name) for each in groups) > 1:
            raise Refusal("name_taken", "“{name}”: another group has that name.", name=group.name)

    def _check_seats(self, person_id: str) -> None:
        db = self._db
        matches = [each.match_id for each in select(db, Seating, "person_id = ?", person_id)]
        rooms = [p.session_id for p in select(db, Place, "person_id = ? AND present", person_id)]
        person = lookup(db, Person, person_id)
        if not person and (matches or rooms):
            raise Refusal("not_allowed", "That person no longer exists.")
        if person and len({*matches, *rooms}) < len(matches) + len(rooms):
            raise Refusal(
                "not_allowed",
                "These are two people: {name} would have two seats in one match or room.",
                name=person.name,
            )

    def _homes(self) -> Iterator[str]:
        for row in (row for change in self._changes for row in (change.before, change.after)):
            if isinstance(row, Person | Deal):
                yield row.home
            elif isinstance(row, Group):
                yield row.group_id
            elif isinstance(row, Seating) and (deal := lookup(self._db, Deal, row.match_id)):
                yield deal.home

    def _exists(self, home: str) -> bool:
        query = " UNION ALL ".join(
            f"SELECT 1 FROM {table} = :home"
            for table in (
                "groups WHERE group_id",
                "matches WHERE session_id",
                "rooms WHERE session_id",
            )
        )
        return bool(self._db.execute(query, {"home": home}).fetchone())

    def _has_lost_its_room(self, row: AnyRow) -> bool:
        query = "SELECT 1 FROM rooms WHERE session_id = ?"
        is_of_a_room = isinstance(row, Place | RoomGroup)
        return is_of_a_room and not self._db.execute(query, [row.session_id]).fetchone()  # type: ignore[union-attr]

    def _is_unseated(self, person: Person) -> bool:
        return bool(select(self._db, Person, f"person_id = ? AND {HAS_NO_SEAT}", person.person_id))

    def _as_stored(self, row: AnyRow) -> AnyRow | None:
        return lookup(self._db, type(row), *row.key.values())

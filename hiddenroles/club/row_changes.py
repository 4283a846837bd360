"""The rows that one edit changes, the rules that hold after every edit, and taking one back."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import asdict, replace

from hiddenroles.club import names
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.store import club
from hiddenroles.store.club import AnyRow, Deal, Group, Person, Place, Seating, lookup, select
from hiddenroles.store.edits import Edit, EditKind, RowChange, add_edit
from hiddenroles.store.places import HAS_NO_SEAT, home_of_room, unused_name

Seat = Seating | Place


def new_id() -> str:
    return os.urandom(8).hex()


class RowChanges:
    """Writes rows at once, and remembers what they were."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changes: list[RowChange] = []

    def put(self, *rows: AnyRow) -> None:
        for row in rows:
            if (before := self.as_stored(row)) != row:
                club.put(self._db, [row])
                self._changes.append(RowChange(before, row))

    def drop(self, *rows: AnyRow) -> None:
        club.drop(self._db, rows)
        self._changes += [RowChange(row, None) for row in rows]

    def as_stored(self, row: AnyRow) -> AnyRow | None:
        return lookup(self._db, type(row), *row.key.values())

    def reseat(self, seats: Iterable[Seat], person_id: str) -> None:
        self.put(*(replace(seat, person_id=person_id) for seat in seats))

    def is_unseated(self, person: Person) -> bool:
        """Whether they have never played, and are in no room."""
        return bool(select(self._db, Person, f"person_id = ? AND {HAS_NO_SEAT}", person.person_id))

    def drop_person(self, person: Person) -> None:
        self.drop(*select(self._db, Place, "person_id = ?", person.person_id), person)

    def drop_group(self, group: Group) -> None:
        for member in select(self._db, Person, "home = ?", group.group_id):
            self.drop_person(member)
        self.drop(*select(self._db, club.Setup, "group_id = ?", group.group_id), group)

    def drop_if_unused(self, row: AnyRow) -> None:
        if isinstance(row, Person) and self.is_unseated(row):
            self.drop_person(row)
        elif isinstance(row, Group) and not is_in_use(self._db, row):
            self.drop_group(row)

    def drop_if_unseated(self, person: Person) -> None:
        """Drop a person who has no seat left, unless the host has put them on a roster."""
        group = lookup(self._db, Group, person.home)
        is_listed = person.named_by_host and group and group.confirmed and not person.erased
        if not is_listed and self.is_unseated(person):
            self.drop_person(person)
        elif not select(self._db, Seating, "person_id = ?", person.person_id):
            # They will be deleted on leaving their room, and an undo needs them.
            self._changes.append(RowChange(person, person))

    def bring_people_home(self, deals: Iterable[Deal], session_ids: Iterable[str]) -> None:
        """Give each seat of these matches and open rooms to a person of its own home."""
        db = self._db
        seats: dict[str, list[Seat]] = defaultdict(list)
        for deal in deals:
            seats[deal.home] += select(db, Seating, "match_id = ?", deal.match_id)
        for session_id in session_ids:
            seats[home_of_room(db, session_id)] += select(db, Place, "session_id = ?", session_id)
        moved: list[Person] = []
        for home, rows in seats.items():
            by_person: dict[str, list[Seat]] = defaultdict(list)
            for seat in rows:
                by_person[seat.person_id].append(seat)
            by_origin: dict[str, dict[Person, list[Seat]]] = defaultdict(dict)
            for person_id, own in by_person.items():
                if not (person := lookup(db, Person, person_id)) or person.home == home:
                    continue
                if all(isinstance(seat, Place) and not seat.present for seat in own):
                    self.drop(*own)  # They had left the room before this evening.
                else:
                    by_origin[person.home][person] = own
            for strangers in by_origin.values():
                self._make_members(strangers, home)
                moved += strangers
        for person in dict.fromkeys(moved):
            self.drop_if_unseated(person)

    def _make_members(self, strangers: dict[Person, list[Seat]], home: str) -> None:
        """Make each stranger the member of their name, or a new one. Two never become one."""
        members = select(self._db, Person, "home = ?", home)
        free = {member.person_id: member for member in members if not member.erased}
        exact = {identity(member.name) for member in free.values()}
        # Or Sarka could take the place of a Šárka who is at the same table.
        for person in sorted(strangers, key=lambda each: identity(each.name) not in exact):
            seats = strangers[person]
            namesakes = [] if person.erased else names.called(person.name, free.values())
            if len(namesakes) == 1 and self.can_take(namesakes[0].person_id, seats):
                member = free.pop(namesakes[0].person_id)
            else:
                name = unused_name(person.name, (each.name for each in members))
                member = replace(person, person_id=new_id(), home=home, name=name)
                members.append(member)
                self.put(member)
            self.reseat(seats, member.person_id)

    def can_take(self, person_id: str, seats: Sequence[Seat] = ()) -> bool:
        """Whether a person with these seats too would have one at most in each match and room."""
        seatings = select(self._db, Seating, "person_id = ?", person_id)
        held = {*seats, *seatings, *select(self._db, Place, "person_id = ?", person_id)}
        tables = [each.match_id for each in held if isinstance(each, Seating)]
        tables += [each.session_id for each in held if isinstance(each, Place) and each.present]
        return len(set(tables)) == len(tables)

    def stored(self, kind: EditKind, old: str, new: str, count: int = 1) -> Edit:
        """Check what has been written, and keep it as one edit."""
        self._check()
        edit = Edit(kind, old, new, tuple(sorted({*self._homes()})), tuple(self._changes), count)
        if self._changes:
            add_edit(self._db, edit)
        return edit

    def _check(self) -> None:
        """Refuse equal names in a home, a home that is too big, and two seats for one person."""
        db, changes, written = self._db, self._changes, [each.after for each in self._changes]
        people = [row for row in written if isinstance(row, Person)]
        grown = {c.after.home for c in changes if isinstance(c.after, Person) and not c.before}
        for home in {person.home for person in people}:
            alike = Counter(identity(each.name) for each in select(db, Person, "home = ?", home))
            for person in people:
                if person.home == home and alike[identity(person.name)] > 1:
                    raise names.member_has(person.name)
            if home in grown and alike.total() > names.MAX_MEMBERS:
                raise names.too_many_members()
        for person_id in {row.person_id for row in written if isinstance(row, Seat)}:
            if not self.can_take(person_id) and (twice := lookup(db, Person, person_id)):
                raise Refusal(
                    "not_allowed",
                    "These are two people: {name} would have two seats in one match or room.",
                    name=twice.name,
                )

    def _homes(self) -> Iterator[str]:
        rows = [row for change in self._changes for row in (change.before, change.after)]
        yield from (row.home for row in rows if isinstance(row, Person | Deal))
        yield from (row.group_id for row in rows if isinstance(row, Group))
        for person_id in {row.person_id for row in rows if isinstance(row, Seat | club.Apart)}:
            if person := lookup(self._db, Person, person_id):
                yield person.home


def take_back(db: sqlite3.Connection, edit: Edit) -> None:
    """Restore what is as the edit left it. People may have played since, and no match is lost."""
    rows = RowChanges(db)
    moved = {c.before.evening_id: c.before.home for c in edit.changes if isinstance(c.before, Deal)}
    for change in reversed(edit.changes):
        row = change.before or change.after
        if isinstance(row, club.RoomGroup) and going_on(db, row.session_id) not in moved:
            continue  # A room stays with its latest evening.
        if not (isinstance(change.before, Place) and change.after):
            _restore(db, rows, change)
    deals = [
        replace(deal, home=home)
        for evening_id, home in moved.items()
        for deal in select(db, Deal, "evening_id = ?", evening_id)
    ]
    rows.put(*deals)  # An evening may have gone on after its move.
    for change in reversed(edit.changes):
        if isinstance(change.before, Place) and isinstance(change.after, Place):
            _hand_seat_back(db, rows, change.before, change.after.person_id)
    touched = [row for change in edit.changes for row in (change.before, change.after)]
    rooms = (row.session_id for row in touched if isinstance(row, Place | club.RoomGroup))
    rows.bring_people_home(deals, dict.fromkeys(rooms))
    for change in reversed(edit.changes):
        if not change.before and change.after and (added := rows.as_stored(change.after)):
            rows.drop_if_unused(added)
    if edit.kind != "remove":  # Someone may have left without ever playing.
        for person_id in {row.person_id for row in touched if isinstance(row, Seat | Person)}:
            if (person := lookup(db, Person, person_id)) and not person.named_by_host:
                rows.drop_if_unused(person)


def going_on(db: sqlite3.Connection, session_id: str) -> str | None:
    """The latest evening of a room, while that is open."""
    latest = db.execute(
        "SELECT evening_id FROM rooms JOIN matches USING (session_id) JOIN deals USING (match_id)"
        " WHERE session_id = ? ORDER BY matches.id DESC LIMIT 1",
        [session_id],
    ).fetchone()
    return latest[0] if latest else None


def is_in_use(db: sqlite3.Connection, group: Group) -> bool:
    """Whether a group has a match or an open room."""
    rooms = select(db, club.RoomGroup, "group_id = ?", group.group_id)
    return bool(rooms or select(db, Deal, "home = ?", group.group_id))


def _restore(db: sqlite3.Connection, rows: RowChanges, change: RowChange) -> None:
    before, after = change.before, change.after
    if not before:
        if after and not isinstance(after, Person | Group) and rows.as_stored(after) == after:
            rows.drop(after)
        return
    now = rows.as_stored(before)
    if now and after:
        was, left = asdict(before), asdict(after)
        before = replace(now, **{f: was[f] for f, value in asdict(now).items() if value == left[f]})
    elif now or after not in (None, before):
        return
    open_room = "SELECT 1 FROM rooms WHERE session_id = ?"
    if isinstance(before, Place) and not db.execute(open_room, [before.session_id]).fetchone():
        return
    if isinstance(before, Seating) and not lookup(db, Person, before.person_id):
        raise Refusal("not_allowed", "That person no longer exists.")
    rows.put(_with_free_name(db, before))


def _with_free_name(db: sqlite3.Connection, row: AnyRow) -> AnyRow:
    """The row under a name that is free, since a newcomer may have taken its old one."""
    if isinstance(row, Person):
        others = select(db, Person, "home = ? AND person_id != ?", row.home, row.person_id)
        return replace(row, name=unused_name(row.name, (each.name for each in others)))
    if isinstance(row, Group):
        groups = select(db, Group, "group_id != ?", row.group_id)
        return replace(row, name=unused_name(row.name, (each.name for each in groups)))
    return row


def _hand_seat_back(db: sqlite3.Connection, rows: RowChanges, was: Place, taker_id: str) -> None:
    """Give a seat and its later matches back, unless its owner has another seat there now."""
    if not (owner := lookup(db, Person, was.person_id)):
        return
    at_home = "player_id = ? AND match_id IN (SELECT match_id FROM deals WHERE home = ?)"
    played = reversed(select(db, Seating, at_home, was.player_id, owner.home))
    seats: list[Seat] = [*takewhile(lambda each: each.person_id == taker_id, played)]
    if home_of_room(db, was.session_id) == owner.home:
        seats += select(db, Place, "player_id = ? AND person_id = ?", was.player_id, taker_id)
    if rows.can_take(owner.person_id, seats):
        rows.reseat(seats, owner.person_id)

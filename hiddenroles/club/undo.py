"""Taking back an edit, although people may have joined, left and played since."""

import sqlite3
from itertools import takewhile

from msgspec.structs import asdict, replace

from hiddenroles.club.row_changes import RowChanges, Seat
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.club import (
    AnyRow,
    Deal,
    Group,
    Person,
    Place,
    RoomGroup,
    Seating,
    Setup,
    lookup,
    select,
)
from hiddenroles.store.edits import Edit, RowChange
from hiddenroles.store.places import home_of_room, unused_name


def take_back(db: sqlite3.Connection, edit: Edit) -> None:
    """Restore what is still as the edit left it. No later match is lost."""
    rows = RowChanges(db)
    moved = {c.before.evening_id: c.before.home for c in edit.changes if isinstance(c.before, Deal)}
    for change in reversed(edit.changes):
        row = change.before or change.after
        if isinstance(row, RoomGroup) and going_on(db, row.session_id) not in moved:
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
    rooms = (row.session_id for row in touched if isinstance(row, Place | RoomGroup))
    rows.bring_people_home(deals, dict.fromkeys(rooms))
    for change in reversed(edit.changes):
        if not change.before and change.after and (added := rows.as_stored(change.after)):
            _drop_if_unused(db, rows, added)
    concerned = {row.person_id for row in touched if isinstance(row, Seat | Person)}
    for person in (
        lookup(db, Person, person_id) for person_id in concerned if edit.kind != "remove"
    ):
        if person and not person.named_by_host:  # They may have left without ever playing.
            _drop_if_unused(db, rows, person)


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
    rooms = select(db, RoomGroup, "group_id = ?", group.group_id)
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
    if isinstance(before, Place) and not _is_open(db, before.session_id):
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


def _drop_if_unused(db: sqlite3.Connection, rows: RowChanges, added: AnyRow) -> None:
    if isinstance(added, Person) and rows.is_unseated(added):
        rows.drop_person(added)
    elif isinstance(added, Group) and not is_in_use(db, added):
        members = select(db, Person, "home = ?", added.group_id)
        for member in members:
            rows.drop_person(member)
        rows.drop(*select(db, Setup, "group_id = ?", added.group_id), added)


def _is_open(db: sqlite3.Connection, session_id: str) -> bool:
    return bool(db.execute("SELECT 1 FROM rooms WHERE session_id = ?", [session_id]).fetchone())

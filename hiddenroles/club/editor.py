"""The host's corrections to who is who. Each is checked, stored and undone in one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from hiddenroles.club import names
from hiddenroles.club.row_changes import RowChanges, going_on, is_in_use, new_id, take_back
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, short_text
from hiddenroles.i18n import N_, Translator
from hiddenroles.store import club
from hiddenroles.store.club import Deal, Group, Person, Place, RoomGroup, Seating, lookup, select
from hiddenroles.store.edits import Edit, delete_edit, read_edits
from hiddenroles.store.folder import FORGETTING
from hiddenroles.store.writer import Database

BUSY_SECONDS = 5
_ROOM_OF_EVENING = "SELECT session_id FROM matches JOIN deals USING (match_id) WHERE evening_id = ?"
SENTENCES = {
    "rename": N_("Renamed: {old} → {new}"),
    "merge": N_("Merged: {old} → {new}"),
    "give": N_("Matches given: {old} → {new}"),
    "move": N_("Evening moved: {old} → {new}"),
    "add": N_("Added: {new}"),
    "remove": N_("Removed: {old}"),
    "apart": N_("Two people: {old} and {new}"),
    "confirm": N_("Confirmed as one group: {new}"),
    "group": N_("Changed who may join: {new}"),
}


def in_words(edit: Edit, _: Translator) -> str:
    old, new = (name or _("Just tonight") for name in (edit.old, edit.new))
    if edit.count > 1:
        return _("Evenings moved ({count}): {old} → {new}", count=edit.count, old=old, new=new)
    return _(SENTENCES[edit.kind], old=old, new=new)


def last_edit(db: sqlite3.Connection, home: str | None = None) -> tuple[int, Edit] | None:
    """The number and the edit that an undo takes back: the last of one home, or of any."""
    edits = reversed(read_edits(db).items())
    return next(((n, edit) for n, edit in edits if home is None or home in edit.homes), None)


@contextmanager
def editing(folder: Path) -> Iterator["Editor"]:
    """Edit a data folder, even beside its server. The server uses `RoomRegistry.editing`."""
    with closing(Database(folder, BUSY_SECONDS)) as database, editor_of(database) as editor:
        yield editor


@contextmanager
def editor_of(database: Database) -> Iterator["Editor"]:
    with database.transaction():
        if (database.path.parent / FORGETTING).exists():
            raise Refusal(
                "not_allowed",
                "Nothing was changed, since an erasure is under way. Try again when it is done. "
                "If it was interrupted, ask for it again.",
            )
        yield Editor(database.connection)


class Editor:
    """Makes edits inside a transaction, which a refusal must roll back."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def add_group(self, name: str) -> Group:
        """Add a group. This cannot be undone, but the group can be removed."""
        club.put(self.db, [group := self._new_group(name)])
        return group

    def group_called(self, name: str) -> Group:
        """The group of this name in any letter case, or else a new one."""
        return self._group_called(name) or self.add_group(name)

    def change_group(
        self,
        group_id: str,
        *,
        name: str | None = None,
        members_only: bool | None = None,
        confirmed: bool | None = None,
    ) -> Edit:
        group, rows = self._group(group_id), RowChanges(self.db)
        changed = Group(
            group_id,
            group.name if name is None else self._free_group_name(name, group),
            group.members_only if members_only is None else members_only,
            group.confirmed if confirmed is None else confirmed,
        )
        rows.put(changed)
        if changed.name != group.name:
            return rows.stored("rename", group.name, changed.name)
        return rows.stored("confirm" if confirmed else "group", group.name, group.name)

    def remove_group(self, group_id: str) -> Edit:
        """Remove a group that has no match and no open room. `forget` erases any other."""
        group, rows = self._group(group_id), RowChanges(self.db)
        if is_in_use(self.db, group):
            raise Refusal(
                "not_allowed", "“{name}” has matches or an open room, so it stays.", name=group.name
            )
        rows.drop_group(group)
        return rows.stored("remove", group.name, "")

    def add_members(self, group_id: str, typed: Iterable[str]) -> Edit:
        """Add members by name. A member who has the name in another letter case is respelled."""
        rows, added = RowChanges(self.db), []
        members = select(self.db, Person, "home = ?", self._group(group_id).group_id)
        known = {identity(member.name): member for member in members}
        for name in (short_text(text, names.MAX_NAME_LENGTH) for text in typed):
            member = known.get(identity(name)) or Person(new_id(), group_id, name)
            if member.erased:
                raise names.member_has(name)
            if identity(name) not in known:
                added.append(name)
            known[identity(name)] = member = replace(member, name=name, named_by_host=True)
            if added and len(known) > names.MAX_MEMBERS:
                raise names.too_many_members()
            rows.put(member)
        return rows.stored("add", "", names.listed(added) or "–")

    def remove_member(self, person_id: str) -> Edit:
        """Remove a member who has never played, such as a slip in a class list."""
        person, rows = self._person(person_id), RowChanges(self.db)
        if not rows.is_unseated(person):
            raise Refusal(
                "not_allowed",
                "{name} has matches, or is in a room. Merge or erase that person instead.",
                name=person.name,
            )
        rows.drop_person(person)
        return rows.stored("remove", person.name, "")

    def rename(self, person_id: str, name: str) -> Edit:
        person, rows = self._person(person_id), RowChanges(self.db)
        renamed = replace(person, name=short_text(name, names.MAX_NAME_LENGTH), named_by_host=True)
        rows.put(renamed)
        return rows.stored("rename", person.name, renamed.name)

    def merge(self, person_id: str, into: str) -> Edit:
        goes, stays = self._pair(person_id, into)
        rows = RowChanges(self.db)
        seatings = select(self.db, Seating, "person_id = ?", person_id)
        places = select(self.db, Place, "person_id = ?", person_id)
        rows.reseat([*seatings, *places], into)
        rows.drop(goes)
        return rows.stored("merge", goes.name, stays.name)

    def give(self, seatings: Sequence[Seating], name: str) -> Edit:
        """Give some of a person's matches to the member of this name, or to a new one.

        A seat whose latest match goes is that member's from then on.
        """
        db, rows = self.db, RowChanges(self.db)
        if not seatings or len({seating.person_id for seating in seatings}) > 1:
            raise Refusal("bad_request", "Pick at least one of that person's visits.")
        giver, name = self._person(seatings[0].person_id), short_text(name, names.MAX_NAME_LENGTH)
        own = select(db, Seating, "person_id = ?", giver.person_id)
        if not set(seatings) <= set(own):
            raise names.people_have_changed()
        members = select(db, Person, "home = ?", giver.home)
        taker = next((each for each in members if identity(each.name) == identity(name)), None)
        if not taker:
            rows.put(taker := Person(new_id(), giver.home, name, named_by_host=True))
        self._pair(giver.person_id, taker.person_id)
        latest = {seating.player_id: seating for seating in own}
        places = select(db, Place, "person_id = ?", giver.person_id)
        handed = [place for place in places if latest.get(place.player_id) in seatings]
        rows.reseat([*seatings, *handed], taker.person_id)
        rows.put(club.Apart(*sorted([giver.person_id, taker.person_id])))
        rows.drop_if_unseated(giver)
        return rows.stored("give", giver.name, taker.name)

    def move_evenings(self, evening_ids: Iterable[str], group_name: str | None) -> Edit:
        """Move evenings into the group of this name, or a new one, or with None into no group.

        Each of their people becomes the member of that name there, or a new one.
        An open room goes along with its latest evening.
        """
        db, rows, group = self.db, RowChanges(self.db), None
        if group_name is not None:
            rows.put(group := self._group_called(group_name) or self._new_group(group_name))
        moved: list[Deal] = []
        origins: dict[str, str] = {}
        rooms = []
        for evening_id in dict.fromkeys(evening_ids):
            deals = select(db, Deal, "evening_id = ?", evening_id)
            if not deals or not (room := db.execute(_ROOM_OF_EVENING, [evening_id]).fetchone()):
                raise names.people_have_changed()
            (session_id,) = room
            if (old := lookup(db, Group, deals[0].home)) == group:
                raise Refusal("bad_request", "That evening is there already.")
            origins[evening_id] = old.name if old else ""
            moved += [replace(deal, home=group.group_id if group else session_id) for deal in deals]
            if going_on(db, session_id) == evening_id:
                rooms.append(session_id)
                rows.drop(*select(db, RoomGroup, "session_id = ?", session_id))
                rows.put(*([RoomGroup(session_id, group.group_id)] if group else []))
        if not moved:
            raise Refusal("bad_request", "Tick at least one evening.")
        rows.put(*moved)
        rows.bring_people_home(moved, rooms)
        old_names = names.listed(filter(None, set(origins.values())))
        return rows.stored("move", old_names, group.name if group else "", len(origins))

    def keep_apart(self, person_id: str, other_id: str) -> Edit:
        """Record that two people are not one, so that they are not suggested again."""
        (one, other), rows = self._pair(person_id, other_id), RowChanges(self.db)
        rows.put(club.Apart(*sorted([person_id, other_id])))
        return rows.stored("apart", one.name, other.name)

    def undo(self, home: str | None = None, expected: int | None = None) -> Edit:
        """Undo the last edit. Given its number as `expected`, a second tap undoes no other."""
        number, edit = last_edit(self.db, home) or (None, None)
        if not edit or number is None or expected not in (None, number):
            raise Refusal("not_allowed", "There is no such change to take back.")
        for later in (each for n, each in read_edits(self.db).items() if n > number):
            if shared := set(later.homes) & set(edit.homes):
                if group := lookup(self.db, Group, min(shared)):
                    raise Refusal(
                        "not_allowed",
                        "A later change builds on this one. Undo it first, in the group “{name}”.",
                        name=group.name,
                    )
                raise Refusal(
                    "not_allowed",
                    "A later change builds on this one. Undo it first, under All groups.",
                )
        take_back(self.db, edit)
        delete_edit(self.db, number)
        return edit

    def _group_called(self, name: str) -> Group | None:
        wanted = identity(short_text(name, names.MAX_GROUP_NAME_LENGTH))
        return next((g for g in select(self.db, Group) if identity(g.name) == wanted), None)

    def _new_group(self, name: str) -> Group:
        if len(select(self.db, Group)) >= (limit := names.MAX_GROUPS):
            raise Refusal("too_many", "There can be {limit} groups at most.", limit=limit)
        return Group(new_id(), self._free_group_name(name))

    def _group(self, group_id: str) -> Group:
        if group := lookup(self.db, Group, group_id):
            return group
        raise names.people_have_changed()

    def _person(self, person_id: str) -> Person:
        if not (person := lookup(self.db, Person, person_id)):
            raise names.people_have_changed()
        if person.erased:
            raise Refusal(
                "not_allowed", "{name} is an erased person, and stays so.", name=person.name
            )
        return person

    def _pair(self, person_id: str, other_id: str) -> tuple[Person, Person]:
        one, other = self._person(person_id), self._person(other_id)
        if one == other:
            raise Refusal("bad_request", "That is one person already: {name}.", name=one.name)
        if one.home != other.home:
            raise Refusal(
                "not_allowed",
                "{one} and {other} are not in one group. First move the evenings into one.",
                one=one.name,
                other=other.name,
            )
        return one, other

    def _free_group_name(self, text: str, keeper: Group | None = None) -> str:
        name = short_text(text, names.MAX_GROUP_NAME_LENGTH)
        if self._group_called(name) not in (None, keeper):
            raise Refusal("name_taken", "“{name}”: another group has that name.", name=name)
        return name

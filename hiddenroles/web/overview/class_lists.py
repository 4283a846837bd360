"""The host's changes to a group's class list, from the first page or from a room."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from hiddenroles.background.pool import Lane
from hiddenroles.club.editor import Editor, in_words, last_edit
from hiddenroles.club.names import MAX_MEMBERS, MAX_NAME_LENGTH
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.i18n import Translator
from hiddenroles.rooms.handles import Host
from hiddenroles.store.club import Group, Person, lookup, select
from hiddenroles.web.server.site import SHOWN_REMARKS, Site
from hiddenroles.words.class_list import ClassList, read_class_list

SHOWN_NAMES = 100


class ListChange(Struct, frozen=True, forbid_unknown_fields=True):
    """A change to a class list. Exactly one field is set."""

    names: bytes | None = None
    """A pasted or uploaded list to add."""
    members_only: bool | None = None
    undo: int | None = None
    """The `edit` of an earlier report."""


class ListReport(Struct, frozen=True):
    lines: tuple[str, ...]
    members_only: bool
    edit: int | None
    """The number that undoes the change, if there was one."""


def group_id_of(host: Host) -> str:
    if not host.roster.group:
        raise Refusal("not_allowed", "This room has no group, so it has no class list.")
    return host.roster.group.group_id


async def change_class_list(
    site: Site, group_id: str, change: ListChange, _: Translator
) -> ListReport:
    read = None
    if change.names is not None:
        read = await site.pool.run(
            Lane.PAGE, read_class_list, change.names, MAX_MEMBERS, MAX_NAME_LENGTH
        )
    with site.rooms.editing() as editor:
        db = editor.db
        before = last_edit(db, group_id)
        if read:
            lines = list(_add(editor, group_id, read, _))
        elif change.undo is not None:
            if not before or before[1].kind not in ("add", "group"):  # Others reach other groups.
                raise Refusal("not_allowed", "There is no such change to take back.")
            undone = editor.undo(group_id, change.undo)
            lines = [_("Taken back: {change}", change=in_words(undone, _))]
        else:
            lines = [_switch(editor, group_id, bool(change.members_only), _)]
        after, group = last_edit(db, group_id), lookup(db, Group, group_id)
    edit = after[0] if after and after != before and change.undo is None else None
    return ListReport(tuple(lines), bool(group and group.members_only), edit)


def _add(editor: Editor, group_id: str, read: ClassList, _: Translator) -> Iterator[str]:
    members = {identity(member.name) for member in _members(editor, group_id)}
    editor.add_members(group_id, read.names)
    new = [name for name in read.names if identity(name) not in members]
    yield _("Names read: {count}. New members: {new}.", count=len(read.names), new=len(new))
    remarks = read.remarks_in_words(_)
    yield from remarks[:SHOWN_REMARKS]
    if len(remarks) > SHOWN_REMARKS:
        yield _("More remarks: {count}.", count=len(remarks) - SHOWN_REMARKS)
    if new:
        yield _("Added: {new}", new=_in_a_line(new))
    if known := [name for name in read.names if identity(name) in members]:
        yield _("Members already: {names}", names=_in_a_line(known))


def _switch(editor: Editor, group_id: str, members_only: bool, _: Translator) -> str:
    members = len(_members(editor, group_id))
    if members_only and not members:
        raise Refusal("not_allowed", "Add the names first, or nobody could join.")
    editor.change_group(group_id, members_only=members_only)
    if members_only:
        return _("Only members can join now. There are {count} in all.", count=members)
    return _("Anyone with the room's code can join now, and becomes a member.")


def _members(editor: Editor, group_id: str) -> list[Person]:
    return select(editor.db, Person, "home = ? AND NOT erased", group_id)


def _in_a_line(names: Sequence[str]) -> str:
    """The names, in the list's order, so that the host can check them against theirs."""
    return ", ".join(names[:SHOWN_NAMES]) + ", …" * (len(names) > SHOWN_NAMES)

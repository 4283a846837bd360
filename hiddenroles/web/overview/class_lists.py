"""A group's class list: the host's changes, and their form on the first page and in a room."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import panel as pn
from msgspec import Struct

from hiddenroles.background.pool import Lane
from hiddenroles.club.editor import Editor, in_words, last_edit
from hiddenroles.club.names import MAX_MEMBERS, MAX_NAME_LENGTH
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.i18n import Translator
from hiddenroles.rooms.handles import Host
from hiddenroles.store.club import Group, Person, lookup, select
from hiddenroles.web.components import widgets
from hiddenroles.web.components.screen import Pending, Screen
from hiddenroles.web.components.widgets import box, escaped, line, markup, widget
from hiddenroles.web.server.site import SHOWN_REMARKS, Site
from hiddenroles.words.class_list import ClassList, read_class_list
from hiddenroles.words.reader import MAX_BYTES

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
        limits = MAX_MEMBERS, MAX_NAME_LENGTH
        read = await site.pool.run(Lane.PAGE, read_class_list, change.names, *limits)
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


class ClassListForm:
    """The class list's form. It stores each change at once, and "Undo" takes the latest back."""

    def __init__(
        self,
        screen: Screen,
        members_only: bool,
        change: Callable[[ListChange], Pending[ListReport]],
    ) -> None:
        self._screen, self._change, _ = screen, change, screen.translate
        self._members_only, self._is_busy = members_only, False
        self._edits: list[int] = []
        hint = _("Paste or type the names, one a line. Columns from a spreadsheet work too.")
        self.paste = widget(
            pn.widgets.TextAreaInput, "names unlabelled", ("groups.css",), label=_("Names"),
            placeholder=hint, max_length=2 * MAX_BYTES,
        )  # fmt: skip
        self._upload = widget(
            pn.widgets.FileInput, "upload", label=_("Upload a file (text, CSV, xlsx)")
        )
        self._switch = widgets.checkboxes(
            {_("Admit members only"): True}, value=[True] * members_only
        )
        self._undo = widgets.button(_("Undo"), partial(screen.run, self._take_back), "quiet")
        self._undo.disabled = True
        self._report = markup(region="list-report", sheets=("board.css", "groups.css"))
        self._upload.param.watch(lambda event: screen.run(self._add_uploaded), "value")
        self._switch.param.watch(lambda event: screen.run(self._switched), "value")
        add = widgets.button(_("Add these names"), partial(screen.run, self._add_pasted), "primary")
        about = _("Members are those on the list, and everyone who has played in the group.")
        adding = box("row", add, self._upload, box("grow"), self._undo)
        admitting = box("stack card sunken", self._switch, line('<p class="help">{}</p>', about))
        self.layout = box("stack wide", self.paste, adding, admitting, self._report)

    def _add_pasted(self) -> None:
        self._send(ListChange(names=(self.paste.value or "").encode(errors="replace")), True)

    def _add_uploaded(self) -> None:
        if isinstance(data := self._upload.value, bytes):
            self._upload.clear()  # So that the same file can be picked again, once it is mended.
            self._send(ListChange(names=data))

    def _switched(self) -> None:
        if bool(self._switch.value) != self._members_only:
            self._send(ListChange(members_only=bool(self._switch.value)))

    def _take_back(self) -> None:
        if self._edits and not self._is_busy:
            self._send(ListChange(undo=self._edits.pop()))

    def _send(self, change: ListChange, is_pasted: bool = False) -> None:
        if not self._is_busy:  # A second tap would replace the first one's report.
            self._is_busy, self._report.html = True, "…"
            self._screen.after(self._change(change), partial(self._show, is_pasted))

    def _show(self, is_pasted: bool, result: Callable[[], ListReport]) -> None:
        self._is_busy, self._report.html = False, ""
        try:
            report = result()
        except Refusal as refusal:
            problem = refusal.text(self._screen.translate)
            self._report.html = escaped('<p class="danger" role="alert">{}</p>', problem)
        else:
            lines = "".join(escaped("<p>{}</p>", line) for line in report.lines)
            self._report.html = f'<div role="status">{lines}</div>'
            self._members_only = report.members_only
            self._edits += [] if report.edit is None else [report.edit]
            if is_pasted:
                self.paste.value = ""
        finally:
            self._switch.value = [True] * self._members_only
            self._undo.disabled = not self._edits

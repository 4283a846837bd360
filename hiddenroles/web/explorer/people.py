"""The tab that lists a group's members and evenings, and corrects who is who."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import panel as pn
from msgspec.structs import replace

from hiddenroles.background.pool import Lane
from hiddenroles.club.editor import Editor, editing
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.store.club import Group
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import escaped, widget
from hiddenroles.web.explorer.edit_forms import GroupForm, PersonForm
from hiddenroles.web.explorer.forgetting import ask_to_forget
from hiddenroles.web.explorer.parts import SHEETS, Pager, View, box, club_text, hold, show
from hiddenroles.web.explorer.people_data import GroupPage, group_page
from hiddenroles.web.explorer.season import OpenHome, OpenPerson
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.server.base import as_refusal

PAGE_PEOPLE = 25
PAGE_EVENINGS = 12
ALIKE_SHARE = 2 / 3
"""Two classes share a few first names, and one class has a few newcomers."""


class _SearchedList(View):
    """A heading, a search field, and a page of what that finds."""

    page: GroupPage

    def __init__(self, store: ExplorerStore, label: str, size: int) -> None:
        super().__init__(store)
        self._heading, self._rows = club_text(), club_text()
        self._search = widget(pn.widgets.TextInput, "search", SHEETS, label=label)
        self._search.param.watch(lambda event: store.screen.run(self._draw_found), "value_input")
        self._searching, self._pager = box("stack", self._search), Pager(store, size, self.draw)
        parts = self._heading, self._searching, self._rows, self._pager.layout
        self.layout = box("stack card", *parts)

    def turn_to(self, page: GroupPage, is_another_group: bool) -> None:
        self.page = page
        if is_another_group:
            self._pager.page = 0
            self._search.param.update(value="", value_input="")
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def _draw_found(self) -> None:
        self._pager.page = 0
        self.draw()

    def _is_sought(self, *texts: str) -> bool:
        sought = plain(self._search.value_input or "")
        return not sought or any(sought in plain(each) for each in texts)

    def _show(
        self, template: str, heading: str, total: int, found: Sequence[object], **more: object
    ) -> None:
        self._heading.html = escaped("<h3>{} <small>{}</small></h3>", heading, total)
        show(self._searching, total > 0)
        rows = self._pager.cut(found)
        self._rows.html = self.filled(template, page=self.page, rows=rows, **more)


class MemberList(_SearchedList):
    def draw(self) -> None:
        _, members = self._, self.page.members
        found = [each for each in members if self._is_sought(each.name, *each.nicknames)]
        heading = _("Members") if self.page.group else _("People in no group")
        self._show("people", heading, len(members), found)


class EveningList(_SearchedList):
    """The evenings, with ticks that outlast a search and a turn of the page."""

    def __init__(self, store: ExplorerStore) -> None:
        super().__init__(store, store._("Find an evening by title, day or player"), PAGE_EVENINGS)
        self.ticked: set[str] = set()
        self.found: list[str] = []
        """The ids of the evenings that the search finds, on any page."""
        self._actions = club_text()
        self.layout.append(self._actions)

    def tick(self, evening_ids: Sequence[str], on: bool) -> None:
        self.ticked = self.ticked.union(evening_ids) if on else self.ticked.difference(evening_ids)
        self.draw()

    @property
    def alike(self) -> list[str]:
        """The ids of the other evenings most of whose people came to a ticked one."""
        evenings = self.page.evenings
        came = {name for each in evenings if each.evening_id in self.ticked for name in each.names}
        return [
            each.evening_id
            for each in evenings
            if each.evening_id not in self.ticked
            and len(came.intersection(each.names)) >= ALIKE_SHARE * len(each.names)
        ]

    def draw(self) -> None:
        _, page = self._, self.page
        self.ticked &= {each.evening_id for each in page.evenings}
        heading = _("Evenings") if page.group else _("“Just tonight” evenings")
        found = [e for e in page.evenings if self._is_sought(e.began, e.title, *e.names)]
        self.found = [each.evening_id for each in found]
        self._show("evenings", heading, len(page.evenings), found, ticked=self.ticked)
        self._actions.css_classes = ["remarks"] if self.ticked else []  # It then stays in sight.
        counts = {"ticked": len(self.ticked), "unticked": len(set(self.found) - self.ticked)}
        self._actions.html = self.filled(
            "evening_actions", page=page, alike=len(self.alike), **counts
        )


class ActOnGroup(Command, frozen=True):
    group_id: str
    act: Literal["rename", "confirm", "remove", "export", "erase"]


class EditPerson(Command, frozen=True):
    person_id: str


class SettlePair(Command, frozen=True):
    person_id: str
    other_id: str
    merge: bool


class TickEvening(Command, frozen=True):
    evening_id: str
    on: bool


class TickEvenings(Command, frozen=True):
    which: Literal["found", "alike", "none"]


class MoveEvenings(Command, frozen=True):
    """Move the ticked evenings."""


class UndoEdit(Command, frozen=True):
    number: int
    """The number of the edit on show, so that a second tap undoes no other."""


Tap = (
    OpenPerson | OpenHome | ActOnGroup | EditPerson | SettlePair
    | TickEvening | TickEvenings | MoveEvenings | UndoEdit
)  # fmt: skip


class PeopleView(View):
    """The members and evenings of the filter's group. The other filters do not apply."""

    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        self._dialog = dialog
        self._page: GroupPage | None = None
        self._saving = self._archive_is_behind = False
        self._heading, self._status, self._advice = club_text(), club_text("stuck"), club_text()
        self._members = MemberList(store, self._("Find a name"), PAGE_PEOPLE)
        self._evenings = EveningList(store)
        self._lists = box("halves")
        self.layout = box("stack", self._heading, self._status, self._advice, self._lists)
        self.follow(self._follow, "tab", "selection", "unreadable")

    def handle_tap(self, body: JsonObject) -> None:
        store, page, evenings = self.store, self._page, self._evenings
        tap = convert(body, Tap)
        if not page:
            return
        match tap:
            case OpenPerson(person_id):
                self._catch_up()
                store.open_season(page.group.group_id if page.group else "", person_id)
            case OpenHome(group_id):
                store.set_filters(group=group_id, session_id="", room="", person="")
            case ActOnGroup(group_id, act) if page.group and page.group.group_id == group_id:
                self._act_on(page, page.group, act)
            case EditPerson(person_id):
                for member in (m for m in page.members if m.person.person_id == person_id):
                    PersonForm(store, self._dialog, page, self._save).ask_about(member)
            case SettlePair(person_id, other_id, True):
                self._save(partial(Editor.merge, person_id=person_id, into=other_id))
            case SettlePair(person_id, other_id, False):
                self._save(partial(Editor.keep_apart, person_id=person_id, other_id=other_id))
            case TickEvening(evening_id, on):
                evenings.tick([evening_id], on)
            case TickEvenings("none"):
                evenings.tick(list(evenings.ticked), False)
            case TickEvenings(which):
                evenings.tick(evenings.found if which == "found" else evenings.alike, True)
            case MoveEvenings() if evenings.ticked:
                oldest_first = (each.evening_id for each in reversed(page.evenings))
                ids = [each for each in oldest_first if each in evenings.ticked]
                GroupForm(store, self._dialog, page, self._save).ask_where_to_move(ids)
            case UndoEdit(number) if number == page.last_edit_number:
                home = page.group.group_id if page.group and store.query.group else None
                self._save(partial(Editor.undo, home=home, expected=number))

    def _act_on(self, page: GroupPage, group: Group, act: str) -> None:
        store, group_id = self.store, group.group_id
        match act:
            case "rename":
                GroupForm(store, self._dialog, page, self._save).ask_for_a_name(group)
            case "confirm":
                self._save(partial(Editor.change_group, group_id=group_id, confirmed=True))
            case "remove":
                self._save(partial(Editor.remove_group, group_id=group_id))
            case "export":
                store.open_downloads(group_id)
            case "erase":
                ask_to_forget(store, self._dialog, ErasureRequest("group", group_id))

    def _follow(self) -> None:
        store = self.store
        answered = store.selection or store.unreadable
        if store.tab != "people":
            self._catch_up()
        elif answered and answered is not self._asked:
            self._asked = answered
            self._ask()

    def _catch_up(self) -> None:
        """Read the archive again for the other tabs. That is too slow to do after each edit."""
        if self._archive_is_behind:
            self._archive_is_behind = False
            self.store.read_again()

    def _ask(self) -> None:
        store, wanted = self.store, self.store.query.group
        answer = store.answers.ask(group_page, wanted, store.query.zone)
        store.wait_for(answer, partial(self._draw, wanted))

    def _draw(self, wanted: str | None, result: Callable[[], GroupPage]) -> None:
        self._saving = False
        before = self._page and self._page.group
        if wanted != self.store.query.group:  # A later answer is on its way.
            return
        try:
            page = result()
        except Exception as error:
            why = as_refusal(error).text(self._)
            self._heading.html = escaped('<p class="notice" role="alert">{}</p>', why)
            return
        if before and wanted in (before.group_id, before.name) and page.not_found:
            is_renamed = any(each.group_id == before.group_id for each in page.groups)
            self.store.set_filters(group=before.group_id if is_renamed else "")
            return
        self._page = page
        self._heading.html = self.filled("group_heading", page=page, is_chosen=bool(wanted))
        self._status.html = self.filled("people_status", page=page)
        self._advice.html = self.filled("group_advice", page=page)
        is_another = (before and before.group_id) != (page.group and page.group.group_id)
        lists = [self._members, self._evenings]
        for each in lists:
            each.turn_to(page, is_another)
        if not (page.group and page.group.confirmed):  # The evenings are what needs a look.
            lists.reverse()
        hold(self._lists, *(each.layout for each in lists if page.group or page.evenings))

    def _save(self, edit: Callable[[Editor], object]) -> None:
        """Store an edit. Until it shows, taps are ignored: they were aimed at the old lists."""
        assert self._page
        store, folder, group = self.store, self._page.folder, self._page.group
        if isinstance(folder, Refusal):
            raise folder
        if group and not store.query.group:  # The only group stays open when it is divided.
            store.query = replace(store.query, group=group.group_id)
        if not self._saving:
            self._saving = self._archive_is_behind = True
            store.wait_for(
                store.answers.run(Lane.EXPLORER, partial(_store, folder, edit)), self._saved
            )

    def _saved(self, result: Callable[[], object]) -> None:
        self._ask()  # After a refusal too: another page may have changed the people.
        result()
        self._dialog.close()


def _store(folder: Path, edit: Callable[[Editor], object]) -> None:
    with editing(folder) as editor:
        edit(editor)

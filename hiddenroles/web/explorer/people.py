"""The tab that lists the people, and suggests which of them are one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import panel as pn

from hiddenroles.club.editor import in_words
from hiddenroles.club.people import People
from hiddenroles.engine.messages import Command
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import plain
from hiddenroles.store.edits import Edit
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import widget
from hiddenroles.web.explorer.club import Choices, Roster, choices_for, roster_of
from hiddenroles.web.explorer.pager import Pager
from hiddenroles.web.explorer.parts import SHEETS, View, box, club_text, show
from hiddenroles.web.explorer.person_form import PersonForm
from hiddenroles.web.explorer.season import OpenPerson
from hiddenroles.web.explorer.store import ExplorerStore
from hiddenroles.web.templating import render

PAGE_PEOPLE = 25
PAGE_PAIRS = 5


class EditPerson(Command, frozen=True):
    name: str


class MergePair(Command, frozen=True):
    name: str
    into: str


class UndoEdit(Command, frozen=True):
    edits: int
    """How many there were when the button was drawn, so that a second tap takes back no more."""


class PeopleView(View):
    """Everyone in the data folder, whatever the filters are."""

    def __init__(self, store: ExplorerStore, dialog: Dialog) -> None:
        super().__init__(store)
        self._dialog, self._roster = dialog, Roster([], [], [], Path())
        self._asked: object = None
        self._saving = False
        self._search = widget(pn.widgets.TextInput, "search", SHEETS, label=self._("Find a name"))
        self._search.param.watch(lambda event: store.screen.run(self._draw_found), "value_input")
        self._status, self._list, self._pairs = club_text("stuck"), club_text(), club_text()
        self._pager = Pager(store, PAGE_PEOPLE, self._draw_list)
        self._pairs_pager = Pager(store, PAGE_PAIRS, self._draw_pairs)
        self._suggestions = box("stack card", self._pairs, self._pairs_pager.layout)
        everyone = box("stack card", self._search, self._list, self._pager.layout)
        self.layout = box("stack", self._status, self._suggestions, everyone)
        show(self.layout, False)
        self.follow(self._ask, "tab", "selection")

    def handle_tap(self, body: JsonObject) -> None:
        store, edits = self.store, self._roster.edits
        match convert(body, OpenPerson | EditPerson | MergePair | UndoEdit):
            case OpenPerson(name):
                store.param.update(tab="season", profile=name)
            case EditPerson(name):
                choices = store.answers.ask(choices_for, name, store.query.zone)
                store.wait_for(choices, partial(self._open_form, name))
            case MergePair(name, into):
                self._edit(partial(People.merge, name=name, into=into))
            case UndoEdit(number) if edits and number == len(edits):
                self._save(partial(undo_edit, expected=edits[-1]))

    def _ask(self) -> None:
        store = self.store
        if store.tab == "people" and store.selection and store.selection is not self._asked:
            self._asked = store.selection
            store.wait_for(store.answers.ask(roster_of, store.query.zone), self._draw)

    def _draw(self, result: Callable[[], Roster]) -> None:
        self._saving = False
        roster = self._roster = result()
        self._status.html = self._drawn(
            "people_status",
            refusal=roster.folder if isinstance(roster.folder, Refusal) else None,
            last_edit=in_words(roster.edits[-1], self._) if roster.edits else None,
            edits=len(roster.edits),
        )
        self._draw_pairs()
        self._draw_list()
        show(self.layout, True)

    def _draw_pairs(self) -> None:
        pairs = self._pairs_pager.cut(self._roster.pairs)
        self._pairs.html = self._drawn("pairs", pairs=pairs)
        show(self._suggestions, bool(pairs))

    def _draw_found(self) -> None:
        self._pager.page = 0
        self._draw_list()

    def _draw_list(self) -> None:
        sought, everyone = plain(self._search.value_input or ""), self._roster.people
        found = [p for p in everyone if any(sought in plain(n) for n in (p.name, *p.nicknames))]
        self._list.html = self._drawn("people", rows=self._pager.cut(found), total=len(everyone))

    def _drawn(self, template: str, **context: object) -> str:
        editable = isinstance(self._roster.folder, Path)
        return render(f"explorer/{template}.html", self._.language, editable=editable, **context)

    def _open_form(self, name: str, choices: Callable[[], Choices]) -> None:
        pairs = ({one.name, other.name} for one, other in self._roster.pairs)
        likely = [other for pair in pairs if name in pair for other in pair - {name}]
        PersonForm(self.store, self._dialog, name, choices(), likely, self._edit).open()

    def _edit(self, make: Callable[[People], Edit]) -> None:
        self._save(partial(edit_people, make=make))

    def _save(self, change: Callable[[Path], object]) -> None:
        """Until the list shows the change, taps are ignored: they were aimed at the old one."""
        store, folder = self.store, self._roster.folder
        if isinstance(folder, Refusal):
            raise folder
        if not self._saving:
            self._saving = True
            store.wait_for(store.answers.write(partial(change, folder)), self._saved)

    def _saved(self, result: Callable[[], object]) -> None:
        try:
            result()
        except Exception:
            self._saving = False
            if not self._dialog.showing:  # Another page may have changed the people meanwhile.
                self.store.read_again()
            raise
        self._dialog.close()
        self.store.read_again()

"""The base of the People tab's dialogs, and the dialogs that change a group or its evenings."""

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn

from hiddenroles.club.editor import Editor
from hiddenroles.club.names import MAX_GROUP_NAME_LENGTH
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.club import Group
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.parts import View, box, show, text
from hiddenroles.web.explorer.people_data import GroupPage
from hiddenroles.web.explorer.store import ExplorerStore

Save = Callable[[Callable[[Editor], object]], None]
"""Stores an edit, and then closes the dialog. A refused one leaves it open."""
# Options are keyed by label, and no name ends in a space.
UNCHOSEN, NEW, NO_NAME = "", "new ", "none "


class EditForm(View):
    """A dialog that makes one edit, however often its button is tapped."""

    def __init__(self, store: ExplorerStore, dialog: Dialog, page: GroupPage, save: Save) -> None:
        super().__init__(store)
        self.dialog, self.page, self._save, self._is_open = dialog, page, save, False

    def open(self, heading: str, *content: object) -> None:
        closed = partial(setattr, self, "_is_open", False)
        self.dialog.open("person", heading, *content, on_close=closed)
        self._is_open = True

    def submit(self, edit: Callable[..., object], **wishes: object) -> None:
        if self._is_open:
            self._save(partial(edit, **wishes))

    def name_field(
        self, label: str, limit: int, enter: Callable[[], None], name: str = ""
    ) -> pn.widgets.TextInput:
        field = widget(
            pn.widgets.TextInput, label=label, value=name, value_input=name, max_length=limit
        )
        field.param.watch(lambda event: self.store.screen.run(enter), "enter_pressed")
        return field

    def name_choice(
        self, label: str, options: dict[str, str], field: pn.widgets.TextInput
    ) -> tuple[pn.Column, Callable[[], str]]:
        """A list whose option `NEW` opens a field, and a function that gives the chosen name."""
        unchosen = {self._("Choose…") + " ": UNCHOSEN} if len(options) > 1 else {}
        choice, typing = select(label, unchosen | options), box("stack", field)
        choice.param.watch(lambda event: show(typing, event.new == NEW), "value")
        show(typing, choice.value == NEW)

        def chosen() -> str:
            if not choice.value:
                raise Refusal("bad_request", "Choose from the list first.")
            return typed(field).strip() if choice.value == NEW else str(choice.value)

        return box("stack wide", choice, typing), chosen


class GroupForm(EditForm):
    def ask_for_a_name(self, group: Group) -> None:
        def rename() -> None:
            self.submit(Editor.change_group, group_id=group.group_id, name=typed(field))

        _ = self._
        field = self.name_field(_("New name"), MAX_GROUP_NAME_LENGTH, rename, group.name)
        self.open(group.name, field, self.button(_("Save the name"), rename, "primary"))

    def ask_where_to_move(self, evening_ids: Sequence[str]) -> None:
        def move() -> None:
            name = None if chosen() == NO_NAME else chosen()
            self.submit(Editor.move_evenings, evening_ids=evening_ids, group_name=name)

        _, page = self._, self.page
        options = {_("A new group") + " ": NEW}
        options |= {each.name: each.name for each in page.groups if each != page.group}
        if page.group:
            options[_("Just tonight, in no group") + " "] = NO_NAME
        field = self.name_field(_("The new group's name"), MAX_GROUP_NAME_LENGTH, move)
        choice, chosen = self.name_choice(_("Move to"), options, field)
        about = _(
            "Each player becomes the member of that name there, or a new member. "
            "The matches then count in that group's standings alone. You can undo this."
        )
        self.open(
            _.plural("Move {n} evening", "Move {n} evenings", len(evening_ids)),
            choice,
            help_text(about),
            self.button(_("Move"), move, "primary"),
        )


def typed(field: pn.widgets.TextInput) -> str:
    return field.value_input or ""


def help_text(words: str) -> object:
    return text('<p class="muted">{}</p>', words)

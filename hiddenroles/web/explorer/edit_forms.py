"""The People tab's dialogs, which change a group, its evenings or one person."""

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn

from hiddenroles.club.editor import Editor
from hiddenroles.club.names import MAX_GROUP_NAME_LENGTH, MAX_NAME_LENGTH
from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.store.club import Group
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.forgetting import ask_to_forget
from hiddenroles.web.explorer.parts import SHEETS, DialogView, box, show, text
from hiddenroles.web.explorer.people_data import GroupPage, Member
from hiddenroles.web.explorer.store import ExplorerStore

Save = Callable[[Callable[[Editor], object]], None]
"""Stores an edit, and then closes the dialog. A refused one leaves it open."""
# Options are keyed by label, and no name ends in a space.
UNCHOSEN, NEW, NO_NAME = "", "new ", "none "


class EditForm(DialogView):
    """A dialog that makes one edit, however often its button is tapped."""

    def __init__(self, store: ExplorerStore, dialog: Dialog, page: GroupPage, save: Save) -> None:
        super().__init__(store, dialog)
        self.page, self._save = page, save

    def submit(self, edit: Callable[..., object], **wishes: object) -> None:
        if self.is_open:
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
            return _typed(field).strip() if choice.value == NEW else str(choice.value)

        return box("stack wide", choice, typing), chosen


class GroupForm(EditForm):
    def ask_for_a_name(self, group: Group) -> None:
        def rename() -> None:
            self.submit(Editor.change_group, group_id=group.group_id, name=_typed(field))

        _ = self._
        field = self.name_field(_("New name"), MAX_GROUP_NAME_LENGTH, rename, group.name)
        self.open("person", group.name, field, self.button(_("Save the name"), rename, "primary"))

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
        heading = _.plural("Move {n} evening", "Move {n} evenings", len(evening_ids))
        button = self.button(_("Move"), move, "primary")
        self.open("person", heading, choice, _help(about), button)


def _typed(field: pn.widgets.TextInput) -> str:
    return field.value_input or ""


def _help(words: str) -> object:
    return text('<p class="muted">{}</p>', words)


class PersonForm(EditForm):
    def ask_about(self, member: Member) -> None:
        _, self._member, self._person_id = self._, member, member.person.person_id
        forms = {_("Rename"): self._renaming, _("Merge"): self._merging}
        if member.visits:
            forms[_("Give matches")] = self._giving
        else:
            forms[_("Remove")] = self._removing
        forms[_("Erase")] = self._erasing
        self._modes = {
            form: self.button(label, partial(self._turn_to, form)) for label, form in forms.items()
        }
        self._form = box("stack wide")
        self._turn_to(self._renaming)
        self.open("person", member.name, box("row wrap", *self._modes.values()), self._form)

    def _turn_to(self, form: Callable[[], list[object]]) -> None:
        for each, button in self._modes.items():
            button.css_classes = ["on"] if each == form else ["quiet"]
        self._form[:] = form()

    def _renaming(self) -> list[object]:
        def rename() -> None:
            if _typed(field).strip() == name:
                self.dialog.close()
            else:
                self.submit(Editor.rename, person_id=self._person_id, name=_typed(field))

        _, name = self._, self._member.person.name
        field = self.name_field(_("New name"), MAX_NAME_LENGTH, rename, name)
        about = _("The tables and the season will use it. Nicknames in past matches stay.")
        return [field, _help(about), self.button(_("Save the name"), rename, "primary")]

    def _merging(self) -> list[object]:
        def merge() -> None:
            if not into.value:
                raise Refusal("bad_request", "Choose the other person first.")
            self.submit(Editor.merge, person_id=self._person_id, into=into.value)

        _, member = self._, self._member
        others = [each for each in self._others() if each.match_ids.isdisjoint(member.match_ids)]
        if not others:
            alone = _("Nobody here can be the same person: the others have played with them.")
            apart = _("To merge people of different evenings, first move those into one group.")
            return [_help(alone if self.page.group else apart)]
        likely = [each for pair in self.page.pairs if member in pair for each in pair]
        others.sort(key=lambda each: each not in likely)
        options = {each.name: each.person.person_id for each in others}
        into = select(_("Merge into"), {_("Choose…") + " ": UNCHOSEN} | options)
        about = _(
            "The chosen person keeps their name, and gets the matches of both. "
            "Two who have been in one match cannot be merged."
        )
        return [into, _help(about), self.button(_("Merge the two"), merge, "primary")]

    def _giving(self) -> list[object]:
        def give() -> None:
            if not ticked.value:
                raise Refusal("bad_request", "Tick the matches that were somebody else's.")
            seatings = [seat for number in ticked.value for seat in visits[number].seatings]
            self.submit(Editor.give, seatings=seatings, name=chosen())

        _, visits = self._, self._member.visits
        evenings = {each.evening_id: each for each in self.page.evenings}
        labels = {}
        for number, visit in reversed(list(enumerate(visits))):
            evening = evenings[visit.evening_id]
            played = _.plural("{n} match", "{n} matches", len(visit.seatings))
            parts = f"{number + 1}. {visit.nickname}", evening.began, evening.title, played
            labels[" · ".join(parts)] = number
        first = [0] if len(visits) == 1 else []
        ticked = widget(pn.widgets.CheckBoxGroup, "visits", SHEETS, options=labels, value=first)
        field = self.name_field(_("The other person's name"), MAX_NAME_LENGTH, give)
        takers = {each.name: each.person.name for each in self._others()}
        options = {_("Someone new") + " ": NEW} | takers
        choice, chosen = self.name_choice(_("Give them to"), options, field)
        about = text("<p>{}</p>", _("Tick the matches that were somebody else's."))
        return [about, ticked, choice, self.button(_("Give the matches"), give, "primary")]

    def _removing(self) -> list[object]:
        _ = self._
        remove = partial(self.submit, Editor.remove_member, person_id=self._person_id)
        about = _(
            "This member has never played. Their name leaves the list, and you can undo that."
        )
        return [_help(about), self.button(_("Remove from the group"), remove, "primary")]

    def _erasing(self) -> list[object]:
        _ = self._
        about = _(
            "Their names leave the data folder for good. "
            "You will first see what will go, and be asked."
        )
        request = ErasureRequest("person", self._person_id)
        ask = partial(ask_to_forget, self.store, self.dialog, request)
        return [_help(about), self.button(_("Erase this person…"), ask, "quiet danger")]

    def _others(self) -> list[Member]:
        own = self._member.person
        same_home = (each for each in self.page.members if each.person.home == own.home)
        return [each for each in same_home if each.person != own and not each.person.erased]

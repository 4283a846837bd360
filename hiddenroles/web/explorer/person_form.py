"""The dialog that renames, merges, splits or erases one person."""

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn

from hiddenroles.club.names import MAX_NAME_LENGTH
from hiddenroles.club.people import People
from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.edits import Edit
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.club import Choices
from hiddenroles.web.explorer.forgetting import ask_to_forget_person
from hiddenroles.web.explorer.parts import SHEETS, View, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class PersonForm(View):
    """`save` stores an edit, and then closes the dialog. A refused one leaves it open."""

    def __init__(
        self,
        store: ExplorerStore,
        dialog: Dialog,
        name: str,
        choices: Choices,
        likely: Sequence[str],
        save: Callable[[Callable[[People], Edit]], None],
    ) -> None:
        super().__init__(store)
        _, self._dialog, self._name, self._save = self._, dialog, name, save
        self._choices, self._likely, self._is_open = choices, likely, True
        forms = {
            _("Rename"): self._renaming,
            _("Merge"): self._merging,
            _("Split"): self._splitting,
            _("Erase"): self._erasing,
        }
        self._modes = {
            form: self.button(label, partial(self._turn_to, form)) for label, form in forms.items()
        }
        self._form = box("stack wide")
        self.layout = box("stack wide", box("row wrap", *self._modes.values()), self._form)
        self._turn_to(self._renaming)

    def open(self) -> None:
        closed = partial(setattr, self, "_is_open", False)
        self._dialog.open("person", self._name, self.layout, on_close=closed)

    def _turn_to(self, form: Callable[[], list[object]]) -> None:
        for each, button in self._modes.items():
            button.css_classes = ["on"] if each == form else ["quiet"]
        self._form[:] = form()

    def _renaming(self) -> list[object]:
        def rename() -> None:
            if _typed(field).strip() == self._name:
                self._dialog.close()
            else:
                self._submit(People.rename, new_name=_typed(field))

        _ = self._
        field = self._name_field(_("New name"), self._name, rename)
        about = _("The tables and the season will use it. Nicknames in past matches stay.")
        return [field, _help(about), self.button(_("Save the name"), rename, "primary")]

    def _merging(self) -> list[object]:
        def merge() -> None:
            if not into.value:
                raise Refusal("bad_request", "Choose the other person first.")
            self._submit(People.merge, into=into.value)

        _, others = self._, self._choices.others
        if not others:
            return [_help(_("Everyone else has been in a match with this person."))]
        names = [*(name for name in self._likely if name in others), *others]
        # Options are keyed by label, and no name ends in a space.
        into = select(_("Merge into"), {_("Choose…") + " ": ""} | {name: name for name in names})
        about = _(
            "The chosen person keeps their name, and gets the matches of both. "
            "Two who have been in one match cannot be merged."
        )
        return [into, _help(about), self.button(_("Merge the two"), merge, "primary")]

    def _splitting(self) -> list[object]:
        def split() -> None:
            self._submit(People.split, player_ids=list(visits.value), new_name=_typed(field))

        _ = self._
        if len(self._choices.visits) < 2:
            return [_help(_("This person has come only once, so there is nothing to split."))]
        visits = widget(pn.widgets.CheckBoxGroup, "visits", SHEETS, options=self._choices.visits)
        field = self._name_field(_("The other person's name"), "", split)
        about = text("<p>{}</p>", _("Tick the visits that were somebody else's."))
        return [about, visits, field, self.button(_("Split them off"), split, "primary")]

    def _erasing(self) -> list[object]:
        _ = self._
        about = _(
            "Their names leave the data folder for good. "
            "You will first see what will go, and be asked."
        )
        ask = partial(ask_to_forget_person, self.store, self._dialog, self._name)
        return [_help(about), self.button(_("Erase this person…"), ask, "quiet danger")]

    def _name_field(self, label: str, name: str, enter: Callable[[], None]) -> pn.widgets.TextInput:
        field = widget(
            pn.widgets.TextInput,
            label=label,
            value=name,
            value_input=name,
            max_length=MAX_NAME_LENGTH,
        )
        field.param.watch(lambda event: self.store.screen.run(enter), "enter_pressed")
        return field

    def _submit(self, make: Callable[..., Edit], **wishes: object) -> None:
        if self._is_open:  # Or this is a second tap.
            self._save(partial(make, name=self._name, **wishes))


def _typed(field: pn.widgets.TextInput) -> str:
    return field.value_input or ""


def _help(words: str) -> object:
    return text('<p class="muted">{}</p>', words)

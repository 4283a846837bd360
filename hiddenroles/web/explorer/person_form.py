"""The dialog that renames, merges, removes or erases one person, or gives their matches away."""

from collections.abc import Callable, Iterable
from functools import partial

import panel as pn

from hiddenroles.club.editor import Editor
from hiddenroles.club.names import MAX_NAME_LENGTH
from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.web.components.widgets import select, widget
from hiddenroles.web.explorer.edit_forms import NEW, UNCHOSEN, EditForm, help_text, typed
from hiddenroles.web.explorer.forgetting import ask_to_forget
from hiddenroles.web.explorer.parts import SHEETS, box, text
from hiddenroles.web.explorer.people_data import Member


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
        self.open(member.name, box("row wrap", *self._modes.values()), self._form)

    def _turn_to(self, form: Callable[[], list[object]]) -> None:
        for each, button in self._modes.items():
            button.css_classes = ["on"] if each == form else ["quiet"]
        self._form[:] = form()

    def _renaming(self) -> list[object]:
        def rename() -> None:
            if typed(field).strip() == name:
                self.dialog.close()
            else:
                self.submit(Editor.rename, person_id=self._person_id, name=typed(field))

        _, name = self._, self._member.person.name
        field = self.name_field(_("New name"), MAX_NAME_LENGTH, rename, name)
        about = _("The tables and the season will use it. Nicknames in past matches stay.")
        return [field, help_text(about), self.button(_("Save the name"), rename, "primary")]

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
            return [help_text(alone if self.page.group else apart)]
        likely = [each for pair in self.page.pairs if member in pair for each in pair]
        others.sort(key=lambda each: each not in likely)
        options = {each.name: each.person.person_id for each in others}
        into = select(_("Merge into"), {_("Choose…") + " ": UNCHOSEN} | options)
        about = _(
            "The chosen person keeps their name, and gets the matches of both. "
            "Two who have been in one match cannot be merged."
        )
        return [into, help_text(about), self.button(_("Merge the two"), merge, "primary")]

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
        choice, chosen = self.name_choice(
            _("Give them to"), {_("Someone new") + " ": NEW} | takers, field
        )
        about = text("<p>{}</p>", _("Tick the matches that were somebody else's."))
        return [about, ticked, choice, self.button(_("Give the matches"), give, "primary")]

    def _removing(self) -> list[object]:
        _ = self._
        remove = partial(self.submit, Editor.remove_member, person_id=self._person_id)
        about = _(
            "This member has never played. Their name leaves the list, and you can undo that."
        )
        return [help_text(about), self.button(_("Remove from the group"), remove, "primary")]

    def _erasing(self) -> list[object]:
        _ = self._
        about = _(
            "Their names leave the data folder for good. "
            "You will first see what will go, and be asked."
        )
        request = ErasureRequest("person", self._person_id)
        ask = partial(ask_to_forget, self.store, self.dialog, request)
        return [help_text(about), self.button(_("Erase this person…"), ask, "quiet danger")]

    def _others(self) -> Iterable[Member]:
        own = self._member.person
        for each in self.page.members:
            if each.person.home == own.home and each.person != own and not each.person.erased:
                yield each

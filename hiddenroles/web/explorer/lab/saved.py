"""The saved variants: their list, and the dialogs that save and delete one."""

from functools import partial

import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.game import AnyGame
from hiddenroles.store.variants import LONGEST_NAME, Variants
from hiddenroles.web.components.dialogs import Dialog, ask
from hiddenroles.web.components.widgets import widget
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, lab_text
from hiddenroles.web.explorer.parts import SHEETS, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class VariantList(LabView):
    """The game's variants in the Explorer's data folder, which a server's lobbies offer too."""

    def __init__(self, store: ExplorerStore, game: AnyGame, dialog: Dialog) -> None:
        super().__init__(store, game)
        self._dialog, self._folder = dialog, store.answers.folder
        self._had_folder = self._folder.is_dir()
        self._variants = Variants(self._folder, self.game)
        self._list = lab_text()
        self.layout = box("card", self._list)
        self.on_change = lambda: None
        self.follow(self._draw, "tab")  # Another page may have saved one meanwhile.

    def name_of(self, rules: HouseRules) -> str | None:
        return next((each.name for each in self._variants.all() if each.settings == rules), None)

    def rules_of(self, name: str) -> HouseRules:
        self._draw()
        return self._variants.named(name).settings

    def ask_for_a_name(self, rules: HouseRules) -> None:
        _, waiting = self._, [rules]
        field = widget(
            pn.widgets.TextInput,
            "named",
            SHEETS,
            label=_("The variant's name"),
            max_length=LONGEST_NAME,
        )

        def save() -> None:
            if waiting:  # A second tap finds the list empty.
                self._save(field.value_input or field.value or "", rules)

        field.param.watch(lambda event: self.store.screen.run(save), "enter_pressed")
        self._dialog.open(
            "confirm",
            _("Save the variant"),
            text("<p>{}</p>", self.in_words(rules)),
            field,
            text('<p class="note">{}</p>', _("Data folder: {path}", path=self._folder)),
            box(
                "row even",
                self.button(_("Back"), self._dialog.close),
                self.button(_("Save the variant"), save, "primary"),
            ),
            on_close=waiting.clear,
        )

    def ask_to_delete(self, name: str) -> None:
        def delete() -> None:
            try:
                self._variants.delete(name)
            finally:
                self._draw()

        detail = f"{name} ({self.in_words(self.rules_of(name))})"
        ask(self._dialog, self.store.screen, self._("Delete this variant?"), detail, delete)

    def _save(self, name: str, rules: HouseRules, replace: bool = False) -> None:
        if self._had_folder and not self._folder.is_dir():  # No lobby would look there any more.
            raise Refusal(
                "storage", "The data folder {path} is gone. Reload this page.", path=self._folder
            )
        try:
            saved = self._variants.save(name, rules, replace)
        except Refusal as refusal:
            if refusal.code != "name_taken":
                raise
            _, older = self._, self._variants.named(name)
            detail = f"{older.name} ({self.in_words(older.settings)})"
            again = partial(self._save, name, rules, replace=True)
            ask(self._dialog, self.store.screen, _("Replace this variant?"), detail, again)
        else:
            self._dialog.close()
            self._draw(saved.name)

    def _draw(self, just_saved: str = "") -> None:
        listed = {each.name: self.in_words(each.settings) for each in self._variants.all()}
        damaged = self._variants.damaged()
        self._list.html = self.render(
            "saved", listed=listed, damaged=damaged, just_saved=just_saved
        )
        self.on_change()

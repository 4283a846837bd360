"""The visitor's house rules: their form, and the variants that are saved from it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import panel as pn

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import changed_settings, read_settings
from hiddenroles.kit.game import AnyGame
from hiddenroles.store.variants import LONGEST_NAME, Variants
from hiddenroles.web.components.dialogs import Dialog
from hiddenroles.web.components.widgets import SettingInput, widget
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, lab_text
from hiddenroles.web.explorer.parts import SHEETS, box, text
from hiddenroles.web.explorer.store import ExplorerStore


class RulesForm(LabView):
    """A field for each setting, the advanced ones under a fold, and remarks on what cancels out."""

    def __init__(
        self, store: ExplorerStore, game: AnyGame, save: Callable[[HouseRules], None]
    ) -> None:
        super().__init__(store, game)
        _ = self._
        settings = [each for each in game.settings.values() if each.about.affects_bots]
        self._inputs = {each.name: SettingInput(each, each.default, _) for each in settings}
        self._folded = [each.name for each in settings if each.about.advanced]
        shown = [each for each in settings if not each.about.advanced]
        self._fold = self.button("", lambda: self._unfold(not self._numbers.objects), "quiet")
        self._numbers, self._remarks = box("stack"), lab_text("remarks")
        reset = self.button(_("Reset"), partial(self.load, {}), "quiet")
        self.layout = box(
            "stack card",
            text("<h3>{}</h3>", _("Your house rules")),
            *(part for each in shown for part in self._field(each.name, bool(each.lengths))),
            *([self._fold, self._numbers] if self._folded else []),
            self._remarks,
            box("row even", reset, self.button(_("Save as…"), lambda: save(self.rules()))),
        )
        for each in self._inputs.values():
            each.widget.param.watch(lambda event: store.screen.run(self._draw), "value")
        self._draw()

    def rules(self) -> HouseRules:
        given = {name: each.checked() for name, each in self._inputs.items()}
        changed = changed_settings(read_settings(self.game.rules.settings, given))
        return {setting.name: value for setting, value in changed}

    def load(self, rules: HouseRules) -> None:
        for name, each in self._inputs.items():
            each.value = rules.get(name, self.game.settings[name].default)
        if not self._numbers.objects and any(name in rules for name in self._folded):
            self._unfold(True)

    def _field(self, name: str, with_help: bool = True) -> list[object]:
        about = self._(self.game.settings[name].about.help)
        under = [text('<p class="help">{}</p>', about, classes="under")] if with_help else []
        return [self._inputs[name].widget, *under]

    def _unfold(self, is_open: bool) -> None:
        self._numbers[:] = [part for name in self._folded if is_open for part in self._field(name)]
        self._draw()

    def _draw(self) -> None:
        _, remarks = self._, []
        changed = sum(self._inputs[n].value != self.game.settings[n].default for n in self._folded)
        label = _("The numbers ({n} changed)", n=changed) if changed else _("The numbers")
        self._fold.label = f"{'▾' if self._numbers.objects else '▸'} {label}"
        with suppress(Refusal):  # A bad number is refused when it is used, and not while typing.
            remarks = self.remarks_on(self.rules())
        self._remarks.html = self.render("remarks", remarks=remarks)
        self._remarks.visible, self._numbers.visible = bool(remarks), bool(self._numbers.objects)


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
        label = _("The variant's name")
        field = widget(pn.widgets.TextInput, "named", SHEETS, label=label, max_length=LONGEST_NAME)

        def save() -> None:
            if waiting:  # A second tap finds the list empty.
                self._save(field.value_input or field.value or "", rules)

        field.param.watch(lambda event: self.store.screen.run(save), "enter_pressed")
        back = self.button(_("Back"), self._dialog.close)
        self._dialog.open(
            "confirm",
            _("Save the variant"),
            text("<p>{}</p>", self.in_words(rules)),
            field,
            text('<p class="note">{}</p>', _("Data folder: {path}", path=self._folder)),
            box("row even", back, self.button(_("Save the variant"), save, "primary")),
            on_close=waiting.clear,
        )

    def ask_to_delete(self, name: str) -> None:
        def delete() -> None:
            try:
                self._variants.delete(name)
            finally:
                self._draw()

        detail = f"{name} ({self.in_words(self.rules_of(name))})"
        self._dialog.ask(self._("Delete this variant?"), detail, delete)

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
            self._dialog.ask(_("Replace this variant?"), detail, again)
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

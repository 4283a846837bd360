"""The form with the visitor's house rules."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import changed_settings, read_settings
from hiddenroles.games import BOT_GAME
from hiddenroles.web.components.widgets import SettingInput
from hiddenroles.web.explorer.lab.wording import HouseRules, drawn, lab_text, remarks_on
from hiddenroles.web.explorer.parts import View, box, text
from hiddenroles.web.explorer.store import ExplorerStore

SETTINGS = {name: each for name, each in BOT_GAME.settings.items() if each.about.affects_bots}
NUMBERS = [name for name, each in SETTINGS.items() if each.about.advanced]


class RulesForm(View):
    """The numbers of the rule text lie under a fold. It says at once where settings cancel out."""

    def __init__(self, store: ExplorerStore, save: Callable[[HouseRules], None]) -> None:
        super().__init__(store)
        _ = self._
        self._inputs = {name: SettingInput(s, s.default, _) for name, s in SETTINGS.items()}
        self._fold = self.button("", lambda: self._unfold(not self._numbers.objects), "quiet")
        self._numbers, self._remarks = box("stack"), lab_text("remarks")
        self.layout = box(
            "stack card",
            text("<h3>{}</h3>", _("Your house rules")),
            *(each.widget for name, each in self._inputs.items() if name not in NUMBERS),
            self._fold,
            self._numbers,
            self._remarks,
            box(
                "row even",
                self.button(_("Reset"), partial(self.load, {}), "quiet"),
                self.button(_("Save as…"), lambda: save(self.rules())),
            ),
        )
        for each in self._inputs.values():
            each.widget.param.watch(lambda event: store.screen.run(self._draw), "value")
        self._draw()

    def rules(self) -> HouseRules:
        given = {name: each.checked() for name, each in self._inputs.items()}
        changed = changed_settings(read_settings(BOT_GAME.rules.settings, given))
        return {setting.name: value for setting, value in changed}

    def load(self, rules: HouseRules) -> None:
        for name, each in self._inputs.items():
            each.value = rules.get(name, SETTINGS[name].default)
        if not self._numbers.objects and any(name in rules for name in NUMBERS):
            self._unfold(True)

    def _unfold(self, is_open: bool) -> None:
        self._numbers[:] = [
            part
            for name in NUMBERS * is_open
            for part in (
                self._inputs[name].widget,
                text('<p class="help">{}</p>', self._(SETTINGS[name].about.help), classes="under"),
            )
        ]
        self._draw()

    def _draw(self) -> None:
        _, remarks = self._, []
        changed = sum(self._inputs[name].value != SETTINGS[name].default for name in NUMBERS)
        label = _("The numbers ({n} changed)", n=changed) if changed else _("The numbers")
        self._fold.label = f"{'▾' if self._numbers.objects else '▸'} {label}"
        with suppress(Refusal):  # A bad number is refused when it is used, and not while typing.
            remarks = remarks_on(self.rules(), _)
        self._remarks.html = drawn("remarks", _, remarks=remarks)
        self._remarks.visible, self._numbers.visible = bool(remarks), bool(self._numbers.objects)

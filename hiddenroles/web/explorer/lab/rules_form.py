"""The form with the visitor's house rules."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import changed_settings, read_settings
from hiddenroles.kit.game import AnyGame
from hiddenroles.web.components.widgets import SettingInput
from hiddenroles.web.explorer.lab.base import HouseRules, LabView, lab_text
from hiddenroles.web.explorer.parts import box, text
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
        self.layout = box(
            "stack card",
            text("<h3>{}</h3>", _("Your house rules")),
            *(part for each in shown for part in self._field(each.name, bool(each.lengths))),
            *([self._fold, self._numbers] if self._folded else []),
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
        changed = sum(
            self._inputs[name].value != self.game.settings[name].default for name in self._folded
        )
        label = _("The numbers ({n} changed)", n=changed) if changed else _("The numbers")
        self._fold.label = f"{'▾' if self._numbers.objects else '▸'} {label}"
        with suppress(Refusal):  # A bad number is refused when it is used, and not while typing.
            remarks = self.remarks_on(self.rules())
        self._remarks.html = self.render("remarks", remarks=remarks)
        self._remarks.visible, self._numbers.visible = bool(remarks), bool(self._numbers.objects)

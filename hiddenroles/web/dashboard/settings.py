"""The content of the host's dialog for the game and its settings."""

from collections.abc import Mapping
from functools import partial

import panel as pn

from hiddenroles.engine.refusal import Refusal, stale
from hiddenroles.engine.settings import Setting, SettingValue
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.widgets import SettingInput, box, select
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.web.dashboard.sheets import Sheet


class SettingsSheet(Sheet):
    """The game, its presets and variants, and a widget for each of its declared settings.

    The advanced ones lie under a fold, which opens by itself when one leaves the book.
    """

    layout: pn.Column

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards, self._advanced = box("pairs settings"), box("pairs settings advanced")
        self._fold = self.button("", self._toggle_fold, "quiet fold")
        self._is_open = self._was_tuned = False
        self._inputs: dict[str, SettingInput] = {}
        self._drawn: Mapping[str, SettingValue] = {}
        variants = VariantPicker(desk)
        self._inner.append(variants)
        games = self.menu(lambda menu: menu.games, "row grow")
        self._top = box("row", games, self.menu(lambda menu: menu.presets, "row fitted"), variants)
        self.layout = box("stack")
        self.follow(self._draw, "settings")

    def _draw(self) -> None:
        values, declared = self.state.settings, self.game.settings
        if self._drawn.keys() != values.keys():
            self._inputs, self._is_open = {}, False
            self._cards[:] = [self._card(s) for s in declared.values() if not s.about.advanced]
            self._advanced.clear()
        advanced = [setting for setting in declared.values() if setting.about.advanced]
        tuned = sum(values[setting.name] != setting.default for setting in advanced)
        self._is_open |= bool(tuned) and not self._was_tuned
        self._was_tuned = bool(tuned)
        if self._is_open and not self._advanced.objects:
            self._advanced[:] = [self._card(setting) for setting in advanced]
        for name, each in self._inputs.items():
            if values[name] != self._drawn.get(name):  # Another may hold a change on its way here.
                each.value = values[name]
        self._drawn = values
        self._draw_fold(bool(advanced), tuned)

    def _draw_fold(self, exists: bool, tuned: int) -> None:
        _ = self._
        label = _("Advanced: the numbers of the rules")
        if tuned:
            label += " · " + _("changed: {number}", number=tuned)
        self._fold.label = f"{'▾' if self._is_open else '▸'} {label}"
        self.layout.css_classes = ["stack", "unfolded" if self._is_open else "wide"]
        parts = [self._top, self._cards, *[self._fold] * exists, *[self._advanced] * self._is_open]
        if parts != self.layout.objects:
            self.layout[:] = parts

    def _toggle_fold(self) -> None:
        self._is_open = not self._is_open
        self.redraw(self._draw)

    def _card(self, setting: Setting) -> pn.Column:
        _, about = self._, setting.about
        field = SettingInput(setting, self.state.settings[setting.name], _)
        self._inputs[setting.name] = field
        self.on_change(field.widget, partial(self._change, setting.name, field))
        if about.advanced:
            tag = _("book: {value}", value=setting.default)
        else:
            tag = _("house rule") if about.house_rule else ""
        tagged = ' <span class="tag">{}</span>' if tag else ""
        html = f'<p class="help">{{}}{tagged}</p>'
        classes = "card sunken listed" if setting.lengths else "card sunken"
        return box(classes, field.layout, markup(escaped(html, _(about.help), tag)))

    def _change(self, name: str, field: SettingInput) -> None:
        if field is self._inputs.get(name) and field.value != self.state.settings[name]:
            try:
                self.desk.send({"type": "change_settings", "settings": {name: field.checked()}})
            except Refusal:
                field.value = self.state.settings[name]
                raise


class VariantPicker(Part):
    """A list of the saved variants, which shows the one in force. With none saved, it is absent."""

    layout: pn.widgets.Select

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = select(self._("Saved variants"), {"": ""})
        self.on_pick(self.layout, self._pick)
        self.follow(self._draw, "menu")

    def _draw(self) -> None:
        items = self.state.menu.variants
        in_force = next((item.label for item in items if item.style == "on"), "")
        # The space, which no name ends in, keeps it apart from a variant of the same name.
        heading = {f"{self._('Saved variants')}… ": ""}
        self.layout.param.update(
            options=heading | {item.label: item.label for item in items},
            value=in_force,
            visible=bool(items),
            css_classes=["unlabelled", "variants", *["on"] * bool(in_force)],
        )

    def _pick(self, name: str) -> None:
        commands = {item.label: item.command for item in self.state.menu.variants}
        try:
            if command := commands.get(name):
                self.desk.send(command)
            elif name:
                raise stale()
        finally:
            self.redraw(self._draw)

"""HTML, widgets and boxes in the product's look. `static/widgets.css` has the classes."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import markupsafe
import panel as pn
import param
from panel.custom import JSComponent

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import Setting, SettingValue
from hiddenroles.i18n import Translator
from hiddenroles.web.assets import component_style, script
from hiddenroles.web.server.compat import report_changes_at_once

W = TypeVar("W", bound=pn.widgets.Widget)
STEPS = {"−": -1, "+": 1}
_WHOLE = re.compile(r"[+-]?\d{1,18}")


class Markup(JSComponent):
    """Escaped HTML, changed in place so that animations and typed text survive a redraw."""

    html = param.String(doc="From Jinja or `escaped`, never straight from a user.")
    region = param.String(doc="The id of its element.")
    variant = param.String(doc="The classes of its element.")

    _esm = script("morph.js", "markup.js")


def markup(
    html: str = "", classes: str = "", region: str = "", sheets: tuple[str, ...] = ("board.css",)
) -> Markup:
    """Make a styled `Markup`. `classes` place it in its box, and so does a region's name."""
    style = component_style("base.css", *sheets)
    placed = [*classes.split(), *filter(None, [region])]
    return Markup(html=html, region=region, css_classes=placed, stylesheets=[style], margin=0)


def escaped(template: str, /, *values: object) -> str:
    """A line of HTML, in which each `{}` is a value as plain text."""
    return str(markupsafe.Markup(template).format(*values))


def line(template: str, /, *values: object, classes: str = "") -> Markup:
    """A component for one `escaped` line that never changes."""
    return markup(escaped(template, *values), classes)


def look(classes: str, sheets: Sequence[str]) -> dict[str, object]:
    """A component's style parameters. It has a shadow root, which no other styles reach."""
    style = component_style("base.css", "widgets.css", *sheets)
    return {"stylesheets": [style], "css_classes": classes.split(), "margin": 0}


def widget(kind: type[W], classes: str = "", sheets: Sequence[str] = (), **params: object) -> W:
    made = kind(**look(classes, sheets) | {"width": None} | params)
    report_changes_at_once(made)
    return made


def box(classes: str, *children: object, sheets: Sequence[str] = ()) -> pn.Column:
    """A box that its classes lay out: `stack`, `row`, `pairs` and so on."""
    return pn.Column(*children, sizing_mode="stretch_width", **look(classes, sheets))


def button(label: str, on_click: Callable[[], object], classes: str = "") -> pn.widgets.Button:
    return widget(pn.widgets.Button, classes, label=label, on_click=lambda event: on_click())


def select(label: str, options: object, classes: str = "", **params: object) -> pn.widgets.Select:
    return widget(pn.widgets.Select, classes, (), label=label, options=options, **params)


def checkboxes(options: object, classes: str = "", **params: object) -> pn.widgets.CheckBoxGroup:
    """A group of checkboxes. Use it for one too: Panel's lone Checkbox has no real label."""
    return widget(pn.widgets.CheckBoxGroup, classes, (), options=options, **params)


def keep_draft(field: pn.widgets.Widget, drafts: dict[str, str], name: str) -> None:
    """Keep what is typed into a field in `drafts`, so that it outlasts the field's dialog."""
    field.value = drafts.get(name, "")
    field.param.watch(lambda event: drafts.update({name: event.new}), ["value", "value_input"])


class CountedChoices(pn.widgets.CompositeWidget):
    """A list in which a choice can occur several times, as a row with a counter for each."""

    value = param.Parameter(default=())
    _composite_type = pn.Column

    def __init__(self, label: str, choices: Mapping[str, str]) -> None:
        super().__init__(label=label, width=None, **look("stack counted", ()))
        self._choices = choices
        self._counts = {choice: markup("", "grow") for choice in choices}
        self._composite[:] = [line("<b>{}</b>", label), *map(self._row, choices)]
        self.param.watch(self._draw, "value")
        self._draw()

    def _row(self, choice: str) -> pn.Column:
        fewer, more = (button(sign, partial(self._add, choice, n)) for sign, n in STEPS.items())
        return box("row", self._counts[choice], fewer, more)

    def _add(self, choice: str, number: int) -> None:
        counts = Counter(self.value)
        counts[choice] += number
        self.value = tuple(each for each in self._choices for _ in range(counts[each]))

    def _draw(self, *events: object) -> None:
        for choice, label in self._choices.items():
            html = '<p class="row"><span class="grow">{}</span><b>{}</b></p>'
            self._counts[choice].html = escaped(html, label, self.value.count(choice))


class SettingInput:
    """The widget for one declared setting, and its value as the rules take it.

    `layout` is the widget with the buttons for its quick values, if it has any.
    """

    def __init__(self, setting: Setting, value: SettingValue, _: Translator) -> None:
        self._setting, self._label = setting, (label := _(setting.about.label))
        self._is_switch = not (setting.numbers or setting.choices)
        self.widget: pn.widgets.Widget
        if setting.numbers:
            off = _("off") if setting.optional else ""
            classes = "setting seconds" if setting.about.in_seconds else "setting"
            self.widget = text = widget(pn.widgets.TextInput, classes, label=label, placeholder=off)
            self._number = NumberField(text)
        elif setting.lengths:
            labels = {choice: _(text) for choice, text in setting.about.choices.items()}
            self.widget = CountedChoices(label, labels)
        elif setting.choices:
            choices = {_(text): choice for choice, text in setting.about.choices.items()}
            self.widget = select(label, choices, "setting")
        else:
            self.widget = checkboxes({label: True}, "setting")
        self.layout = self._with_quick_values() if setting.about.quick_values else self.widget
        self.value = value

    def _with_quick_values(self) -> pn.Column:
        """The field, and a button for each usual time. The one that the field holds is lit."""
        buttons = {
            seconds: button(f"{seconds // 60} min", partial(setattr, self, "value", seconds))
            for seconds in self._setting.about.quick_values
        }

        def light(event: object) -> None:
            for seconds, each in buttons.items():
                each.css_classes = ["on"] if seconds == self.value else []

        self.widget.param.watch(light, "value")
        return box("stack timed", self.widget, box("row even quick", *buttons.values()))

    @property
    def value(self) -> SettingValue:
        value: SettingValue = self._number.value if self._setting.numbers else self.widget.value
        return bool(value) if self._is_switch else value

    @value.setter
    def value(self, value: SettingValue) -> None:
        if isinstance(value, (tuple, list)):
            self.widget.value = tuple(value)
        elif self._setting.numbers:
            self._number.value = value
        else:
            self.widget.value = [True] * bool(value) if self._is_switch else value

    def checked(self) -> SettingValue:
        """The value. One out of range is refused under its label, where the API uses its name."""
        numbers, lengths = self._setting.numbers, self._setting.lengths
        if lengths and len(self.widget.value) not in lengths:
            limits = {"name": self._label, "least": lengths[0], "most": lengths[-1]}
            raise Refusal("bad_settings", "“{name}” takes {least}–{most} in all.", **limits)
        value = self._number.checked() if numbers else self.value
        if not numbers or value in numbers or (value is None and self._setting.optional):
            return value
        most = f"{numbers[-1]} s" if self._setting.about.in_seconds else numbers[-1]
        bounds = {"name": self._label, "least": numbers[0], "most": most}
        if self._setting.optional:
            raise Refusal(
                "bad_settings", "“{name}” takes {least}–{most}, or stays empty for off.", **bounds
            )
        raise Refusal("bad_settings", "“{name}” takes {least}–{most}.", **bounds)


@dataclass
class NumberField:
    """A text box for a whole number. Panel's own number box drops keys, and makes 25 of 2.5."""

    widget: pn.widgets.TextInput

    @property
    def value(self) -> int | str | None:
        """The number, None for an empty box, or else the text as it was typed."""
        text = str(self.widget.value or "").strip()
        return int(text) if _WHOLE.fullmatch(text) else text or None

    @value.setter
    def value(self, value: int | str | None) -> None:
        self.widget.value = "" if value is None else str(value)

    def checked(self) -> int | None:
        if isinstance(value := self.value, str):
            typed = {"name": self.widget.label, "given": value[:20]}
            raise Refusal("bad_settings", "“{name}” takes a whole number, not “{given}”.", **typed)
        return value

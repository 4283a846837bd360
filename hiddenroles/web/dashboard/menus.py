"""The host's commands as buttons, all drawn from the room's one menu."""

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import stale
from hiddenroles.kit.menu import MenuItem
from hiddenroles.rooms import stamps
from hiddenroles.rooms.host_menu import HostMenu
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.widgets import box, select
from hiddenroles.web.dashboard.part import Desk, Part

DIALOG_KEYS = {
    "debrief": "d", "settings": "g", "words": "w", "players": "n", "room": "r", "season": "g",
}  # fmt: skip


class MenuButtons(Part):
    """A row with a button for each item. One that stays keeps its widget, and so its focus."""

    layout: pn.Column

    def __init__(
        self,
        desk: Desk,
        items: Callable[[HostMenu], Sequence[MenuItem]],
        classes: str = "row wrap",
        stamped: bool = False,
    ) -> None:
        """With `stamped`, its commands belong to one step of a match, and are refused after it."""
        super().__init__(desk)
        self.layout = box(classes)
        self._items, self._stamped = items, stamped
        self._shown: dict[str, tuple[MenuItem, pn.widgets.Button]] = {}
        self.follow(self._draw, "menu")

    def around(self, buttons: list[object]) -> list[object]:
        """The whole row, given the menu's buttons."""
        return buttons

    def complete(self, command: JsonObject) -> JsonObject:
        return command

    def _draw(self) -> None:
        before, self._shown = self._shown, {}
        for item in self._items(self.state.menu):
            key = f"{item.label} {item.command}"
            # With no question to ask, the detail goes under the label.
            two_lines = item.detail and not item.question
            label = f"{item.label}\n{item.detail}" if two_lines else item.label
            button = (
                before[key][1] if key in before else self.button(label, partial(self._choose, key))
            )
            repeats = item.repeats and "repeats"
            shortcut = item.key and f"key-{item.key}"
            classes = [*filter(None, [item.style, two_lines and "two-lines", repeats, shortcut])]
            button.param.update(css_classes=classes, disabled=not item.enabled)
            self._shown[key] = item, button
        row = self.around([button for _item, button in self._shown.values()])
        if row != self.layout.objects:
            self.layout[:] = row

    def _choose(self, key: str) -> None:
        stamp = self.desk.screen.stamp_at_tap() or self.state.stamp
        if key not in self._shown:
            raise stale()
        item = self._shown[key][0]
        if item.command is None:
            Submenu(self.desk, item).open()
            return
        command = self.complete(item.command)
        if self._stamped:
            command = command | {"stamp": stamps.shortened(stamp, item.lasts)}
        if item.question and not self._stamped:
            self.desk.send_after(
                lambda: self._shown.get(key, [item])[0].question, item.detail, command
            )
        else:
            self.desk.send(command, item.question, item.detail)


class Submenu(MenuButtons):
    """The items under one entry of the menu, in a dialog that lasts for one step of the match."""

    def __init__(self, desk: Desk, parent: MenuItem) -> None:
        self._parent = parent
        super().__init__(
            desk, lambda menu: _items_under(parent.label, menu.main), "tiles", stamped=True
        )
        self._choice = None
        if choice := parent.choice:
            self._choice = select(
                choice.label, {"– ": ""} | {value: value for value in choice.values}
            )

    def open(self) -> None:
        content = [self] if self._choice is None else [self._choice, self]
        self.desk.sheet.open("submenu", self._parent.label, *content, on_close=self.release)

    def complete(self, command: JsonObject) -> JsonObject:
        choice = self._parent.choice
        if not choice or self._choice is None or choice.field not in command:
            return command
        value, self._choice.value = self._choice.value, ""
        return command | {choice.field: value or None}


def _items_under(label: str, items: Sequence[MenuItem]) -> Sequence[MenuItem]:
    for item in items:
        if found := item.items if item.label == label else _items_under(label, item.items):
            return found
    return ()


class Controls(MenuButtons):
    """The row under the stage: the commands of the moment, and the ways into the dialogs."""

    def __init__(self, desk: Desk, open_dialog: Callable[[str], None]) -> None:
        self._open_dialog = open_dialog
        self._openers: dict[str, object] = {}
        super().__init__(desk, lambda menu: menu.main, "controls", stamped=True)
        self.follow(self._draw, "phase", "game", "has_debrief", "showing", "is_practice")

    def around(self, buttons: list[object]) -> list[object]:
        state, _ = self.state, self._
        if state.phase == "closed":
            return []
        if state.showing.teaches:
            return buttons
        if state.showing.kind == "standings":
            return [*buttons[:-1], self._opener("season", _("The season's start")), *buttons[-1:]]
        is_on_stage = state.phase == "finished" and not state.is_practice
        dialogs = {
            "debrief": state.has_debrief and not is_on_stage and _("The last match"),
            "settings": not state.running and _("Game and settings"),
            "words": not state.running and self.game.uses_deck and _("Words"),
            "players": _("Players"),
            "room": _("Room"),
        }
        demo = [self._demo_link()] if state.simulated else []
        return [
            *demo,
            *buttons,
            *(self._opener(name, label) for name, label in dialogs.items() if label),
        ]

    def _opener(self, dialog: str, label: str) -> object:
        if label not in self._openers:
            opening = partial(self._open_dialog, dialog)
            self._openers[label] = self.button(label, opening, f"key-{DIALOG_KEYS[dialog]}")
        return self._openers[label]

    def _demo_link(self) -> object:
        _ = self._
        label, url = _("Play in a new tab"), f"{self.desk.link.base_url}/j/{self.state.code}"
        link = escaped('<a class="button primary" href="{}" target="_blank">{}</a>', url, label)
        if label not in self._openers:
            self._openers[label] = markup(link)
        return self._openers[label]

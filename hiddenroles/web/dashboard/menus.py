"""The host's controls: buttons drawn from the room's one menu, and alerts to answer."""

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import stale
from hiddenroles.kit.screens import MenuItem
from hiddenroles.rooms import stamps
from hiddenroles.rooms.host_menu import HostMenu
from hiddenroles.web.components.widgets import box, escaped, line, markup, select
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.web.dashboard.snapshot import WaitingDevice

DIALOG_KEYS = {
    "debrief": "d", "settings": "g", "words": "w", "players": "n", "room": "r", "season": "g",
}  # fmt: skip


class MenuButtons(Part):
    """A button for each menu item. An item that stays keeps its widget, and so its focus."""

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
            choose = partial(self._choose, key)
            button = before[key][1] if key in before else self.button(label, choose)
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
            self.desk.open_sheet("submenu", item.label, lambda: Submenu(self.desk, item).content)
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
        super().__init__(
            desk, lambda menu: _items_under(parent.label, menu.main), "tiles", stamped=True
        )
        self.content: list[object] = [self]
        self._choice = choice = parent.choice
        if choice:
            options = {"– ": ""} | {value: value for value in choice.values}
            self._list = select(choice.label, options)
            self.content.insert(0, self._list)

    def _draw(self) -> None:
        super()._draw()
        if not self._shown:
            self.desk.sheet.close()

    def complete(self, command: JsonObject) -> JsonObject:
        if not self._choice or self._choice.field not in command:
            return command
        value, self._list.value = self._list.value, ""
        return command | {self._choice.field: value or None}


def _items_under(label: str, items: Sequence[MenuItem]) -> Sequence[MenuItem]:
    for item in items:
        if found := item.items if item.label == label else _items_under(label, item.items):
            return found
    return ()


class Controls(MenuButtons):
    """The row under the stage: the commands on offer now, and buttons that open dialogs."""

    def __init__(self, desk: Desk, open_dialog: Callable[[str], None]) -> None:
        self._open_dialog = open_dialog
        self._openers: dict[str, object] = {}
        super().__init__(desk, lambda menu: menu.main, "controls", stamped=True)
        self.follow(self._draw, "phase", "game", "has_debrief", "showing", "is_practice")
        self.follow(self._draw, "players")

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
        awaits_a_person = state.players and all(player.bot for player in state.players)
        link = [self._own_seat_link()] if state.simulated or awaits_a_person else []
        openers = [self._opener(name, label) for name, label in dialogs.items() if label]
        return [*link, *buttons, *openers]

    def _opener(self, dialog: str, label: str) -> object:
        if label not in self._openers:
            opening = partial(self._open_dialog, dialog)
            self._openers[label] = self.button(label, opening, f"key-{DIALOG_KEYS[dialog]}")
        return self._openers[label]

    def _own_seat_link(self) -> object:
        _ = self._
        label, url = _("Play in a new tab"), f"{self.desk.link.base_url}/j/{self.state.code}"
        link = escaped('<a class="button primary" href="{}" target="_blank">{}</a>', url, label)
        if label not in self._openers:
            self._openers[label] = markup(link)
        return self._openers[label]


class Alerts(Part):
    """Cards for a lost data folder, a new address, and the devices that wait for approval."""

    layout: pn.Column

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.layout = box("requests")
        self._trouble = markup(sheets=("alerts.css",))
        self._rows: list[pn.Column] = []
        shown = "suggested_folder", "stranded", "is_offline", "origin", "phase"
        self.follow(self._draw_trouble, *shown)
        self.follow(self._draw_requests, "requests")

    def _draw_trouble(self) -> None:
        self._trouble.html = self.desk.render("alerts").strip()
        self._arrange()

    def _draw_requests(self) -> None:
        devices = self.state.requests
        returning = [device for device in devices if device.is_returning]
        self._rows = [self._row(device) for device in devices if not device.is_returning]
        if returning:
            self._rows.insert(0, self._row_for_all(returning))
        self._arrange()

    def _arrange(self) -> None:
        shown = [self._trouble, *self._rows] if self._trouble.html else self._rows
        if shown != self.layout.objects:
            self.layout[:] = shown

    def _row(self, device: WaitingDevice) -> pn.Column:
        _, number = self._, device.number
        if device.seat is None:
            text = _("Device {number} asks for the game master's console.", number=number)
        elif device.to_host:
            text = _(
                "Device {number} asks for the host's menu: {name}", number=number, name=device.seat
            )
        else:
            text = _("Device {number} asks for this seat: {name}", number=number, name=device.seat)
        answer: JsonObject = {"type": "answer_request", "number": number}
        question = _("Does the right person show you this number?")
        return self._card(text, _("Approve"), answer, question, str(number))

    def _row_for_all(self, devices: Sequence[WaitingDevice]) -> pn.Column:
        _ = self._
        names = ", ".join(str(device.seat) for device in devices)
        numbers = "\n".join(f"{device.number} · {device.seat}" for device in devices)
        answer: JsonObject = {"type": "answer_requests", "numbers": [d.number for d in devices]}
        question = _("Does each of them see this number on their own phone?")
        text = _("Back, and waiting for you: {names}", names=names)
        return self._card(text, _("Approve all"), answer, question, numbers)

    def _card(
        self, text: str, label: str, answer: JsonObject, question: str, detail: str
    ) -> pn.Column:
        approve = partial(self.desk.send, answer | {"approve": True}, question, detail)
        return box(
            "request card row",
            line("{}", text, classes="grow"),
            self.button(label, approve, "primary"),
            self.button(self._("Decline"), partial(self.desk.send, answer | {"approve": False})),
        )

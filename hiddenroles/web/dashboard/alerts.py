"""What needs the host's attention: a lost data folder, a new address, and devices that wait."""

from collections.abc import Sequence
from functools import partial

import panel as pn

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.web.components.markup import escaped, markup
from hiddenroles.web.components.widgets import box
from hiddenroles.web.dashboard.part import Desk, Part
from hiddenroles.web.dashboard.snapshot import WaitingDevice


class Alerts(Part):
    """Cards in a corner of the dashboard. Of a waiting device they show only its number."""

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
        self._trouble.html = self.render("alerts").strip()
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
            markup(escaped("{}", text), "grow"),
            self.button(label, approve, "primary"),
            self.button(self._("Decline"), partial(self.desk.send, answer | {"approve": False})),
        )

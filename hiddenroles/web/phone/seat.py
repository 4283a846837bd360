"""A player's personal link."""

from typing import Any

from msgspec.json import encode

from hiddenroles.web.base import Page
from hiddenroles.web.phone.joining import SEAT_COOKIE
from hiddenroles.web.phone.screen import Screen
from hiddenroles.web.sockets import SeatSocket


class SeatPage(Page):
    def get(self, token: str) -> None:
        seat = self.site.seat(token)
        self.remember(SEAT_COOKIE, token, f"/j/{seat.lobby.code}")
        self.show("phone/seat.html", lobby=seat.lobby, frame=Screen(seat, self.language).frame())


class History(Page):
    def get(self, token: str) -> None:
        seat = self.site.seat(token)
        view = seat.view if seat.lobby.game == "rozvrat" else None
        self.show("phone/history.html", lobby=seat.lobby, view=view, token=token)


class LivePhone(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        self._screen = Screen(self.seat, self.language)

    def obey(self, body: dict[str, Any]) -> None:
        if body.get("type") == "pulse":
            self.send(encode({"timer": self.seat.timer}))
        else:
            super().obey(body)
            self.send(b'{"done":true}')  # Until then, the phone would resend it after a drop.

    def news(self) -> bytes | None:
        frame = self._screen.frame()
        return encode(frame) if frame else None

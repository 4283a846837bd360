"""A player's personal link."""

from msgspec.json import encode

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.web.base import Page
from hiddenroles.web.phone.joining import SEAT_COOKIE
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.sockets import SeatSocket


class SeatPage(Page):
    def get(self, token: str) -> None:
        seat = self.site.seat(token)
        self.remember(SEAT_COOKIE, token, f"/j/{seat.lobby.code}")
        self.show(
            "phone/seat.html",
            seat.game,
            lobby=seat.lobby,
            frame=PhoneScreen(seat, self.language).frame(),
        )


class History(Page):
    def get(self, token: str) -> None:
        seat = self.site.seat(token)
        view = seat.view
        self.show("phone/history.html", seat.game, lobby=seat.lobby, view=view, token=token)


class LivePhone(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        self._screen = PhoneScreen(self.seat, self.language)

    def handle_command(self, body: JsonObject) -> None:
        if body.get("type") == "pulse":
            self.send(encode({"hourglass": self.seat.time_left}))
        else:
            super().handle_command(body)
            self.send(b'{"done":true}')  # Until then, the phone would resend it after a drop.

    def news(self) -> bytes | None:
        frame = self._screen.frame()
        return encode(frame) if frame else None

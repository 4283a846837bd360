"""A player's personal link."""

from asyncio import Task

from msgspec.json import encode

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.base import Page, Route
from hiddenroles.web.phone.device import Device
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.reviews import Weighed
from hiddenroles.web.sockets import SeatSocket


class OwnPage(Page):
    """A page with a seat's secrets. On a shared phone, it first asks for that player."""

    def get(self, token: str) -> None:
        seat = self.site.seat(token)
        device = Device(self, seat.lobby.code)
        for each in device.seats.values() if token in device.seats else [seat]:
            self.site.note_phone_address(each, self.seen_as)
        if device.must_ask_for(token):
            device.hand_to(None)
            self.show(
                "phone/pass.html", seat.game, lobby=seat.lobby, player=seat.player, token=token
            )
        else:
            self.show_own(token, seat, device)

    def show_own(self, token: str, seat: Seat, device: Device) -> None:
        raise NotImplementedError


class SeatPage(OwnPage):
    def post(self, token: str) -> None:
        seat = self.site.seat(token)
        Device(self, seat.lobby.code).hand_to(seat)
        self.redirect(f"/p/{token}", status=303)

    def show_own(self, token: str, seat: Seat, device: Device) -> None:
        if not device.seats:  # A friend's link, opened on a phone with a seat, changes nothing.
            device.keep(token)
            device.hand_to(seat)
        device.note_names()
        screen = PhoneScreen(seat, self.language, device.sharing_with(token))
        screen.advice = self.site.reviews.advice(seat)
        screen.record = self.site.seasons.record(seat)
        frame = {**(screen.frame() or {}), "fingerprint": screen.fingerprint}
        holder = seat.player_id if token in device.seats or not device.seats else None
        self.show("phone/seat.html", seat.game, lobby=seat.lobby, frame=frame, holder=holder)


class History(OwnPage):
    def show_own(self, token: str, seat: Seat, device: Device) -> None:
        holder = seat.player_id if token in device.seats else None
        self.show(
            "phone/history.html", seat.game, lobby=seat.lobby, view=seat.view, token=token,
            holder=holder,
        )  # fmt: skip


class Renamed(Route):
    """A page asks for this after a rename, so that the phone remembers the new name."""

    def get(self, token: str) -> None:
        Device(self, self.site.seat(token).lobby.code).note_names()
        self.set_status(204)


class LivePhone(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        self.sharing = Device(self, self.seat.lobby.code).sharing_with(self.path_args[0])
        self._screen = PhoneScreen(self.seat, self.language, self.sharing)
        self._on_page = self.query("have")

    def handle_command(self, body: JsonObject) -> None:
        if body.get("type") == "pulse":
            self.send(encode({"hourglass": self.seat.time_left}))
            return
        if body.get("type") == "host_menu":
            self._screen.wants_host_menu = body.get("open") is True
            self.push()
            return
        super().handle_command(body)
        if body.get("type") == "ready":  # One tap does for the whole phone.
            for other in self.sharing:
                if other.valid and not (other.running or other.player.away or other.player.ready):
                    other.submit({"type": "ready", "stamp": other.stamp})
        self.send(b'{"done":true}')  # Until then, the phone would resend it after a drop.

    def _follow_advice(self) -> None:
        advice = self.site.reviews.advice(self.seat)
        if advice and advice is not self._screen.advice and not advice.done():
            advice.add_done_callback(self._advice_came)
        self._screen.advice = advice

    def _advice_came(self, advice: "Task[Weighed | None]") -> None:
        if self.ws_connection and not advice.cancelled():
            self.push()

    def news(self) -> bytes | None:
        self._follow_advice()
        self._screen.record = self.site.seasons.record(self.seat)
        frame, on_page, self._on_page = self._screen.frame(), self._on_page, ""
        if frame and on_page and on_page == self._screen.fingerprint:
            frame["regions"] = {}  # They came with the page, and a socket is not compressed.
        return encode(frame) if frame else None

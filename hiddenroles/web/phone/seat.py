"""A player's personal link."""

from asyncio import Future
from functools import partial

from msgspec import Struct
from msgspec.json import encode

from hiddenroles.background.jobs import Weighed
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import stale
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.phone.device import Device
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.server.base import Page, Route, SeatSocket

TYPING_SECONDS = 0.06
"""Keystrokes within this time share one search for suggestions, since all rooms wait for it."""
MOST_LETTERS = 200
"""How much of a text the suggestions read."""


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
        """Hand the phone to this seat or another of its own, after a tap on “I am…”."""
        device = Device(self, self.site.seat(token).lobby.code)
        token = device.token_of(self.form("player_id")) or token
        device.hand_to(self.site.seat(token))
        self.redirect(f"/p/{token}", status=303)

    def show_own(self, token: str, seat: Seat, device: Device) -> None:
        if not device.seats:  # A friend's link, opened on a phone with a seat, changes nothing.
            device.borrow(token)
            device.hand_to(seat)
        device.note_names()
        screen = PhoneScreen(seat, self.language, device.sharing_with(token))
        screen.advice = self.site.debriefs.advice(seat)
        screen.record = self.site.seasons.record(seat)
        frame = {**(screen.frame() or {}), "fingerprint": screen.fingerprint}
        holder = device.holder_mark(token)
        self.show("phone/seat.html", seat.game, lobby=seat.lobby, frame=frame, holder=holder)


class History(OwnPage):
    def show_own(self, token: str, seat: Seat, device: Device) -> None:
        self.show(
            "phone/history.html", seat.game, lobby=seat.lobby, view=seat.view, token=token,
            me=seat, others=device.sharing_with(token), holder=device.holder_mark(token),
        )  # fmt: skip


class Renamed(Route):
    """Stores a new nickname in the phone's cookies. A page asks for it after a rename."""

    def get(self, token: str) -> None:
        Device(self, self.site.seat(token).lobby.code).note_names()
        self.set_status(204)


class Returned(Route):
    """Sits the phone out elsewhere when its player returns. The socket's cookies may be old."""

    def post(self, token: str) -> None:
        device = Device(self, self.site.seat(token).lobby.code)
        if token in device.seats:
            device.sit_out_elsewhere()
        self.set_status(204)


class _Typed(Struct):
    """What the phone's field holds."""

    text: str
    stamp: str | None = None


class LivePhone(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        device, token = Device(self, self.seat.lobby.code), self.path_args[0]
        self.sharing = device.sharing_with(token)
        must_ask = partial(device.must_ask_for, token)
        self._screen = PhoneScreen(self.seat, self.language, self.sharing, must_ask)
        self._on_page = self.query("have")
        self._typed: tuple[str, bool] | None = None

    def handle_command(self, body: JsonObject) -> None:
        if body.get("type") == "pulse":
            self.send(encode({"hourglass": self.seat.time_left}))
            return
        if body.get("type") == "host_menu":
            self._screen.wants_host_menu = body.get("open") is True
            self.push()
            return
        if body.get("type") == "typing":
            self._suggest_soon(convert(body, _Typed).text)
            return
        if body.get("type") in ("ready", "unready"):
            self._set_ready(body)
        elif body.get("type") == "typed":
            if not self._send_typed(convert(body, _Typed)):
                self.send(b'{"error":"unclear"}')  # With no message, as the suggestions say why.
                return
        else:
            super().handle_command(body)
        self.send(b'{"done":true}')  # Until then, the phone would resend it after a drop.

    def _send_typed(self, typed: _Typed) -> bool:
        """Make the move that a text stands for, or else offer clearer ones and return False."""
        seat = self.seat
        if typed.stamp != seat.stamp or not (seat.running and seat.public):
            raise stale()
        move = seat.game.screens.read_typed(seat.public, seat.cast, typed.text)
        if move is None:
            self._suggest_soon(typed.text, is_unclear=True)
            return False
        seat.submit(seat.game.rules.write_move(move, seat.public.names) | {"stamp": typed.stamp})
        return True

    def _suggest_soon(self, text: str, is_unclear: bool = False) -> None:
        if not self._typed:
            self.site.loop.call_later(TYPING_SECONDS, self._suggest)
        self._typed = text[:MOST_LETTERS], is_unclear

    def _suggest(self) -> None:
        typed, self._typed = self._typed, None
        if typed and self.ws_connection:
            self._screen.suggest_for(*typed)
            self.push()

    def _set_ready(self, body: JsonObject) -> None:
        """Make all the phone's seats ready or not. With `others_only`, skip its holder's."""
        if body.pop("others_only", False) is not True:
            self.seat.submit(body)
        elif body.get("stamp") != self.seat.stamp:
            raise stale()
        for other in self.sharing:
            takes_part = other.valid and not (other.running or other.player.away)
            if takes_part and other.player.ready != (body["type"] == "ready"):
                other.submit({"type": body["type"], "stamp": other.stamp})

    def _follow_advice(self) -> None:
        advice = self.site.debriefs.advice(self.seat)
        if advice and advice is not self._screen.advice and not advice.done():
            advice.add_done_callback(self._advice_came)
        self._screen.advice = advice

    def _advice_came(self, advice: Future[Weighed | None]) -> None:
        if self.ws_connection and not advice.cancelled():
            self.push()

    def news(self) -> bytes | None:
        self._follow_advice()
        self._screen.record = self.site.seasons.record(self.seat)
        frame, on_page, self._on_page = self._screen.frame(), self._on_page, ""
        if frame and on_page and on_page == self._screen.fingerprint:
            frame["regions"] = {}  # They came with the page, and a socket is not compressed.
        return encode(frame) if frame else None

"""A seat's live connection. The phone page and the JSON API differ only in what they send."""

from collections.abc import Sequence

import msgspec
from tornado.websocket import WebSocketHandler

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.server.base import Guarded, as_refusal, refusal_body
from hiddenroles.web.server.compat import drop_if_stuck, send_text
from hiddenroles.web.server.limits import MAX_UNSENT_BYTES, read_object

LINK_DEAD, TOO_MANY = 4404, 4429


class SeatSocket(Guarded, WebSocketHandler):
    # Pings find a phone that has silently gone, so that the board can show it.
    ping_interval = ping_timeout = 10
    max_message_size = 1_000_000  # Below this, an oversized message gets a refusal, not a close.
    sharing: Sequence[Seat] = ()
    """The other seats of the same phone."""

    def prepare(self) -> None:
        super().prepare()
        self.seat = self.site.seat(self.path_args[0])

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        try:
            self.seat.connect(self.push, [other.player_id for other in self.sharing])
        except Refusal as refusal:
            self._refuse_command(refusal)
            self.close(TOO_MANY)

    def on_close(self) -> None:
        if hasattr(self, "seat"):
            self.seat.disconnect(self.push)

    def on_message(self, message: str | bytes) -> None:
        try:
            self.site.commands.spend(self.seat.player_id)
            self.handle_command(read_object(message))
        except Exception as error:
            self._refuse_command(as_refusal(error))

    def handle_command(self, body: JsonObject) -> None:
        self.seat.submit(body)

    def news(self) -> bytes | None:
        """What this client has not seen yet. A change that it may not know of sends nothing."""
        raise NotImplementedError

    def push(self) -> None:
        if not self.seat.valid:
            self.close(LINK_DEAD)
        elif message := self.news():
            self.send(message)

    def send(self, message: bytes) -> None:
        if not drop_if_stuck(self, MAX_UNSENT_BYTES):  # Or it gets all anew when it reconnects.
            send_text(self, message)

    def _refuse_command(self, refusal: Refusal) -> None:
        self.send(msgspec.json.encode(refusal_body(refusal, self.language)))

"""The JSON API, through the same seats, views and checks as the phone page."""

from typing import Any

from msgspec import Struct

from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.handles import Seat
from hiddenroles.rooms.keys import same
from hiddenroles.web.base import Route
from hiddenroles.web.document import Documents
from hiddenroles.web.limits import read_object
from hiddenroles.web.sockets import SeatSocket


class NewRoom(Struct, forbid_unknown_fields=True):
    game: str
    settings: dict[str, Any] | None = None


class NewPlayer(Struct, forbid_unknown_fields=True):
    name: str


class Rooms(Route):
    def post(self) -> None:
        rooms = self.site.rooms
        scheme, _, key = self.request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not same(key, rooms.keys.host):
            raise Refusal("unauthorized", "Send the host key as “Authorization: Bearer KEY”.")
        wanted = convert(read_object(self.body), NewRoom)
        lobby = rooms.open_room(wanted.game, wanted.settings or {}).lobby
        origin, code = self.site.origin(lobby, self.seen_as), lobby.code
        links = {
            "join_url": f"{origin}/j/{code}",
            "board_url": f"{origin}/board/{code}",
            "host_url": f"{origin}/enter?room={code}&key={rooms.keys.room(lobby.session_id)}",
        }
        self.answer({"code": code, **links}, 201)


class Players(Route):
    def post(self, code: str) -> None:
        board = self.board(code)
        token = board.join(convert(read_object(self.body), NewPlayer).name)
        url = f"{self.site.origin(board.lobby, self.seen_as)}/p/{token}"
        self.answer({"token": token, "url": url}, 201)


class Seats(Route):
    def get(self, token: str) -> None:
        self._answer_document(self.site.seat(token))

    def post(self, token: str) -> None:
        seat = self.site.seat(token)
        self.site.commands.spend(seat.player_id)
        seat.submit(read_object(self.body))
        if seat.valid:
            self._answer_document(seat)
        else:
            self.answer({"phase": "left", "view": {}, "options": []})

    def _answer_document(self, seat: Seat) -> None:
        if time_left := seat.time_left:
            self.set_header("Seconds-Left", f"{time_left.left:.1f}")
        self.answer(Documents(seat).current())


class LiveSeat(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        self._documents, self._sent = Documents(self.seat), b""

    def news(self) -> bytes | None:
        previous, self._sent = self._sent, self._documents.current()
        return None if self._sent == previous else self._sent

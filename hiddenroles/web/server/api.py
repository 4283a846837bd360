"""The JSON API, through the same seats, views and checks as the phone page."""

from msgspec import Struct

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.rooms.handles import Board, Host
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.server.base import Route
from hiddenroles.web.server.document import Documents
from hiddenroles.web.server.limits import read_object
from hiddenroles.web.server.site import Site
from hiddenroles.web.server.sockets import SeatSocket


class NewRoom(Struct, forbid_unknown_fields=True):
    game: str | None = None
    settings: JsonObject | None = None
    title: str | None = None
    group: str | None = None


class NewPlayer(Struct, forbid_unknown_fields=True):
    name: str


class Rooms(Route):
    def post(self) -> None:
        self.require_key()
        wanted = self.read(NewRoom)
        if wanted.game is None and wanted.group is None:
            raise Refusal("bad_request", "Give the “game”, or a “group” to play its last one.")
        host = self.site.rooms.open_room(
            wanted.game, wanted.settings, title=wanted.title or "", group=wanted.group
        )
        self.answer(room_links(self.site, host.lobby, self.seen_as), 201)


def room_links(site: Site, lobby: Lobby, seen_as: str) -> dict[str, str]:
    origin, code = site.origin(lobby, seen_as), lobby.code
    return {
        "code": code,
        "join_url": f"{origin}/j/{code}",
        "board_url": f"{origin}/board/{code}",
        "host_url": f"{origin}/enter?room={code}&key={site.rooms.keys.room(lobby.session_id)}",
    }


class HostedRoom(Route):
    """One room, for its host. The answers hold only what is public."""

    def get(self, code: str) -> None:
        host = self.host_by_key(code)
        self.site.rooms.read_variants()  # A script may have saved one this instant.
        self._answer_document(host)

    def post(self, code: str) -> None:
        host = self.host_by_key(code)
        self.site.commands.spend(host.lobby.session_id)
        command = read_object(self.body)
        if "variant" in command:
            self.site.rooms.read_variants()
        host.submit(
            command if command.get("stamp") is not None else command | {"stamp": host.stamp}
        )
        self._answer_document(host)

    def _answer_document(self, host: Host) -> None:
        _tell_time_left(self, host)
        lobby, menu = host.lobby, host.menu(translator(self.language))
        players = [
            {"name": p.name, "ready": p.ready, "away": p.away, "bot": p.bot} for p in lobby.players
        ]
        self.answer(
            {
                "phase": host.phase if host.valid else "closed",
                "game": lobby.game,
                "title": lobby.title,
                "group": host.roster.group and host.roster.group.name,
                "settings": lobby.settings,
                "players": players,
                "options": [command | {"stamp": host.stamp} for command in menu.commands()],
            }
        )


class Players(Route):
    def post(self, code: str) -> None:
        board = self.board(code)
        token = board.join(self.read(NewPlayer).name)
        origin = self.site.origin(board.lobby, self.seen_as)
        self.site.note_phone_address(self.site.seat(token), origin)
        self.answer({"token": token, "url": f"{origin}/p/{token}"}, 201)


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
        _tell_time_left(self, seat)
        self.answer(Documents(seat).current())


class LiveSeat(SeatSocket):
    def prepare(self) -> None:
        super().prepare()
        self._documents, self._sent = Documents(self.seat), b""

    def news(self) -> bytes | None:
        previous, self._sent = self._sent, self._documents.current()
        return None if self._sent == previous else self._sent


def _tell_time_left(route: Route, room: Board) -> None:
    if time_left := room.time_left:
        route.set_header("Seconds-Left", f"{time_left.left:.1f}")

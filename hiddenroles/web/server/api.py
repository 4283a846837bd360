"""The JSON API, through the same seats, views and checks as the phone page."""

import time
from functools import lru_cache

from msgspec import Raw, Struct
from msgspec.json import encode

from hiddenroles.api_view import ListedPlayer, match_fields, room_fields
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import Move
from hiddenroles.games import GAMES
from hiddenroles.i18n import first_language, translator
from hiddenroles.kit.record import BREAK_SECONDS
from hiddenroles.rooms.handles import Board, Host
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.seat import Seat
from hiddenroles.web.dashboard.snapshot import take_snapshot
from hiddenroles.web.overview.class_lists import ListChange, change_class_list, group_id_of
from hiddenroles.web.server.base import Route, SeatSocket
from hiddenroles.web.server.limits import read_object
from hiddenroles.web.server.site import Site
from hiddenroles.words.reader import MAX_BYTES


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
        if command.get("stamp") is None:
            command["stamp"] = host.stamp
        host.submit(command)
        self._answer_document(host)

    def _answer_document(self, host: Host) -> None:
        _tell_time_left(self, host)
        lobby, menu = host.lobby, host.menu(translator(self.language))
        players = [
            {"name": p.name, "ready": p.ready, "away": p.away, "bot": p.bot} for p in lobby.players
        ]
        document = {
            "phase": host.phase if host.valid else "closed",
            "game": lobby.game,
            "title": lobby.title,
            "group": host.roster.group and host.roster.group.name,
            "settings": lobby.settings,
            "players": players,
            "options": [command | {"stamp": host.stamp} for command in menu.commands()],
        }
        self.answer(document)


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


class Documents:
    """Writes one seat's documents, and reuses the parts that have not changed."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._lobby: object = None
        self._room: JsonObject = {}
        self._options: tuple[object, Raw] = None, Raw()

    def current(self) -> bytes:
        seat = self._seat
        lobby, phase, stamp = seat.lobby, seat.phase, seat.stamp
        if lobby is not self._lobby:
            self._lobby, self._room, self._options = lobby, _room_fields(seat), (None, Raw())
        if (offer := (stamp, seat.options)) != self._options[0]:  # Another's move can open one.
            self._options = offer, _options(seat, stamp)
        view = (None if phase == "lobby" else seat.view) or (
            seat.game.rules.state(names=[], settings=lobby.settings)
        )
        time_left = seat.time_left
        seen = self._room | match_fields(
            seat.game,
            view,
            seat.waiting_for,
            hourglass=time_left.seconds if time_left else None,
            paused=time_left.paused if time_left else False,
            starting=phase == "lobby" and time_left is not None,
        )
        return encode({"phase": phase, "view": seen, "options": self._options[1], "stamp": stamp})


def _room_fields(seat: Seat) -> JsonObject:
    lobby = seat.lobby
    players = (ListedPlayer(p.name, p.bot, p.ready, p.moved, p.wins, p.away) for p in lobby.players)
    return room_fields(seat.game, lobby.settings, seat.player.name, players, lobby.is_practice)


def _options(seat: Seat, stamp: str) -> Raw:
    names = tuple(seat.view.names) if seat.view and seat.running else None
    moves = _unstamped(seat.lobby.game, tuple(seat.options), names)
    stamped = b',"stamp":' + encode(stamp) + b"}"
    return Raw(b"[" + (stamped + b",").join(moves) + stamped + b"]" if moves else b"[]")


@lru_cache(maxsize=2048)
def _unstamped(game: str, moves: tuple[Move, ...], names: tuple[str, ...] | None) -> list[bytes]:
    """Each move's JSON without its last brace. A seat can have 199, the same every round."""
    return [encode(GAMES[game].rules.write_move(m, names) if names else m)[:-1] for m in moves]


# What a notebook needs beyond that. These routes are private.


class OpenRooms(Route):
    def get(self) -> None:
        self.require_key()
        site = self.site
        self.answer([room_links(site, board.lobby, self.seen_as) for board in site.rooms.boards()])


class CurrentRoom(Route):
    """The room to go on with: this evening's before an older one, and a match before a lobby."""

    def get(self) -> None:
        self.require_key()
        boards, since = self.site.rooms.boards(), time.time() - BREAK_SECONDS
        board = max(
            (each for each in boards if each.running or each.active_at > since),
            key=lambda each: (each.active_at > since, each.running, each.active_at),
            default=None,
        )
        self.answer(board and room_links(self.site, board.lobby, self.seen_as))


class WantedFolder(Struct, forbid_unknown_fields=True):
    path: str


class DataFolder(Route):
    """Tells where the data is, and takes another folder once that one has disappeared."""

    def get(self) -> None:
        self.require_key()
        self.answer({"path": str(self.site.rooms.folder)})

    def post(self) -> None:
        self.require_key()
        notice = self.site.rooms.save_to(self.read(WantedFolder).path)
        self.answer({"message": notice.text(translator(self.language))})


class RoomSnapshot(Route):
    """All that the host's dashboard shows, and what is left of the hourglass."""

    def get(self, code: str) -> None:
        host = self.host_by_key(code)
        language = first_language(self.query("lang"))
        self.answer([take_snapshot(self.site, host, self.seen_as, language), host.time_left])


class ClassListChanges(Route):
    """Changes the class list of a room's own group. A list to add comes as the body."""

    max_body = MAX_BYTES

    async def post(self, code: str) -> None:
        group_id = group_id_of(self.host_by_key(code))
        asked = self.query("change")
        change = convert(read_object(asked), ListChange) if asked else ListChange(self.body)
        self.answer(await change_class_list(self.site, group_id, change, translator(self.language)))


class Words(Route):
    """Takes a host's own list, or the name of a pack."""

    max_body = MAX_BYTES

    async def post(self, code: str) -> None:
        if self.bearer:
            host = self.host_by_key(code)
        else:
            host = self.site.host(code, self.cookie_values, self.client)
        report = await self.site.use_words(host, self.body, self.query("pack"), self.language)
        self.answer({"message": report})

"""The seat document of the JSON API."""

from functools import lru_cache

from msgspec import Raw
from msgspec.json import encode

from hiddenroles.api_view import ListedPlayer, match_fields, room_fields
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.rules import Move
from hiddenroles.games import GAMES
from hiddenroles.rooms.seat import Seat


class Documents:
    """Writes one seat's documents, and reuses the parts that have not changed."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._lobby: object = None
        self._room: JsonObject = {}
        self._options = ("", Raw())

    def current(self) -> bytes:
        seat = self._seat
        lobby, phase, stamp = seat.lobby, seat.phase, seat.stamp
        if lobby is not self._lobby:
            self._lobby, self._room, self._options = lobby, _room(seat), ("", Raw())
        if stamp != self._options[0]:
            self._options = stamp, _options(seat, stamp)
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
        return encode({"phase": phase, "view": seen, "options": self._options[1]})


def _room(seat: Seat) -> JsonObject:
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

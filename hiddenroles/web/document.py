"""The seat document of the JSON API."""

from functools import lru_cache

from msgspec import Raw
from msgspec.json import encode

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
            seat.game.rules.new_state(names=[], settings=lobby.settings)
        )
        names, outcome, time_left = view.names, view.outcome, seat.time_left
        seen = {
            **self._room,
            **seat.game.rules.write_view(view),
            "playing": view.seat is not None,
            "waiting_for": [names[waited] for waited in seat.waiting_for],
            "starting": phase == "lobby" and time_left is not None,
            # No seconds left: a document changes only when something happens.
            "hourglass": {"seconds": time_left.seconds, "paused": time_left.paused}
            if time_left and time_left.seconds
            else None,
            "ending": outcome and outcome.ending,
            "winners": [names[winner] for winner in outcome.winners] if outcome else [],
        }
        return encode({"phase": phase, "view": seen, "options": self._options[1]})


def _room(seat: Seat) -> JsonObject:
    lobby = seat.lobby
    players = [
        {field: getattr(p, field) for field in ("name", "bot", "ready", "moved", "wins", "away")}
        for p in lobby.players
    ]
    return {
        "game": lobby.game,
        "settings": Raw(encode(lobby.settings)),
        "name": seat.player.name,
        "practice": lobby.is_practice,
        "players": Raw(encode(players)),
    }


def _options(seat: Seat, stamp: str) -> Raw:
    names = tuple(seat.view.names) if seat.view and seat.running else None
    moves = _unstamped(seat.lobby.game, tuple(seat.options), names)
    stamped = b',"stamp":' + encode(stamp) + b"}"
    return Raw(b"[" + (stamped + b",").join(moves) + stamped + b"]" if moves else b"[]")


@lru_cache(maxsize=2048)
def _unstamped(game: str, moves: tuple[Move, ...], names: tuple[str, ...] | None) -> list[bytes]:
    """Each move's JSON, left open. Twelve spies have 199 moves each, the same every round."""
    return [encode(GAMES[game].rules.write_move(m, names) if names else m)[:-1] for m in moves]

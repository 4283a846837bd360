"""All the rooms of one data folder, and the one ticker that fires their deadlines."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import Any

from filelock import FileLock, Timeout

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.rozvrat.presets import PRESETS
from hiddenroles.i18n import Language
from hiddenroles.rooms import membership
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.handles import Board, Console, Host, Seat
from hiddenroles.rooms.keys import Keys
from hiddenroles.rooms.live_bots import LiveBots
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.rooms.room import Room, rng
from hiddenroles.rooms.secrets import digest
from hiddenroles.store.folder import LOCK
from hiddenroles.store.writer import Store

# No 0/O/Q/D, 1/I/L, 2/Z, 5/S, 6/G, 8/B or U/V, and no vowel to spell a word with.
CODE_ALPHABET = "CFHJKMNPRTWX3479"
RUDE_CODE = re.compile("FCK|KKK|KKT|WTF|XXX")
MAX_ROOMS = 500
TICK_SECONDS = 0.1
CHECKPOINT_SECONDS = 2.0
RETRY_SECONDS = 2.0

DEMOS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "insider": (
        {"question_seconds": 60, "discussion_seconds": 30, "voting": "phones"},
        ["random"] * 4,
    ),
    "rozvrat": (PRESETS["short"], ["casual", "racer", "defender", "casual"]),
}

log = logging.getLogger(__name__)


class House:
    def __init__(self, folder: Path, language: Language) -> None:
        self.folder, self.language = folder, language
        self._lock = FileLock(folder / LOCK, blocking=False, thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self.keys = Keys(folder)
        except Timeout:
            raise Refusal(
                "folder_in_use",
                "Another server is using the data folder {path}. Stop it, or pass --data-dir.",
                path=folder,
            ) from None
        except OSError as error:
            raise Refusal(
                "storage",
                "Cannot write to the data folder {path}: {cause}. Pass another with --data-dir.",
                path=folder,
                cause=error.strerror,
            ) from None
        self._store = Store(folder)
        self._rooms: dict[str, Room] = {}
        self._bots: dict[str, LiveBots] = {}
        self._resting_until: dict[str, float] = {}
        self._next_checkpoint = 0.0
        self._restore()

    def close(self) -> None:
        self._checkpoint()
        self._store.close()
        self._lock.release()

    def open_room(
        self,
        game: str,
        settings: Mapping[str, Any],
        language: Language | None = None,
        simulated: bool = False,
    ) -> Host:
        if len(self._rooms) >= MAX_ROOMS:
            raise Refusal("too_many", "{limit} rooms are open. Close some first.", limit=MAX_ROOMS)
        codes = ("".join(rng.choices(CODE_ALPHABET, k=4)) for _ in count())
        code = next(c for c in codes if c not in self._rooms and not RUDE_CODE.search(c))
        language = language or self.language
        lobby = Lobby(token_hex(8), code, language, Deck(language), simulated=simulated)
        room = Room(self._store, lobby)
        room.commit(lobby=lobby.set_up(game, settings))
        self._adopt(room)
        return Host(room)

    def open_demo(self, game: str) -> Host:
        settings, bots = DEMOS[game]
        host = self.open_room(game, settings, simulated=True)
        for bot in bots:
            membership.add_bot(self._rooms[host.lobby.code], bot)
        return host

    def close_room(self, code: str) -> None:
        room = self._room(code)
        match = room.running
        room.commit(match.game.abort(match.referee) if match else (), closing=True)
        del self._rooms[room.lobby.code], self._bots[room.lobby.code]

    def boards(self) -> list[Board]:
        return [Board(room) for room in self._rooms.values()]

    def board(self, code: str) -> Board:
        return Board(self._room(code))

    def host(self, code: str) -> Host:
        """The caller has checked a key."""
        return Host(self._room(code))

    def console(self, code: str, token: str) -> Console | None:
        console = Console(self._room(code), token)
        return console if console.valid else None

    def seat(self, token: str) -> Seat | None:
        key = digest(token)
        rooms = (room for room in self._rooms.values() if key in room.secrets.seats)
        return next((Seat(room, key) for room in rooms), None)

    def tick(self) -> None:
        now = monotonic()
        for code, room in list(self._rooms.items()):
            if now < self._resting_until.get(code, 0.0):
                continue
            try:
                room.tick()
                self._bots[code].tick()
            except Exception as error:  # One room's trouble stays in that room.
                log.error("Room %s: %s", code, error, exc_info=not isinstance(error, Refusal))
                self._resting_until[code] = monotonic() + RETRY_SECONDS
        if now >= self._next_checkpoint:
            self._next_checkpoint = now + CHECKPOINT_SECONDS
            self._checkpoint()

    def _checkpoint(self) -> None:
        """Note the running hourglasses, so that a crash costs them seconds at most."""
        now = monotonic()
        clocks = {
            room.lobby.session_id: room.clock.as_stored(now)
            for room in self._rooms.values()
            if room.clock and not room.clock.paused_by
        }
        if clocks:
            with suppress(Refusal), self._store.transaction():  # The next one will do.
                for session_id, clock in clocks.items():
                    self._store.save_room(session_id, "clock", clock)

    def _restore(self) -> None:
        for row in self._store.rooms():
            try:
                room = Room.restored(self._store, row)
                self._adopt(room)
                if room.lobby.simulated:  # A demo lasts as long as its server.
                    self.close_room(room.lobby.code)
            except Exception:
                log.exception("A room could not be opened. It stays in the database.")

    def _adopt(self, room: Room) -> None:
        self._rooms[room.lobby.code], self._bots[room.lobby.code] = room, LiveBots(room)

    def _room(self, code: str) -> Room:
        room = self._rooms.get("".join(code.split()).upper())
        if not room:
            raise Refusal("unknown_room", "No room has that code. Check it on the big screen.")
        return room

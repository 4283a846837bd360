"""All the rooms of one data folder, and the one ticker that fires their deadlines."""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from traceback import extract_tb

from msgspec.json import decode
from msgspec.structs import asdict, replace

from hiddenroles.club.editor import Editor, editor_of
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import BUILT_IN, GAMES, game_named
from hiddenroles.i18n import N_, Language
from hiddenroles.kit.game import Preset
from hiddenroles.rooms.access import LinkEnd, digest
from hiddenroles.rooms.clock import Clock, WakingClock, system_clock
from hiddenroles.rooms.commands.setup import Close
from hiddenroles.rooms.deck import Deck
from hiddenroles.rooms.handles import Board, Console, Host
from hiddenroles.rooms.lobby import KeptSetup, Lobby, room_title
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.seat import Seat
from hiddenroles.rooms.state import RoomState
from hiddenroles.rooms.storage import Storage
from hiddenroles.store.club import RoomGroup, Setup, lookup, put
from hiddenroles.store.damage import DAMAGE, MissingGame
from hiddenroles.store.faults import Notice
from hiddenroles.store.variants import Variants
from hiddenroles.store.writer import Database, StoredRoom

# No 0/O/Q/D, 1/I/L, 2/Z, 5/S, 6/G, 8/B or U/V, and no vowel to spell a word with.
CODE_ALPHABET = "CFHJKMNPRTWX3479"
RUDE_CODE = re.compile("FCK|KKK|KKT|WTF|XXX")
MAX_ROOMS = 500
IDLE_DAYS = 30
TICK_SECONDS = 0.1
CHECKPOINT_SECONDS = 2.0
RETRY_SECONDS = 2.0
FAULTY_GAME = N_(
    "The game in the room {code} has a fault, or was changed ({fault}). "
    "The room comes back once the game is mended and the program is restarted."
)

log = logging.getLogger(__name__)


class RoomRegistry:
    """The open rooms, by code. It holds the data folder's lock until `close`."""

    def __init__(
        self,
        folder: Path,
        language: Language,
        clock: Clock = system_clock,
        try_out: Callable[[Host, list[Seat]], object] = lambda host, seats: None,
    ) -> None:
        """Open the folder and its stored rooms. One for which `try_out` raises is left out."""
        self.language, self._clock, self._try_out = language, WakingClock(clock), try_out
        self._first_folder = folder.absolute()
        self.storage = Storage(self._first_folder, self._clock)
        self.keys = self.storage.keys
        self.notices: list[Notice] = []
        """What the host should know of the data, until they dismiss it."""
        self._rooms: dict[str, Room] = {}
        self._reserved_codes: set[str] = set()
        """Those of the stored rooms that could not open, and may come back."""
        self._next_checkpoint, self._outside_version = 0.0, 0
        self._variants: dict[str, list[Preset]] = {}
        """Each game's saved variants as last read, so that no tap waits for the disk."""
        self.read_variants()
        self._database.translate_names(language)
        for notice in self.storage.held.notices:
            self.tell_host(notice)
        self._restore()

    @property
    def folder(self) -> Path:
        return self.storage.held.path

    @property
    def _database(self) -> Database:
        return self.storage.held.database

    def close(self) -> None:
        if self.storage.held.is_gone:
            self.storage.look_after(self._rooms.values())
        self._save_hourglasses()
        self.storage.close(self._rooms.values())

    def save_to(self, folder: str) -> Notice:
        """Go on in another data folder, after the first has disappeared."""
        self.storage.save_to(folder, self._rooms.values())
        self._follow_rosters()
        if self.folder == self._first_folder:
            return Notice("Everything is saved in {path} again.", path=self.folder)
        notice = Notice(
            "Everything is now saved in {path}. "
            "Next time, start the server with --data-dir and that path.",
            path=self.folder,
        )
        self.tell_host(notice)
        return notice

    def read_variants(self) -> None:
        """Take in what the lab has saved or deleted, in whichever process it runs."""
        before = self._variants
        self._variants = {
            name: [Preset(v.name, v.settings) for v in Variants(self.folder, game).all()]
            for name, game in GAMES.items()
        }
        if self._variants != before:
            for room in self.all():
                room.saved_variants = self._variants
                room.notify()

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        """An editor of who is who. The open rooms follow what it has changed."""
        with editor_of(self._database) as editor:
            yield editor
        self._follow_rosters()

    def _follow_rosters(self, changed: Room | None = None) -> None:
        """Have all rooms read their members afresh, or only the rest of `changed`'s group."""
        for room in self.all():
            is_beside = not changed or room.state.roster.home == changed.state.roster.home
            if is_beside and room is not changed:
                room.follow_roster()

    def open_room(
        self,
        game: str | None,
        settings: Mapping[str, object] | None = None,
        language: Language | None = None,
        simulated: bool = False,
        title: str = "",
        group: str | None = None,
    ) -> Host:
        """Open a room. In a `group`, which is made if new, it starts with its last setup."""
        if len(self._rooms) >= MAX_ROOMS:
            raise Refusal("too_many", "{limit} rooms are open. Close some first.", limit=MAX_ROOMS)
        now = self._clock()
        codes = ("".join(now.rng.choices(CODE_ALPHABET, k=4)) for _ in count())
        taken = self._reserved_codes.union(self._rooms)
        code = next(c for c in codes if c not in taken and not RUDE_CODE.search(c))
        language, database, words = language or self.language, self._database, list[str]()
        lobby = Lobby(
            now.new_id(), code, language, Deck(language), next(iter(GAMES)), simulated=simulated,
            title=room_title(title),
        )  # fmt: skip
        with database.transaction():  # A refused room makes no group.
            if group is not None:
                lobby, words = _in_group(database.connection, lobby, group)
            game = lobby.game if game is None else game
            kept = lobby.settings_by_game.get(game, {})
            lobby = lobby.set_up(game, kept if settings is None else settings)
            room = Room(database, self._clock, RoomState(lobby, words=words))
            room.read_roster()
            room.write_whole(database)
        self._adopt(room)
        return Host(room)

    def open_demo(self, game: str) -> Host:
        bots = game_named(game).bots
        host = self.open_room(game, bots.demo_settings, simulated=True)
        for bot in bots.demo_bots(host.lobby.player_counts):
            host.submit({"type": "add_bot", "bot": bot})
        return host

    def close_room(self, code: str) -> None:
        self._room(code).run(Close().decide)

    def all(self) -> list[Room]:
        """The rooms themselves, with their secrets. A page must get a handle instead."""
        return list(self._rooms.values())

    def boards(self) -> list[Board]:
        return [Board(room) for room in self._rooms.values()]

    def board(self, code: str) -> Board:
        return Board(self._room(code))

    def host(self, code: str) -> Host:
        """The host's handle, for a caller who has checked a key."""
        return Host(self._room(code))

    def console(self, code: str, token: str) -> Console | None:
        console = Console(self._room(code), token)
        return console if console.valid else None

    def seat(self, token: str) -> Seat | None:
        key = digest(token)
        rooms = (room for room in self._rooms.values() if key in room.state.secrets.seats)
        return next((Seat(room, key) for room in rooms), None)

    def ended_link(self, token: str) -> tuple[str, LinkEnd] | None:
        """The code of the open room in which a link once worked, and why it no longer does."""
        key = digest(token)
        for code, room in self._rooms.items():
            if why := room.state.secrets.ended_links.get(key):
                return code, why
        return None

    def tick(self) -> None:
        if self._clock.has_just_woken():
            for room in self._rooms.values():
                room.pause_as_after_restart()
        now = self._clock().monotonic
        for code, room in list(self._rooms.items()):
            if now < room.resting_until:
                continue
            try:
                room.tick()
                if bot := room.bots.due(room.state, self._clock()):
                    room.run(bot.move)
            except Exception as error:  # One room's trouble stays in that room.
                log.error("Room %s: %s", code, error, exc_info=not isinstance(error, Refusal))
                room.resting_until = self._clock().monotonic + RETRY_SECONDS
        if now >= self._next_checkpoint:
            self._next_checkpoint = now + CHECKPOINT_SECONDS
            self.storage.look_after(self._rooms.values())
            self._save_hourglasses()
            self._close_idle_rooms()
            GAMES.refresh()
            self.read_variants()
            self._follow_other_programs()

    def _follow_other_programs(self) -> None:
        with suppress(sqlite3.Error):
            before, self._outside_version = self._outside_version, self._database.outside_version
            if before != self._outside_version:
                self._follow_rosters()

    def _close_idle_rooms(self) -> None:
        now, jump = self._clock().wall, self._clock.take_jump()
        for room in self._rooms.values():
            has_a_page = len(room.listeners) > 1  # The first listener is the registry's.
            room.active_at = now if has_a_page else min(now, room.active_at + jump)
        for room in self.all():
            try:
                if _is_idle(room.active_at, now):
                    room.run(Close().decide)
                else:
                    room.store_activity()
            except Refusal:  # Nothing can be saved now. The next checkpoint tries again.
                return
            except Exception:
                log.exception("The idle room %s could not be closed", room.state.lobby.code)
                room.active_at = now

    def _save_hourglasses(self) -> None:
        """Note the running hourglasses, so that a crash costs them seconds at most."""
        now = self._clock().monotonic
        hourglasses = {
            room.state.lobby.session_id: hourglass.as_stored(now)
            for room in self._rooms.values()
            if (hourglass := room.state.hourglass) and not hourglass.paused_by
        }
        if hourglasses:
            with suppress(Refusal), self._database.transaction():  # The next one will do.
                for session_id, hourglass in hourglasses.items():
                    self._database.save_room(session_id, "clock", hourglass)

    def _restore(self) -> None:
        for row in self._database.rooms():
            try:
                self._reopen(Room.restored(self._database, self._clock, row))
            except MissingGame as missing:  # It stays whole, however long the game is away.
                self._reserved_codes.add(code := _code_in(row))
                about = {"code": code, "cause": GAMES.why_missing(missing.game)}
                self.tell_host(Notice("The room {code} waits for its game. {cause}", **about))
            except Exception as error:
                self._leave_out(row, error)
        self._close_idle_rooms()

    def _reopen(self, room: Room) -> None:
        self._try_out(Host(room), [Seat(room, key) for key in room.state.secrets.seats])
        if room.state.lobby.simulated:  # A demo lasts as long as its server.
            with suppress(Refusal):  # With a full disk, the next start does it.
                room.run(Close().decide)
        if not room.state.closed:
            self._adopt(room)

    def _leave_out(self, row: StoredRoom, error: Exception) -> None:
        """Tell the host of a room that cannot open. It stays stored until it has long been idle."""
        now = self._clock().wall
        with suppress(Refusal), self._database.transaction():
            if not row.active_at:
                self._database.date_damaged_room(row, now)
            elif _is_idle(row.active_at, now):
                self._database.delete_damaged_room(row)
                return
        # Not the error's text, which could quote a secret.
        last = extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {Path(last.filename).name}, line {last.lineno}"
        log.warning("A room cannot be read (%s). It stays in the database.", cause)
        self._reserved_codes.add(code := _code_in(row))
        if code and any(f'"game":"{name}"' in repr(row.lobby) for name in {*GAMES} - {*BUILT_IN}):
            self.tell_host(Notice(FAULTY_GAME, code=code, fault=cause))
        else:
            self.tell_host(_damaged_room(code, None if isinstance(error, DAMAGE) else cause))

    def tell_host(self, notice: Notice) -> None:
        log.warning("%s", notice)
        self.notices.append(notice)

    def _adopt(self, room: Room) -> None:
        code = room.state.lobby.code
        self._rooms[code] = room
        room.saved_variants, room.on_new_people = self._variants, self._follow_rosters

        def forget_if_closed() -> None:
            if room.state.closed and self._rooms.get(code) is room:
                del self._rooms[code]

        room.listeners.append(forget_if_closed)

    def _room(self, code: str) -> Room:
        room = self._rooms.get("".join(code.split()).upper())
        if not room:
            raise Refusal("unknown_room", "No room has that code. Check it on the big screen.")
        return room


def _in_group(db: sqlite3.Connection, lobby: Lobby, name: str) -> tuple[Lobby, list[str]]:
    """Put a new room into a group. Return the lobby and the own words that the group has kept."""
    group_id = Editor(db).group_called(name).group_id
    put(db, [RoomGroup(lobby.session_id, group_id)])
    with suppress(Refusal, *DAMAGE):
        if stored := lookup(db, Setup, group_id):
            kept = replace(lobby, **asdict(decode(stored.setup, type=KeptSetup)))
            game = kept.game if kept.game in GAMES else lobby.game
            kept = kept.set_up(game, kept.settings_by_game.get(game, {}))
            return kept, decode(stored.words, type=list[str])
    return lobby, []


def _code_in(row: StoredRoom) -> str:
    found = re.search(r'"code":"(\w{4})"', repr(row.lobby))
    return found[1] if found else ""


def _damaged_room(code: str, fault: str | None) -> Notice:
    if code and fault:
        return Notice(
            "The room {code} is damaged, or the program has a fault ({fault}). "
            "Open a new one for its players.",
            code=code,
            fault=fault,
        )
    if not code:
        return Notice("A room is damaged, and could not be opened. Open a new one for its players.")
    return Notice(
        "The room {code} is damaged, and could not be opened. Open a new one for its players.",
        code=code,
    )


def _is_idle(active_at: float, now: float) -> bool:
    return now - active_at > IDLE_DAYS * 86_400

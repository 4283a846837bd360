"""All that a page holds: a handle bound to one viewer, to read a view and submit a command."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from time import monotonic
from typing import Any, NamedTuple, get_args

from hiddenroles.engine.game import Game
from hiddenroles.engine.messages import GAME_MASTER, HOST, Command, Event
from hiddenroles.engine.parsing import convert
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.games import GAMES
from hiddenroles.rooms import hosting, membership
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.requests import Request
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.secrets import digest, new_token
from hiddenroles.store.records import Participant

MAX_CONNECTIONS_PER_SEAT = 16


class Timer(NamedTuple):
    """An hourglass, or the countdown to a deal. Browsers only draw it."""

    left: float
    seconds: float
    paused: bool


class Ready(Command, frozen=True):
    pass


class Unready(Command, frozen=True):
    pass


class Rename(Command, frozen=True):
    name: str


class Leave(Command, frozen=True):
    pass


class Board:
    """Anyone with the room's code."""

    def __init__(self, room: Room) -> None:
        self._room = room

    @property
    def valid(self) -> bool:
        return not self._room.closed

    @property
    def lobby(self) -> Lobby:
        return self._room.lobby

    @property
    def game(self) -> Game[Any]:
        return GAMES[self._room.lobby.game]

    @property
    def cast(self) -> tuple[Participant, ...]:
        return self._room.cast

    @property
    def step(self) -> str:
        return self._room.step

    @property
    def version(self) -> tuple[str, int]:
        """For caches only. It counts secret moves too, so it must never reach a page."""
        return self.lobby.session_id, self._room.commits

    @property
    def phase(self) -> str:
        match = self._room.match
        if not match or self._room.starts_at is not None:
            return "lobby"
        return "finished" if match.public.outcome else match.game.phase(match.public)

    @property
    def running(self) -> bool:
        return self._room.running is not None

    @property
    def public(self) -> Any:
        return self._room.match and self._room.match.public

    @property
    def granted(self) -> bool:
        """Whether a recorded grant lets this viewer read as the referee."""
        public = self.public
        return bool(public and (public.outcome or getattr(public.settings, "open_table", False)))

    @property
    def view(self) -> Any:
        match = self._room.match
        return match and (match.referee if self.granted else match.public)

    @property
    def waiting_for(self) -> Sequence[int]:
        match = self._room.running
        return match.game.waiting_for(match.public) if match else ()

    @property
    def timer(self) -> Timer | None:
        clock, starts_at, now = self._room.clock, self._room.starts_at, monotonic()
        if starts_at is not None:
            return Timer(max(0.0, starts_at - now), 0, False)
        return Timer(clock.left(now), clock.seconds, bool(clock.paused_by)) if clock else None

    @property
    def stamp(self) -> str:
        return ""

    def latest_events(self) -> Iterator[Event]:
        return self._room.match.latest_public_events() if self._room.match else iter(())

    def is_offline(self, player: Player) -> bool:
        return player.has_phone and not self._room.connections[player.player_id]

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._room.listeners.append(listener)

    def unsubscribe(self, listener: Callable[[], None]) -> None:
        if listener in self._room.listeners:
            self._room.listeners.remove(listener)

    def join(self, name: str) -> str:
        return membership.join(self._room, name)

    def ask(self, player_id: str | None) -> str:
        return membership.ask(self._room, player_id)

    def request_of(self, token: str) -> Request | None:
        return self._room.requests.pending().get(digest(token))

    def submit(self, body: Mapping[str, Any]) -> None:
        if not self.valid:
            raise Refusal("unknown_seat", "This link no longer works.")
        if not isinstance(body.get("type"), str):
            raise Refusal("bad_request", "A command is a JSON object with a “type”.")
        self._obey({key: body[key] for key in body if key != "stamp"}, body.get("stamp"))

    def _obey(self, body: dict[str, Any], stamp: object) -> None:
        raise Refusal("forbidden", "Only the host can do that.")

    def _check(self, stamp: object) -> None:
        if stamp is None:
            raise Refusal("bad_request", "A move needs the “stamp” that it was listed with.")
        if stamp != self.stamp:
            raise Refusal("stale", "The game has moved on. Check the screen and try again.")

    def _play(self, actor: int | None, body: dict[str, Any], stamp: object) -> None:
        self._check(stamp)
        if actor is None or not self.running:
            raise not_allowed()
        self._room.play(actor, self.game.read_move(body, self.public.names))


class Host(Board):
    _COMMANDS = frozenset(kind.__struct_config__.tag for kind in get_args(hosting.HostCommand))

    @property
    def granted(self) -> bool:
        return super().granted or bool(self.public and self.public.uncovered)

    @property
    def options(self) -> Sequence[Any]:
        return self._room.match.options(HOST) if self._room.match else ()

    @property
    def stamp(self) -> str:
        return self._room.stamp(HOST)

    @property
    def requests(self) -> list[Request]:
        return list(self._room.requests.pending().values())

    def open_console(self) -> str:
        """For a host who projects nothing. Returns the console's token."""
        token = new_token()
        membership.set_console(self._room, digest(token))
        return token

    def use_own_words(self, words: list[str], title: str) -> None:
        hosting.use_own_words(self._room, words, title)

    def _obey(self, body: dict[str, Any], stamp: object) -> None:
        if body["type"] not in self._COMMANDS:
            return self._play(HOST, body, stamp)
        command = convert(body, hosting.HostCommand)
        if isinstance(command, hosting.DuringMatch):
            self._check(stamp)
        return hosting.obey(self._room, command)


class Console(Board):
    def __init__(self, room: Room, token: str) -> None:
        super().__init__(room)
        self._digest = digest(token)

    @property
    def valid(self) -> bool:
        return super().valid and self._room.secrets.console == self._digest

    @property
    def granted(self) -> bool:
        return super().granted or bool(self.valid and self.public and self.public.console)

    @property
    def stamp(self) -> str:
        return self._room.stamp(GAME_MASTER)

    def _obey(self, body: dict[str, Any], stamp: object) -> None:
        if body["type"] == "start_at_table":
            hosting.obey(self._room, hosting.StartAtTable())
        else:
            self._play(GAME_MASTER if self.granted else None, body, stamp)


class Seat(Board):
    """One player. Between matches, and for a latecomer, `seat` is None."""

    def __init__(self, room: Room, token_digest: str) -> None:
        super().__init__(room)
        self._digest = token_digest
        self.player_id = room.secrets.seats[token_digest]

    @property
    def valid(self) -> bool:
        return not self._room.closed and self._digest in self._room.secrets.seats

    @property
    def player(self) -> Player:
        return self.lobby.player(self.player_id)

    @property
    def seat(self) -> int | None:
        return self._room.seat_of(self.player_id)

    @property
    def view(self) -> Any:
        match, seat = self._room.match, self.seat
        return match and (match.public if seat is None else match.seats[seat])

    @property
    def hindsight(self) -> Any:
        """The referee's state, once the match has ended."""
        match = self._room.match
        return match.referee if match and match.public.outcome else None

    @property
    def options(self) -> Sequence[Any]:
        match, seat = self._room.running, self.seat
        if not match:
            return () if self.player.ready else (Ready(),)
        return () if seat is None else match.options(seat)

    @property
    def stamp(self) -> str:
        seat = self.seat
        if seat is not None and self.running:
            return self._room.stamp(seat)
        return f"{self.lobby.matches}.r{self.player.taps}"

    def connect(self, listener: Callable[[], None]) -> None:
        if self._room.connections[self.player_id] >= MAX_CONNECTIONS_PER_SEAT:
            raise Refusal("too_many", "This link is open in too many tabs. Close some of them.")
        self._room.connections[self.player_id] += 1
        self.subscribe(listener)
        self._room.notify()

    def disconnect(self, listener: Callable[[], None]) -> None:
        if listener in self._room.listeners:
            self.unsubscribe(listener)
            self._room.connections[self.player_id] -= 1
            self._room.notify()

    def _obey(self, body: dict[str, Any], stamp: object) -> None:
        if body["type"] not in ("ready", "unready", "rename", "leave"):
            return self._play(self.seat, body, stamp)
        command = convert(body, Ready | Unready | Rename | Leave)
        if isinstance(command, Ready) or (isinstance(command, Unready) and stamp is not None):
            self._check(stamp)
        if isinstance(command, Leave):
            return membership.remove(self._room, self.player_id)
        if self.running:
            raise not_allowed()
        if isinstance(command, Rename):
            return membership.rename(self._room, self.player_id, command.name)
        changes = {"ready": isinstance(command, Ready), "taps": self.player.taps + 1}
        return self._room.commit(lobby=self.lobby.with_player(self.player_id, **changes))

"""A player's handle: what their phone may read, and the commands that it may send."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from hiddenroles.engine.match import hears
from hiddenroles.engine.messages import HOST, Command, Signed
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, hosts_only, stale
from hiddenroles.engine.rules import Move, State
from hiddenroles.i18n import Translator, translator
from hiddenroles.kit.screens import MenuItem, commands_in
from hiddenroles.rooms import stamps
from hiddenroles.rooms.commands import OwnCommand, in_match, players
from hiddenroles.rooms.commands.players import Ready, Unready
from hiddenroles.rooms.handles import Board, Host
from hiddenroles.rooms.host_menu import phone_menu
from hiddenroles.rooms.lobby import Player
from hiddenroles.rooms.room import Room

MAX_CONNECTIONS_PER_SEAT = 16


class AsHost(Command, frozen=True):
    """An entry of the host's menu, from the phone that the host has approved."""

    command: JsonObject


_OWN_TYPES = {kind.__struct_config__.tag for kind in get_args(OwnCommand)}


class Seat(Board):
    """One player's handle. Between matches, and for a latecomer, `seat` is None."""

    def __init__(self, room: Room, token_digest: str) -> None:
        super().__init__(room)
        self._digest = token_digest
        self.player_id = room.state.secrets.seats[token_digest]
        self._online: list[str] = []

    @property
    def valid(self) -> bool:
        return self.is_open and self._digest in self._room.state.secrets.seats

    @property
    def player(self) -> Player:
        return self.lobby.player(self.player_id)

    @property
    def is_named_by_host(self) -> bool:
        return players.is_named_by_host(self._room.state, self.player_id)

    @property
    def seat(self) -> int | None:
        return self._room.state.seat_of(self.player_id)

    @property
    def dealt_seat(self) -> int | None:
        return self._room.state.dealt_seat(self.player_id)

    @property
    def view(self) -> State | None:
        match, seat = self._room.state.match, self.seat
        return (match.public if seat is None else match.seats[seat]) if match else None

    @property
    def is_awaited(self) -> bool:
        """Whether the match waits for this player, as everyone can see."""
        return self.running and not self.player.away and self.seat in self.waiting_for

    @property
    def must_move(self) -> bool:
        """Whether this player is awaited and has a move to make. Only their own page may tell."""
        return self.is_awaited and bool(self.options)

    @property
    def may_resume(self) -> bool:
        return self._room.state.may_resume(self.player_id)

    @property
    def last_heard(self) -> int:
        """A key for caches: the number of the last fact that this seat heard. No page gets it."""
        facts, seat = self._room.state.match.facts if self._room.state.match else (), self.seat
        return next((n for n in reversed(range(len(facts))) if hears(seat, facts[n][0])), -1)

    @property
    def called_in(self) -> str:
        """The latest step after which anyone may have picked up a shared phone."""
        return f"{self.lobby.match_id}.{self._room.state.called_in or self.step}"

    @property
    def hindsight(self) -> State | None:
        """The referee's state, once the match has ended."""
        match = self._room.state.match
        return match.referee if match and match.public.outcome else None

    @property
    def options(self) -> Sequence[Move]:
        match, seat = self._room.state.running, self.seat
        if not match:
            return () if self.player.ready else (Ready(),)
        moves = () if seat is None else match.options(seat)
        return (Ready(), *moves) if seat in match.public.away else moves

    @property
    def stamp(self) -> str:
        seat = self.seat
        if seat is not None and self.running:
            return self._room.state.stamp(seat)
        return f"{self.lobby.matches}.r{self.player.taps}"

    @property
    def signed(self) -> Sequence[Signed]:
        """What this player has signed in the match."""
        match = self._room.state.match
        return match.signed.get(self.player_id, ()) if match else ()

    @property
    def request_number(self) -> int | None:
        """The number of this phone's request for the host's menu, while it waits."""
        asked = (each for each in self._room.state.requests if each.token_digest == self._digest)
        return next((each.number for each in asked), None)

    def host_menu(self, _: Translator) -> Sequence[MenuItem]:
        """The host's menu if the host has approved this phone, or else nothing."""
        room = self._room
        return phone_menu(room.state, room.variants, _) if self.player.hosts else ()

    @property
    def host_stamp(self) -> str:
        """The stamp for the host's menu. It counts only the host's commands, which are public."""
        return self._room.state.stamp(HOST)

    def note_phone_address(self, address: str | None) -> None:
        if address != self.player.phone_address:
            with suppress(Refusal):  # The page must open even while nothing can be saved.
                self._room.run(players.note_phone_address, self.player_id, address)

    def hand_over(self, name: str, is_new: bool = False) -> str:
        """Leave, and seat another person as `join` does. If they are refused, this player stays."""
        room = self._room
        room.follow_roster()
        vacated = replace(room.state, lobby=self.lobby.without(self.player_id))
        players.join(vacated, room.clock(), name, "", is_new)
        room.run(players.Leave().decide, self.player)
        return self.join(name, is_new)

    def connect(self, listener: Callable[[], None], sharing: Sequence[str] = ()) -> None:
        """Listen to the room, and count this player and those `sharing` the phone as online."""
        if self._room.connections[self.player_id] >= MAX_CONNECTIONS_PER_SEAT:
            raise Refusal("too_many", "This link is open in too many tabs. Close some of them.")
        self._online = [self.player_id, *sharing]
        self._room.connections.update(self._online)
        self.subscribe(listener)
        self._room.notify()

    def disconnect(self, listener: Callable[[], None]) -> None:
        if listener in self._room.listeners:
            self.unsubscribe(listener)
            self._room.connections.subtract(self._online)
            self._room.notify()

    def _handle_command(self, body: JsonObject, stamp: object) -> None:
        if body["type"] in _OWN_TYPES:
            self._handle_own(convert(body, OwnCommand), stamp)
        elif body["type"] in self.game.rules.asides:
            its_match = stamps.shortened(stamp, "match")
            if stamp is not None and not stamps.covers(its_match, self.stamp):
                raise stale()
            self._room.run(in_match.record_aside, self.player, body)
        elif body["type"] == "as_host":
            self._act_as_host(convert(body, AsHost).command)
        else:
            self._play(self.seat, body, stamp)

    def _act_as_host(self, command: JsonObject) -> None:
        """Run a command of the phone's host menu. The host's others could uncover a secret."""
        if not self.player.hosts:
            raise hosts_only()
        unstamped = {name: value for name, value in command.items() if name != "stamp"}
        if unstamped not in commands_in(self.host_menu(translator(self.lobby.language))):
            raise stale()
        Host(self._room).submit(command)

    def _handle_own(self, command: OwnCommand, stamp: object) -> None:
        is_return = command == Ready() and self.player.away
        if is_return and self.running:
            stamp = None  # The player comes back at whichever step the match is by now.
        needs_stamp = command == Ready() and not is_return
        if needs_stamp or (stamp is not None and isinstance(command, Ready | Unready)):
            self._check(stamp)
        if isinstance(command, players.Rename):
            self._room.follow_roster()
        self._room.run(command.decide, self.player)

"""Handles: a room as one viewer may read it and command it. A page holds nothing else."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import get_args

from hiddenroles.club.roster import Roster, people_of_seats
from hiddenroles.engine.messages import GAME_MASTER, HOST, Event
from hiddenroles.engine.parsing import JsonObject, convert
from hiddenroles.engine.refusal import Refusal, hosts_only, not_allowed, not_among, stale
from hiddenroles.engine.rules import State
from hiddenroles.i18n import Translator
from hiddenroles.kit.game import AnyGame, Preset
from hiddenroles.kit.record import Participant
from hiddenroles.rooms import commands, stamps
from hiddenroles.rooms.access import Request, digest, new_token
from hiddenroles.rooms.clock import TimeLeft
from hiddenroles.rooms.commands import devices, in_match, players, setup
from hiddenroles.rooms.host_menu import HostMenu, host_menu
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.showing import Showing
from hiddenroles.store.club import Person


class Board:
    """The handle of anyone with the room's code. It reads what is public."""

    def __init__(self, room: Room) -> None:
        self._room = room

    @property
    def valid(self) -> bool:
        return self.is_open

    @property
    def is_open(self) -> bool:
        """Whether the room is open, even if this viewer's own link has ended."""
        return not self._room.state.closed

    @property
    def lobby(self) -> Lobby:
        return self._room.state.lobby

    @property
    def game(self) -> AnyGame:
        return self._room.state.game

    @property
    def variant(self) -> Preset | None:
        """The saved variant whose house rules the lobby has."""
        return self.lobby.variant_in_force(self._room.variants)

    @property
    def cast(self) -> tuple[Participant, ...]:
        return self._room.state.cast

    @property
    def step(self) -> str:
        return self._room.state.step

    @property
    def version(self) -> object:
        """A key for caches. It counts secret moves too, so it must never reach a page."""
        return self._room, self._room.commits

    @property
    def phase(self) -> str:
        match = self._room.state.match
        if not match or self._room.state.starts_at is not None:
            return "lobby"
        return "finished" if match.public.outcome else match.rules.phase(match.public)

    def heading(self, _: Translator) -> str:
        """What a page calls the present phase."""
        phase = self.phase
        if phase == "lobby":
            return self.game.title
        if self.lobby.is_practice:
            return _("Practice round")
        if phase == "finished":
            return _("The reveal")
        return self.game.narrator.heading(self.public, _)

    @property
    def running(self) -> bool:
        return self._room.state.running is not None

    @property
    def active_at(self) -> float:
        """When the room last took a command. Secret moves count, so no page may show it."""
        return self._room.active_at

    @property
    def showing(self) -> Showing:
        return self._room.state.showing

    @property
    def public(self) -> State | None:
        match = self._room.state.match
        return match.public if match else None

    @property
    def granted(self) -> bool:
        """Whether a recorded grant lets this viewer read as the referee."""
        public = self.public
        return bool(public and (public.outcome or public.settings.secrets_on_show))

    @property
    def view(self) -> State | None:
        match = self._room.state.match
        return (match.referee if self.granted else match.public) if match else None

    @property
    def waiting_for(self) -> Sequence[int]:
        """The awaited seats. Those who sit out are listed only if nobody else is awaited."""
        match = self._room.state.running
        if not match:
            return ()
        awaited = match.rules.waiting_for(match.public)
        return [seat for seat in awaited if seat not in match.public.away] or awaited

    @property
    def time_left(self) -> TimeLeft | None:
        hourglass, starts_at = self._room.state.hourglass, self._room.state.starts_at
        if starts_at is not None:
            return TimeLeft(max(0.0, starts_at - self._room.clock().monotonic), 0, False)
        if hourglass:
            left = hourglass.left(self._room.clock().monotonic)
            return TimeLeft(left, hourglass.seconds, bool(hourglass.paused_by))
        return None

    @property
    def stamp(self) -> str:
        return ""

    def public_events(self) -> list[Event]:
        match = self._room.state.match
        return [*match.latest_public_events()][::-1] if match else []

    @property
    def has_debrief(self) -> bool:
        return self._room.state.has_debrief

    def cost_of_leaving(self, player_id: str) -> str | None:
        return self._room.state.cost_of_leaving(player_id)

    def is_offline(self, player: Player) -> bool:
        return player.has_phone and not self._room.connections[player.player_id]

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._room.listeners.append(listener)

    def unsubscribe(self, listener: Callable[[], None]) -> None:
        if listener in self._room.listeners:
            self._room.listeners.remove(listener)

    def tell_listeners(self) -> None:
        """Redraw the room's pages, after something that they show has changed outside it."""
        self._room.notify()

    @property
    def roster(self) -> Roster:
        """The group's members. Pages may show only its `group` and `to_pick_from`."""
        return self._room.state.roster

    def person_meant(self, name: str) -> Person | None:
        """Whom `join` would seat for a name, or None for a newcomer."""
        self._room.follow_roster()
        return players.person_meant(self._room.state, name)

    def members_behind(self, seats: Mapping[str, str]) -> list[Person]:
        """The absent members who once had these seats, given as `player_id` to `person_id`.

        A seat that has played follows the host's corrections since, such as a merge.
        """
        if not seats or not self.roster.is_public:
            return []
        corrected = {}
        with suppress(sqlite3.Error):  # Joining must not depend on a suggestion.
            corrected = people_of_seats(self._room.database.connection, list(seats))
        absent = {person.person_id: person for person in self.roster.absent}
        person_ids = dict.fromkeys({**seats, **corrected}.values())
        return [absent[person_id] for person_id in person_ids if person_id in absent]

    def join(self, name: str, is_new: bool = False) -> str:
        """Seat the person of a name or a new one, and return their token."""
        token = new_token()
        self._room.follow_roster()
        self._room.run(players.join, name, digest(token), is_new)
        return token

    def ask(self, player_id: str | None, instead_of: Iterable[str] = ()) -> str:
        """Ask for a seat or the console, and return a token that works once the host approves.

        `instead_of` has the tokens of the same device's earlier requests, which are withdrawn.
        """
        token, withdrawn = new_token(), tuple(map(digest, instead_of))
        self._room.run(devices.ask, player_id, digest(token), withdrawn)
        return token

    def request_of(self, token: str) -> Request | None:
        waiting = self._room.state.pending_requests(self._room.clock())
        return next((each for each in waiting if each.token_digest == digest(token)), None)

    def submit(self, body: Mapping[str, object]) -> None:
        if not self.valid:
            raise Refusal("unknown_seat", "This link no longer works.")
        if not isinstance(body.get("type"), str):
            raise Refusal("bad_request", "A command is a JSON object with a “type”.")
        self._handle_command({key: body[key] for key in body if key != "stamp"}, body.get("stamp"))

    def _handle_command(self, body: JsonObject, stamp: object) -> None:
        raise hosts_only()

    def _check(self, stamp: object) -> None:
        if stamp is None:
            raise Refusal("bad_request", "A move needs the “stamp” that it was listed with.")
        if stamp != self.stamp:
            raise stale()

    def _play(self, actor: int | None, body: JsonObject, stamp: object) -> None:
        if stamp is not None or body["type"] not in self.game.rules.stampless:
            self._check(stamp)
        match = self._room.state.running
        if actor is None or not match:
            raise not_allowed()
        move = match.rules.read_move(body, match.public.names)
        self._room.run(in_match.play, actor, move)


class Host(Board):
    """The host's handle: extra commands, and no extra knowledge."""

    _COMMANDS = tuple(str(kind.__struct_config__.tag) for kind in get_args(commands.HostCommand))

    @property
    def granted(self) -> bool:
        return super().granted or bool(self.public and self.public.uncovered)

    @property
    def stamp(self) -> str:
        return self._room.state.stamp(HOST)

    @property
    def requests(self) -> tuple[Request, ...]:
        return self._room.state.pending_requests(self._room.clock())

    def menu(self, _: Translator) -> HostMenu:
        return host_menu(self._room.state, self._room.variants, _)

    def open_console(self) -> str:
        """Open the console with no request, for a host who projects nothing. Returns its token."""
        token = new_token()
        self._room.run(devices.set_console, digest(token))
        return token

    def use_own_words(self, words: list[str], title: str) -> None:
        self._room.run(setup.use_own_words, words, title)

    def _check(self, stamp: object) -> None:
        if not stamps.covers(stamp, self.stamp):
            super()._check(stamp)

    def _handle_command(self, body: JsonObject, stamp: object) -> None:
        if body["type"] not in self._COMMANDS:
            if not self.running and body["type"] not in ("carry_on", "undo"):
                if stamp is not None:
                    self._check(stamp)  # It may be a move of the match that has just ended.
                raise not_among(
                    "bad_request",
                    "There is no command “{name}”.",
                    str(body["type"])[:40],
                    self._COMMANDS,
                )
            return self._play(HOST, body, stamp)
        command = convert(body, commands.HostCommand)
        if stamp is not None or isinstance(command, commands.DuringMatch):
            self._check(stamp)
        if isinstance(command, players.AddPlayers | players.RenamePlayer):
            self._room.follow_roster()  # Another program may have changed the members.
        return self._room.run(command.decide)


class Console(Board):
    """The game master's handle, which reads as the referee while its token is the room's."""

    def __init__(self, room: Room, token: str) -> None:
        super().__init__(room)
        self._digest = digest(token)

    @property
    def valid(self) -> bool:
        return super().valid and self._room.state.secrets.console == self._digest

    @property
    def granted(self) -> bool:
        return super().granted or bool(self.valid and self.public and self.public.console)

    @property
    def stamp(self) -> str:
        return self._room.state.stamp(GAME_MASTER)

    def _handle_command(self, body: JsonObject, stamp: object) -> None:
        if body["type"] == "start_at_table":
            self._room.run(setup.StartAtTable().decide)
        else:
            self._play(GAME_MASTER if self.granted else None, body, stamp)

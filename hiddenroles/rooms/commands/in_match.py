"""The commands of a match, from its deal to its end."""

import dataclasses
from functools import partial

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, HOST, Command
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.rules import Author, Move
from hiddenroles.engine.settings import GameSettings, Seconds
from hiddenroles.kit.record import Header, Participant
from hiddenroles.rooms.clock import Hourglass, Now
from hiddenroles.rooms.lobby import PRACTICE_PREFIX, Player
from hiddenroles.rooms.state import Change, RoomState


def deal(room: RoomState, now: Now) -> Change:
    lobby, rules = room.lobby, room.game.rules
    header = _header(room, now.new_id(), lobby.settings, now)
    longest_ago = min(player.led for player in lobby.seated)
    due = [seat for seat, player in enumerate(lobby.seated) if player.led == longest_ago]
    dealt = header.blank_state()
    facts, secrets = room.run_rule(
        lambda moment: rules.begin(dealt, dataclasses.replace(moment, due_to_lead=due)), now
    )
    for _audience, event in facts:
        rules.fold(dealt, event)
    if dealt.leader is not None:
        lobby = lobby.with_player(header.players[dealt.leader].player_id, led=lobby.matches + 1)
    lobby = lobby.dealt(header.match_id, now.wall).with_everyone(ready=False, moved=False)
    return Change(facts + _console_grant(room), lobby=lobby, secrets=secrets, deal=header)


class Practise(Command, frozen=True):
    """Deals a practice round at once, to everyone who is seated."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby, game = room.lobby, room.game
        if room.running or game.practice is None or not lobby.can_deal:
            raise not_allowed()
        settings = replace(lobby.settings, **game.practice)
        header = _header(room, PRACTICE_PREFIX + now.new_id(), settings, now)
        facts, _secrets = room.run_rule(partial(game.rules.begin, header.blank_state()), now)
        lobby = replace(lobby, match_id=header.match_id).with_everyone(ready=False)
        return Change(facts + _console_grant(room), lobby=lobby, deal=header)


def _header(room: RoomState, match_id: str, settings: GameSettings, now: Now) -> Header:
    lobby = room.lobby
    cast = tuple(Participant(p.name, p.player_id, p.colour, p.bot) for p in lobby.seated)
    return Header(
        match_id, lobby.session_id, lobby.code, room.game, settings, cast, lobby.simulated, now.wall
    )


def _console_grant(room: RoomState) -> list[m.Fact]:
    is_open = room.lobby.has_console and room.game.has_console
    return [(EVERYONE, m.ConsoleOpened())] if is_open else []


def play(room: RoomState, now: Now, actor: int, move: Move) -> Change:
    """Play a move of a seat, the host or the game master."""
    match, hourglass, lobby = room.running_match(), room.hourglass, None
    facts, secrets = room.run_rule(partial(match.decide, actor, move), now)
    if all(audience != EVERYONE for audience, _event in facts):
        # A secret move. To end a pause or its player's sitting out would give it away.
        return Change(facts, actor, secrets=secrets)
    if actor in match.public.away:  # Whoever moves is back.
        facts.insert(0, (EVERYONE, m.SatOut(actor, away=False)))
        lobby = room.lobby.with_player(room.cast[actor].player_id, away=False)
    resumed = None
    if hourglass and hourglass.paused_by == "restart":
        resumed = hourglass.resumed(now.monotonic)
    return Change(facts, actor, lobby, secrets, resumed)


def record_aside(room: RoomState, now: Now, player: Player, body: JsonObject) -> Change:
    """Record an aside, such as a note. It has no actor, so that it changes no stamp."""
    match, seat = room.running_match(), room.seat_of(player.player_id)
    author = Author(player.player_id, player.name, room.dealt_seat(player.player_id))
    view = match.public if seat is None else match.seats[seat]
    return Change(list(match.rules.asides[str(body["type"])](view, author, body)))


def time_up(room: RoomState, now: Now) -> Change:
    """Play goes on, since the sand has run out or only those who sit out are awaited."""
    match = room.running_match()
    facts, secrets = room.run_rule(partial(match.rules.time_up, match.referee), now)
    return Change(facts, secrets=secrets)


class Pause(Command, frozen=True):
    paused: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass, at = _hourglass(room), now.monotonic
        if self.paused:
            return Change([(EVERYONE, m.Paused())], HOST, hourglass=hourglass.paused(at, "host"))
        return Change([(EVERYONE, m.Resumed())], HOST, hourglass=hourglass.resumed(at))


class Resume(Command, frozen=True):
    """A player ends the pause after a restart, since with bots they may have no move to end it."""

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if not room.may_resume(player.player_id):
            raise not_allowed()
        return Change([(EVERYONE, m.Resumed())], hourglass=_hourglass(room).resumed(now.monotonic))


class AddTime(Command, frozen=True):
    seconds: Seconds

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass = _hourglass(room)
        longer = replace(hourglass, seconds=hourglass.seconds + self.seconds)
        return Change([(EVERYONE, m.TimeAdded(self.seconds))], HOST, hourglass=longer)


class Uncover(Command, frozen=True):
    uncovered: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.running or not room.game.has_console:
            raise not_allowed()
        return Change([(EVERYONE, m.Uncovered() if self.uncovered else m.Covered())], HOST)


class EndMatch(Command, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        room.running_match()
        if room.lobby.is_practice:
            return Change(lobby=replace(room.lobby, match_id=None))
        return Change(room.abandonment(), HOST)


def _hourglass(room: RoomState) -> Hourglass:
    if not room.hourglass:
        raise not_allowed()
    return room.hourglass

"""The commands of players and visitors."""

from functools import partial

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.engine.rules import Author, Move
from hiddenroles.rooms import seating
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import PlayerCommand, abandon, running_match
from hiddenroles.rooms.lobby import Player
from hiddenroles.rooms.secrets import LinkEnd
from hiddenroles.rooms.state import Change, RoomState


def play(room: RoomState, now: Now, actor: int, move: Move) -> Change:
    """Play a move of a seat, the host or the game master."""
    match, hourglass, lobby = running_match(room), room.hourglass, None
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
    match, seat = running_match(room), room.seat_of(player.player_id)
    author = Author(player.player_id, player.name, room.dealt_seat(player.player_id))
    view = match.public if seat is None else match.seats[seat]
    return Change(list(match.rules.asides[str(body["type"])](view, author, body)))


class PutHintsAway(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        knows = player.knowing(room.lobby.game).knows
        return Change(lobby=room.lobby.with_player(player.player_id, knows=knows))


def join(room: RoomState, now: Now, name: str, token_digest: str, is_new: bool) -> Change:
    if room.lobby.locked:
        raise Refusal("room_locked", "This room is locked. Ask the host to unlock it.")
    lobby, people = seating.admit(room, name, now, has_phone=True, is_new=is_new)
    secrets = room.secrets.with_seat(lobby.players[-1].player_id, token_digest)
    if room.match and all(participant.bot for participant in room.cast):
        # A demo's bots stop their own match for a visitor, who then sees the lobby.
        lobby = replace(lobby, match_id=None)
        return Change(abandon(room), lobby=lobby, secrets=secrets, people=people)
    return Change(lobby=lobby, secrets=secrets, people=people)


class Rename(PlayerCommand, frozen=True):
    name: str

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if room.running:
            raise not_allowed()
        return seating.renamed(room, player.player_id, self.name, by_host=False)


class Ready(PlayerCommand, frozen=True):
    """Ready for the next match. It also ends sitting out, even during a match."""

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if player.away and room.running:
            return SetAway(False).decide(room, now, player)
        return _set_ready(room, player, ready=True, away=False)


class Unready(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        return _set_ready(room, player, ready=False, away=player.away)


def _set_ready(room: RoomState, player: Player, **changes: bool) -> Change:
    if room.running:
        raise not_allowed()
    return Change(lobby=room.lobby.with_player(player.player_id, taps=player.taps + 1, **changes))


class SetAway(PlayerCommand, frozen=True, tag="sit_out"):
    away: bool = True

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        if player.away == self.away:
            return Change()
        seat = room.seat_in_play(player.player_id)
        changes = {"away": self.away, "ready": False, "taps": player.taps + 1}
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.SatOut(seat, self.away))]
        return Change(facts, lobby=room.lobby.with_player(player.player_id, **changes))


def note_phone_address(room: RoomState, now: Now, player_id: str, address: str | None) -> Change:
    return Change(lobby=room.lobby.with_player(player_id, phone_address=address))


class Leave(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        return without_player(room, player.player_id, "left")


def without_player(room: RoomState, player_id: str, why: LinkEnd) -> Change:
    match, seat, facts = room.running, room.seat_of(player_id), list[m.Fact]()
    lobby, secrets = room.lobby.without(player_id), room.secrets.without_seat(player_id, why)
    if match and seat is not None:
        facts = [(EVERYONE, m.LeftRoom(seat)), *match.rules.leave(match.referee, seat)]
    return Change(facts, lobby=lobby, secrets=secrets)

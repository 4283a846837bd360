"""The commands of players and visitors."""

from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.refusal import Refusal, not_allowed
from hiddenroles.engine.rules import Author, Move
from hiddenroles.rooms import seating
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import PlayerCommand, RoomCommand, abandon, running_match
from hiddenroles.rooms.lobby import Player
from hiddenroles.rooms.secrets import LinkEnd
from hiddenroles.rooms.state import Change, RoomState


class Play(RoomCommand, frozen=True):
    """A move in the match, by a seat, the host or the game master."""

    actor: int
    move: Move

    def decide(self, room: RoomState, now: Now) -> Change:
        match, hourglass, lobby = running_match(room), room.hourglass, None
        facts, secrets = room.run_rule(partial(match.decide, self.actor, self.move), now)
        if all(audience != EVERYONE for audience, _event in facts):
            # A secret move. To end a pause or its player's sitting out would give it away.
            return Change(facts, self.actor, secrets=secrets)
        if self.actor in match.public.away:  # Whoever moves is back.
            facts.insert(0, (EVERYONE, m.SatOut(self.actor, away=False)))
            lobby = room.lobby.with_player(room.cast[self.actor].player_id, away=False)
        resumed = None
        if hourglass and hourglass.paused_by == "restart":
            resumed = hourglass.resumed(now.monotonic)
        return Change(facts, self.actor, lobby, secrets, resumed)


class RecordAside(RoomCommand, frozen=True):
    """Records an aside, such as a note. It has no actor, so that it changes no stamp."""

    player_id: str
    body: JsonObject

    def decide(self, room: RoomState, now: Now) -> Change:
        match, seat = running_match(room), room.seat_of(self.player_id)
        name = room.lobby.player(self.player_id).name
        author = Author(self.player_id, name, room.dealt_seat(self.player_id))
        view = match.public if seat is None else match.seats[seat]
        return Change(list(match.rules.asides[str(self.body["type"])](view, author, self.body)))


class PutHintsAway(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        knows = player.knowing(room.lobby.game).knows
        return Change(lobby=room.lobby.with_player(player.player_id, knows=knows))


class JoinRoom(RoomCommand, frozen=True):
    reads_roster: ClassVar[bool] = True
    name: str
    token_digest: str
    is_new: bool = False

    def decide(self, room: RoomState, now: Now) -> Change:
        if room.lobby.locked:
            raise Refusal("room_locked", "This room is locked. Ask the host to unlock it.")
        lobby, people = seating.admit(room, self.name, now, has_phone=True, is_new=self.is_new)
        secrets = room.secrets.with_seat(lobby.players[-1].player_id, self.token_digest)
        if room.match and all(participant.bot for participant in room.cast):
            # A demo's bots stop their own match for a visitor, who then sees the lobby.
            lobby = replace(lobby, match_id=None)
            return Change(abandon(room), lobby=lobby, secrets=secrets, people=people)
        return Change(lobby=lobby, secrets=secrets, people=people)


class Rename(PlayerCommand, frozen=True):
    name: str

    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        if room.running:
            raise not_allowed()
        return seating.renamed(room, player.player_id, self.name, by_host=False)


class Ready(PlayerCommand, frozen=True):
    """Ready for the next match. It also ends sitting out, even during a match."""

    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        if player.away and room.running:
            return SetAway(False).decide(room, player, now)
        return _set_ready(room, player, ready=True, away=False)


class Unready(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        return _set_ready(room, player, ready=False, away=player.away)


def _set_ready(room: RoomState, player: Player, **changes: bool) -> Change:
    if room.running:
        raise not_allowed()
    return Change(lobby=room.lobby.with_player(player.player_id, taps=player.taps + 1, **changes))


class SetAway(PlayerCommand, frozen=True, tag="sit_out"):
    away: bool = True

    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        if player.away == self.away:
            return Change()
        seat = room.seat_in_play(player.player_id)
        changes = {"away": self.away, "ready": False, "taps": player.taps + 1}
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.SatOut(seat, self.away))]
        return Change(facts, lobby=room.lobby.with_player(player.player_id, **changes))


class NotePhoneAddress(RoomCommand, frozen=True):
    player_id: str
    address: str | None

    def decide(self, room: RoomState, now: Now) -> Change:
        return Change(lobby=room.lobby.with_player(self.player_id, phone_address=self.address))


class Leave(PlayerCommand, frozen=True):
    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        return without_player(room, player.player_id, "left")


def without_player(room: RoomState, player_id: str, why: LinkEnd) -> Change:
    match, seat, facts = room.running, room.seat_of(player_id), list[m.Fact]()
    lobby, secrets = room.lobby.without(player_id), room.secrets.without_seat(player_id, why)
    if match and seat is not None:
        facts = [(EVERYONE, m.LeftRoom(seat)), *match.rules.leave(match.referee, seat)]
    return Change(facts, lobby=lobby, secrets=secrets)

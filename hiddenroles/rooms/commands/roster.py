"""The host's commands for who plays."""

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE
from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import RoomCommand
from hiddenroles.rooms.commands.players import SetAway, without_player
from hiddenroles.rooms.state import Change, RoomState


class AddPlayers(RoomCommand, frozen=True):
    """Players at a table, who need no phone."""

    names: str
    """Separated by commas."""

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        for text in [name for name in self.names.split(",") if name.strip()] or [""]:
            try:
                lobby = lobby.joined_by(now.new_id(), room.name_for_newcomer(text, lobby))
            except Refusal as refusal:
                if refusal.code == "name_taken" or not text:
                    raise
                named = {"name": text.strip()[:40], "cause": refusal}
                raise Refusal(refusal.code, "“{name}”: {cause}", **named) from None
        return Change(lobby=lobby)


class AddBot(RoomCommand, frozen=True):
    bot: str

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        if not lobby.takes_bots:
            raise Refusal("not_allowed", "Bots cannot play this game with these settings.")
        bot = room.game.bots.named(self.bot).name
        taken = {player.name.casefold() for player in lobby.players} | {*room.names_in_play}
        name = next(name for n in range(1, 99) if (name := f"{bot}-{n}") not in taken)
        return Change(lobby=lobby.joined_by(now.new_id(), lobby.free_name(name), bot=bot))


class RenamePlayer(RoomCommand, frozen=True):
    player_id: str
    name: str

    def decide(self, room: RoomState, now: Now) -> Change:
        seat = room.seat_in_play(self.player_id)
        others = [name for other, name in enumerate(room.names_in_play) if other != seat]
        name = room.lobby.free_name(self.name, others, keeper=self.player_id)
        facts: list[m.Fact] = [] if seat is None else [(EVERYONE, m.Renamed(seat, name))]
        return Change(facts, lobby=room.lobby.with_player(self.player_id, name=name))


class RemovePlayer(RoomCommand, frozen=True):
    player_id: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return without_player(room, self.player_id, "removed")


class SitOut(RoomCommand, frozen=True):
    player: str
    """A nickname."""
    away: bool = True

    def decide(self, room: RoomState, now: Now) -> Change:
        return SetAway(room.lobby.player_named(self.player).player_id, self.away).decide(room, now)

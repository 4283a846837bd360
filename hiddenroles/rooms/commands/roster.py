"""The host's commands for who plays."""

from dataclasses import replace

from hiddenroles.engine.refusal import Refusal
from hiddenroles.rooms import seating
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import RoomCommand
from hiddenroles.rooms.commands.players import SetAway, without_player
from hiddenroles.rooms.lobby import Player
from hiddenroles.rooms.state import Change, RoomState
from hiddenroles.store.club import Person, Place


class AddPlayers(RoomCommand, frozen=True):
    """Seats players who have no phone, for a match that a game master runs."""

    names: str | list[str]
    """A list, or one text with commas between them."""

    def decide(self, room: RoomState, now: Now) -> Change:
        people: list[Person | Place] = []
        typed = self.names.split(",") if isinstance(self.names, str) else self.names
        for text in [name for name in typed if name.strip()] or [""]:
            try:
                lobby, rows = seating.admit(room, text, now, has_phone=False)
            except Refusal as refusal:
                if refusal.code == "name_taken" or not text:
                    raise
                named = {"name": text.strip()[:40], "cause": refusal}
                raise Refusal(refusal.code, "“{name}”: {cause}", **named) from None
            room = replace(room, lobby=lobby, roster=room.roster.with_rows(rows))
            people += rows
        return Change(lobby=room.lobby, people=people)


class AddBot(RoomCommand, frozen=True):
    bot: str

    def decide(self, room: RoomState, now: Now) -> Change:
        lobby = room.lobby
        if not lobby.takes_bots:
            raise Refusal("not_allowed", "Bots cannot play this game with these settings.")
        bot = room.game.bots.named(self.bot).name
        taken = {player.name.casefold() for player in lobby.players} | {*room.names_in_play}
        name = next(name for n in range(1, 99) if (name := f"{bot}-{n}") not in taken)
        return Change(lobby=lobby.joined_by(Player(now.new_id(), lobby.free_name(name), 0, bot)))


class RenamePlayer(RoomCommand, frozen=True):
    player_id: str
    name: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return seating.renamed(room, self.player_id, self.name, by_host=True)


def take_members_name(room: RoomState, now: Now, player_id: str) -> Change:
    """Rename a seat after its person, once the host has corrected who that is or their name."""
    person = room.roster.person(player_id)
    if not person:
        return Change()
    name = seating.free_nickname(room, player_id, person)
    return seating.with_nickname(room, player_id, name, named_by_host=False)


class RemovePlayer(RoomCommand, frozen=True):
    player_id: str

    def decide(self, room: RoomState, now: Now) -> Change:
        return without_player(room, self.player_id, "removed")


class SitOut(RoomCommand, frozen=True):
    player: str
    """A nickname."""
    away: bool = True

    def decide(self, room: RoomState, now: Now) -> Change:
        return SetAway(self.away).decide(room, now, room.lobby.player_named(self.player))

"""The base classes of commands, and the helpers that several share."""

import dataclasses
from typing import ClassVar

from hiddenroles.engine import messages as m
from hiddenroles.engine.match import AnyMatch
from hiddenroles.engine.messages import EVERYONE, Command
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.settings import GameSettings
from hiddenroles.games import GAMES
from hiddenroles.kit.record import Header, Participant
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.lobby import Lobby, Player
from hiddenroles.rooms.state import Change, RoomState


class RoomCommand(Command, frozen=True):
    reads_roster: ClassVar[bool] = False
    """Whether to read the group's members afresh first. Another program may have changed them."""

    def decide(self, room: RoomState, now: Now) -> Change:
        raise NotImplementedError


class PlayerCommand(Command, frozen=True):
    """A command that a phone sends about its own player, other than a move."""

    def decide(self, room: RoomState, player: Player, now: Now) -> Change:
        raise NotImplementedError


class FromPlayer(RoomCommand, frozen=True):
    player_id: str
    command: PlayerCommand

    def decide(self, room: RoomState, now: Now) -> Change:
        return self.command.decide(room, room.lobby.player(self.player_id), now)


def decide(room: RoomState, command: RoomCommand, now: Now) -> Change:
    """Return a command's change, with the new scores if it ends a match, or raise a refusal."""
    change = command.decide(room, now)
    outcome = change.facts[-1][1] if change.facts else None
    is_abandoned = (EVERYONE, m.Abandoned()) in change.facts[:1]
    if isinstance(outcome, m.Ended) and not room.lobby.is_practice:
        lobby = (change.lobby or room.lobby).ended(now.wall)
        return dataclasses.replace(
            change, lobby=lobby if is_abandoned else lobby.scored(outcome, room.cast)
        )
    return change


def running_match(room: RoomState) -> AnyMatch:
    if not room.running:
        raise not_allowed()
    return room.running


def abandon(room: RoomState) -> list[m.Fact]:
    match = room.running
    return [(EVERYONE, m.Abandoned()), *match.rules.abort(match.referee)] if match else []


def next_header(lobby: Lobby, match_id: str, settings: GameSettings, now: Now) -> Header:
    cast = tuple(Participant(p.name, p.player_id, p.colour, p.bot) for p in lobby.seated)
    game = GAMES[lobby.game]
    return Header(
        match_id, lobby.session_id, lobby.code, game, settings, cast, lobby.simulated, now.wall
    )

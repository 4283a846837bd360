"""The base classes of commands, and the helpers that several share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, ParamSpec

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

P = ParamSpec("P")
Decide = Callable[Concatenate[RoomState, Now, P], Change]
"""A command: a function, or the method `decide` of one that has come as JSON."""


class RoomCommand(Command, frozen=True):
    """A command that the host sends."""

    def decide(self, room: RoomState, now: Now) -> Change:
        raise NotImplementedError


class PlayerCommand(Command, frozen=True):
    """A command that a phone sends about its own player, other than a move."""

    def decide(self, room: RoomState, now: Now, player: Player) -> Change:
        raise NotImplementedError


def with_scores(room: RoomState, now: Now, change: Change) -> Change:
    """A change, with the lobby's new scores if it ends a match."""
    outcome = change.facts[-1][1] if change.facts else None
    if not isinstance(outcome, m.Ended) or room.lobby.is_practice:
        return change
    lobby = (change.lobby or room.lobby).ended(now.wall)
    is_abandoned = change.facts[0] == (EVERYONE, m.Abandoned())
    return replace(change, lobby=lobby if is_abandoned else lobby.scored(outcome, room.cast))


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

"""The commands that a room gives itself once their time has come."""

import dataclasses
from functools import partial

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE
from hiddenroles.rooms import requests
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import Decide, next_header, running_match
from hiddenroles.rooms.state import Change, RoomState


def due_command(room: RoomState, now: Now) -> Decide[[]] | None:
    if room.starts_at is not None and now.monotonic >= room.starts_at:
        return _deal
    hourglass = room.hourglass
    has_run_out = hourglass and not hourglass.paused_by and hourglass.left(now.monotonic) <= 0
    if has_run_out or (room.carries_on_at is not None and now.monotonic >= room.carries_on_at):
        return _time_up
    if room.showing.is_due(now.monotonic):
        return lambda room, now: Change(showing=room.showing.turned(1, now.monotonic))
    if room.requests and (pending := requests.pending(room.requests, now)) != room.requests:
        return lambda room, now: Change(requests=pending)  # Or a phone would show a dead number.
    if room.lobby.is_after_a_break(now.wall) and not room.running:
        return end_evening
    return None


def _deal(room: RoomState, now: Now) -> Change:
    lobby, game = room.lobby, room.game
    header = next_header(lobby, now.new_id(), lobby.settings, now)
    longest_ago = min(player.led for player in lobby.seated)
    due = [seat for seat, player in enumerate(lobby.seated) if player.led == longest_ago]
    dealt = header.blank_state()
    facts, secrets = room.run_rule(
        lambda moment: game.rules.begin(dealt, dataclasses.replace(moment, due_to_lead=due)),
        now,
    )
    for _audience, event in facts:
        game.rules.fold(dealt, event)
    if dealt.leader is not None:
        lobby = lobby.with_player(header.players[dealt.leader].player_id, led=lobby.matches + 1)
    if lobby.has_console and game.has_console:
        facts.append((EVERYONE, m.ConsoleOpened()))
    lobby = lobby.dealt(header.match_id, now.wall).with_everyone(ready=False, moved=False)
    return Change(facts, lobby=lobby, secrets=secrets, deal=header)


def end_evening(room: RoomState, now: Now) -> Change:
    return Change(lobby=room.lobby.with_evening_over())


def _time_up(room: RoomState, now: Now) -> Change:
    """Play goes on, since the sand has run out or only those who sit out are awaited."""
    match = running_match(room)
    facts, secrets = room.run_rule(partial(match.rules.time_up, match.referee), now)
    return Change(facts, secrets=secrets)

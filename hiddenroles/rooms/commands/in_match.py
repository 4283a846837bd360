"""The host's commands during a match."""

from msgspec.structs import replace

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, HOST
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.settings import Seconds
from hiddenroles.rooms.clock import Now
from hiddenroles.rooms.commands.base import RoomCommand, abandon, running_match
from hiddenroles.rooms.hourglass import Hourglass
from hiddenroles.rooms.state import Change, RoomState


class Pause(RoomCommand, frozen=True):
    paused: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass, at = _hourglass(room), now.monotonic
        if self.paused:
            return Change([(EVERYONE, m.Paused())], HOST, hourglass=hourglass.paused(at, "host"))
        return Change([(EVERYONE, m.Resumed())], HOST, hourglass=hourglass.resumed(at))


class AddTime(RoomCommand, frozen=True):
    seconds: Seconds

    def decide(self, room: RoomState, now: Now) -> Change:
        hourglass = _hourglass(room)
        longer = replace(hourglass, seconds=hourglass.seconds + self.seconds)
        return Change([(EVERYONE, m.TimeAdded(self.seconds))], HOST, hourglass=longer)


class Uncover(RoomCommand, frozen=True):
    uncovered: bool

    def decide(self, room: RoomState, now: Now) -> Change:
        if not room.running or not room.game.has_console:
            raise not_allowed()
        return Change([(EVERYONE, m.Uncovered() if self.uncovered else m.Covered())], HOST)


class EndMatch(RoomCommand, frozen=True):
    def decide(self, room: RoomState, now: Now) -> Change:
        running_match(room)
        if room.lobby.is_practice:
            return Change(lobby=replace(room.lobby, match_id=None))
        return Change(abandon(room), HOST)


def _hourglass(room: RoomState) -> Hourglass:
    if not room.hourglass:
        raise not_allowed()
    return room.hourglass

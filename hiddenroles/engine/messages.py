"""The commands and events that every game shares. A command asks, and an event records.

Events are the stored format. Never rename or remove one, or one of its fields, and give each
new field a default.
"""

import re
from typing import Final, Literal

from msgspec import Struct

EVERYONE: Final = "everyone"
REFEREE: Final = "referee"
Audience = Literal["everyone", "referee"] | tuple[int, ...]

# A command comes from a seat, numbered from 0, or from one of these.
HOST: Final = -1
GAME_MASTER: Final = -2

Ending = Literal["won", "nobody", "draw", "capped", "unrecorded", "void"]
UNDECIDED: Final = ("unrecorded", "void")
"""The endings that count for nobody."""


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Message(Struct, frozen=True, gc=False, tag_field="type", tag=_snake_case):
    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Command(Message, frozen=True, forbid_unknown_fields=True):
    """The base of moves. A move's `type` in JSON is its class's name in snake case."""


class Event(Message, frozen=True):
    """The base of events, which record what happened."""


class Signed(Event, frozen=True):
    """An event that only the referee and its author hear. The author may have no seat."""

    player_id: str
    name: str


Fact = tuple[Audience, Event]
"""An event and who hears of it. The referee hears everything."""


class CarryOn(Command, frozen=True):
    """The host goes on without those who have not answered."""


class Undo(Command, frozen=True):
    """Takes back the last entry that a leader or the host made for the whole room."""


class Ended(Event, frozen=True):
    """The last event of a match. `winners` are seats."""

    ending: Ending
    winners: tuple[int, ...] = ()

    @property
    def is_decided(self) -> bool:
        return self.ending not in UNDECIDED


class Renamed(Event, frozen=True):
    seat: int
    name: str


class SeatMoved(Event, frozen=True):
    seat: int


class SatOut(Event, frozen=True):
    """A player is away, or is back."""

    seat: int
    away: bool = True


class LeftRoom(Event, frozen=True):
    """A player has left for good. The events of `Rules.leave` come next."""

    seat: int


class Abandoned(Event, frozen=True):
    """The host ends the match, or closes its room. The events of `Rules.abort` come next."""


class Paused(Event, frozen=True):
    pass


class Resumed(Event, frozen=True):
    pass


class TimeAdded(Event, frozen=True):
    seconds: int


class Uncovered(Event, frozen=True):
    """The host's page shows the referee's state, until `Covered`."""


class Covered(Event, frozen=True):
    pass


class ConsoleOpened(Event, frozen=True):
    """The approved console shows the referee's state, until `ConsoleClosed`."""


class ConsoleClosed(Event, frozen=True):
    pass


COMMON_EVENTS: Final[tuple[type[Event], ...]] = (
    Ended, Renamed, SeatMoved, Paused, Resumed, TimeAdded,
    Uncovered, Covered, ConsoleOpened, ConsoleClosed, SatOut, LeftRoom, Abandoned,
)  # fmt: skip

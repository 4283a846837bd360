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
    pass


class Event(Message, frozen=True):
    pass


class Signed(Event, frozen=True):
    """An event for the referee and its author, who may have no seat to be addressed by."""

    player_id: str
    name: str


Fact = tuple[Audience, Event]
"""An event and who hears of it. The referee hears everything."""


class CarryOn(Command, frozen=True):
    """The host goes on without those who have not answered."""


class Undo(Command, frozen=True):
    """Takes back the last thing that was tapped in for the whole room."""


class Ended(Event, frozen=True):
    ending: Ending
    winners: tuple[int, ...] = ()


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
    """A player has gone for good. What that does to the match follows."""

    seat: int


class Abandoned(Event, frozen=True):
    """The host ends the match, or closes its room. The ending follows."""


class Paused(Event, frozen=True):
    pass


class Resumed(Event, frozen=True):
    pass


class TimeAdded(Event, frozen=True):
    seconds: int


class Uncovered(Event, frozen=True):
    """A grant: the host dashboard reads as the referee until `Covered`."""


class Covered(Event, frozen=True):
    pass


class ConsoleOpened(Event, frozen=True):
    """A grant: the approved console reads as the referee until `ConsoleClosed`."""


class ConsoleClosed(Event, frozen=True):
    pass


COMMON_EVENTS: Final[tuple[type[Event], ...]] = (
    Ended, Renamed, SeatMoved, Paused, Resumed, TimeAdded,
    Uncovered, Covered, ConsoleOpened, ConsoleClosed, SatOut, LeftRoom, Abandoned,
)  # fmt: skip

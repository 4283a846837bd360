"""How a game declares its tables. A row is a struct, and its fields are the columns."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Generic, NewType

from msgspec import Struct

from hiddenroles.engine.declaring import Declaration
from hiddenroles.engine.messages import Ended, Event
from hiddenroles.engine.rules import S
from hiddenroles.engine.settings import GameSettings
from hiddenroles.kit.record import Header

Milliseconds = NewType("Milliseconds", int)
"""A time since 1970 in UTC. It is no finer than xlsx can hold, so that all formats agree."""


class Row(Struct, gc=False):
    """A row of a table. A `Literal`, or an `Annotated` tuple of texts, makes a category."""


@dataclass(frozen=True, slots=True)
class Excerpt(Generic[S]):
    """The events of an ended match that a table asked for, and the referee's state from those."""

    header: Header
    events: list[Event]
    times: list[float]
    """When each event was recorded, in seconds since 1970."""
    state: S
    names: list[str]
    """The players as the tables name them."""
    outcome: Ended
    ended_at: float

    def name_of(self, seat: int | None) -> str | None:
        return None if seat is None else self.names[seat]


@dataclass(frozen=True)
class Table(Declaration, Generic[S]):
    """One of a game's own tables."""

    name: str
    row: type[Row]
    rows: Callable[[Excerpt[S]], Iterable[Row]]
    """Gives the rows of one ended match."""
    events: tuple[str, ...] | None = None
    """The types of event that `rows` needs. Naming them saves reading all the others."""


@dataclass(frozen=True, kw_only=True)
class GameTables(Declaration, Generic[S]):
    """What a game adds to the archive: its own tables, and what the shared ones read of it."""

    own: tuple[Table[S], ...] = ()
    own_texts: Callable[[GameSettings], Collection[str]] = lambda settings: ()
    """The game's own texts in its events, such as words. An anonymous export drops all others."""
    own_wording: Callable[[str], str] = lambda typed: typed
    """Respells a `SeatText` as one of the `own_texts`, if it can, so that the export keeps it."""
    match_events: tuple[str, ...] | None = None
    """The types of event from which its state answers `rounds_played`. By default, all."""
    seat_events: tuple[str, ...] | None = None
    """The types from which it answers `role_of`, `round_eliminated` and `has_left`."""

"""How a game declares its tables. A row is a struct, and its fields are the columns."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Generic, NewType

from msgspec import Struct

from hiddenroles.engine.messages import Ended, Event
from hiddenroles.engine.rules import S
from hiddenroles.engine.settings import GameSettings
from hiddenroles.kit.record import Header

Milliseconds = NewType("Milliseconds", int)
"""A time, since 1970 in UTC. It is as fine as xlsx can hold, so every format has the same."""


class Row(Struct, gc=False):
    """A row of a table. A `Literal`, or an `Annotated` tuple of texts, makes a category."""


@dataclass(frozen=True, slots=True)
class Excerpt(Generic[S]):
    """Some of an ended match's events, and what the referee would know from those alone."""

    header: Header
    events: list[Event]
    times: list[float]
    """When each was recorded, in seconds since 1970."""
    state: S
    names: list[str]
    """The players as the tables name them."""
    outcome: Ended
    ended_at: float

    def name_of(self, seat: int | None) -> str | None:
        return None if seat is None else self.names[seat]


@dataclass(frozen=True)
class Table(Generic[S]):
    """One of a game's own tables. Only the `events` of these types are read for it."""

    name: str
    row: type[Row]
    rows: Callable[[Excerpt[S]], Iterable[Row]]
    events: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class GameTables(Generic[S]):
    """A game's share of the archive. Its module `tables` holds one as `TABLES`."""

    own: tuple[Table[S], ...] = ()
    own_texts: Callable[[GameSettings], Collection[str]] = lambda settings: ()
    """The texts that its events take from the game itself. Any other counts as typed."""
    match_events: tuple[str, ...] = ()
    """The types of event from which its state answers `rounds_played`."""
    seat_events: tuple[str, ...] = ()
    """The types from which it answers `role_of`, `round_eliminated` and `has_left`."""

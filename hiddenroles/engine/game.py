"""A game is one value: its state, its messages and the functions that make its rules."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from msgspec import Struct

from hiddenroles.engine import messages as m

MAX_PLAYERS = 12


@dataclass(slots=True, kw_only=True)
class State:
    """The fold of the events that one viewer has heard. Only `evolve` changes it."""

    names: list[str]
    seat: int | None = None
    """Whose view this is. None for the public's and the referee's."""
    step: int = 0
    """Counts public steps only. Stamps and hourglasses follow it."""
    outcome: m.Ended | None = None
    uncovered: bool = False
    ever_uncovered: bool = False
    console: bool = False


def evolve_common(state: State, event: m.Event) -> None:
    match event:
        case m.Ended():
            state.outcome = event
            state.step += 1
        case m.Renamed():
            state.names[event.seat] = event.name
        case m.Uncovered():
            state.uncovered = state.ever_uncovered = True
        case m.Covered():
            state.uncovered = False
        case m.ConsoleOpened():
            state.console = True
        case m.ConsoleClosed():
            state.console = False


@dataclass(slots=True)
class Moment:
    """Time and chance, which the rules get from outside."""

    rng: Random
    draw_word: Callable[[], str]
    seconds: float = 0.0
    """How long the current hourglass has run, pauses left out."""


S = TypeVar("S", bound=State)
Facts = Iterator[m.Fact]


@dataclass(frozen=True, slots=True)
class Game(Generic[S]):
    name: str
    settings: type[Struct]
    events: tuple[type[m.Event], ...]
    player_counts: Callable[[Any], range]
    new_state: Callable[..., S]
    evolve: Callable[[S, m.Event], None]

    # These read one viewer's state, so what they return cannot leak.
    phase: Callable[[S], str]
    waiting_for: Callable[[S], Sequence[int]]
    hourglass: Callable[[S], int | None]
    options: Callable[[S, int], Sequence[Any]]
    allows: Callable[[S, int, Any], bool]

    # These read the referee's state, change nothing, and yield what happens.
    begin: Callable[[S, Moment], Facts]
    decide: Callable[[S, int, Any, Moment], Facts]
    time_up: Callable[[S, Moment], Facts]
    leave: Callable[[S, int], Facts]
    abort: Callable[[S], Facts]

    # JSON, in which players go by nickname.
    write_view: Callable[[S], dict[str, Any]]
    write_move: Callable[[Any, Sequence[str]], dict[str, Any]]
    read_move: Callable[[Mapping[str, Any], Sequence[str]], Any]

    coverable: bool = False
    """Whether a host or a game master may look at the secrets during play."""

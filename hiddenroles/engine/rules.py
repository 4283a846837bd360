"""A game's rules as one value: its state, its messages and the functions over them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar

from hiddenroles.engine import messages as m
from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.settings import GameSettings

MAX_PLAYERS = 24
"""The most that any game may seat: the theme has as many colours, and the board as many rows."""


@dataclass(slots=True, kw_only=True)
class State:
    """The fold of the events that one viewer has heard. Only `evolve` changes it."""

    names: list[str]
    settings: GameSettings
    seat: int | None = None
    """Whose view this is. None for the public's and the referee's."""
    step: int = 0
    """Counts public steps only. Stamps and hourglasses follow it."""
    outcome: m.Ended | None = None
    uncovered: bool = False
    ever_uncovered: bool = False
    console: bool = False
    away: frozenset[int] = frozenset()
    """Who sits out just now."""
    gone: tuple[int, ...] = ()
    """Who has left the room, in that order."""
    abandoned: bool = False

    @property
    def counts(self) -> bool:
        """Whether it has ended in a way that counts for scores and ratings."""
        return bool(self.outcome and self.outcome.ending not in m.UNDECIDED and not self.abandoned)

    # Every game's tables and scoreboards ask these. A game answers those that apply to it.

    def role_of(self, seat: int) -> str | None:
        return None

    def round_eliminated(self, seat: int) -> int | None:
        return None

    def has_left(self, seat: int) -> bool | None:
        return None

    def rounds_played(self) -> int | None:
        return None

    @property
    def leader(self) -> int | None:
        """The seat that was dealt the public lead of the match."""
        return None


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
        case m.SatOut():
            state.away = state.away | {event.seat} if event.away else state.away - {event.seat}
        case m.LeftRoom():
            state.gone += (event.seat,)
        case m.Abandoned():
            state.abandoned = True


@dataclass(slots=True)
class Moment:
    """Time and chance, which the rules get from outside."""

    rng: Random
    draw_word: Callable[[], str]
    seconds: float = 0.0
    """How long the current hourglass has run, pauses left out."""
    due_to_lead: Sequence[int] = ()
    """At a deal, the seats that have gone longest without leading."""


class Move(Protocol):
    """What a seat, the host or the game master can play."""

    @property
    def type(self) -> str: ...

    def __hash__(self) -> int: ...


class Author(NamedTuple):
    """Whose aside it is: anyone in the room."""

    player_id: str
    name: str
    seat: int | None
    """The seat that they were dealt, even if they have left it since."""


S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Move)
C = TypeVar("C", bound=GameSettings)
Facts = Iterator[m.Fact]


def _no_patience(view: State) -> float:
    """Not a lambda, so that a match can be pickled."""
    return 0


@dataclass(frozen=True, slots=True)
class Rules(Generic[S, M, C]):
    """The rules of a game with the state `S`, the moves `M` and the settings `C`."""

    settings: type[C]
    events: tuple[type[m.Event], ...]
    player_counts: Callable[[C], range]
    new_state: Callable[..., S]
    evolve: Callable[[S, m.Event], None]

    # These read one viewer's state, so what they return cannot leak.
    phase: Callable[[S], str]
    waiting_for: Callable[[S], Sequence[int]]
    hourglass: Callable[[S], int | None]
    options: Callable[[S, int], Sequence[M]]
    allows: Callable[[S, int, M], bool]

    # These read the referee's state, change nothing, and yield what happens.
    begin: Callable[[S, Moment], Facts]
    decide: Callable[[S, int, M, Moment], Facts]
    time_up: Callable[[S, Moment], Facts]
    leave: Callable[[S, int], Facts]
    abort: Callable[[S], Facts]

    # JSON, in which players go by nickname.
    write_view: Callable[[S], JsonObject]
    write_move: Callable[[M, Sequence[str]], JsonObject]
    read_move: Callable[[Mapping[str, object], Sequence[str]], M]

    patience: Callable[[S], float | None] = _no_patience
    """The seconds after which play carries on by itself, once all who are awaited sit out.

    With None it waits for the host.
    """

    asides: Mapping[str, Callable[[S, Author, JsonObject], Facts]] = field(default_factory=dict)
    """What can be recorded beside play, such as a note, by the type of its command.

    Each reads its author's state alone. It is no option, changes no stamp, and decides nothing.
    """

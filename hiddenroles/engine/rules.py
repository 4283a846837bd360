"""A game's rules as one value: its state, its messages and the functions over them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import reduce
from operator import or_
from random import Random
from typing import Generic, NamedTuple, NoReturn, Protocol, TypeVar, cast

from msgspec import Struct

from hiddenroles.engine import messages as m
from hiddenroles.engine.declaring import BrokenGame, Declaration
from hiddenroles.engine.parsing import JsonObject, convert, read_with_nicknames, with_nicknames
from hiddenroles.engine.settings import GameSettings
from hiddenroles.i18n import Language

MAX_PLAYERS = 24
"""The most that any game may seat: the theme has as many colours, and the board as many rows."""


@dataclass(slots=True, kw_only=True)
class State:
    """What one viewer knows of a match: the events that they have heard, folded by `evolve`."""

    names: list[str]
    settings: GameSettings
    seat: int | None = None
    """Whose view this is. None for the public's and the referee's."""
    step: int = 0
    """The number of the public step. Add 1 on the public event that begins a new turn or phase.

    That redraws every phone, restarts the hourglass, and refuses taps meant for the old step.
    """
    outcome: m.Ended | None = None
    uncovered: bool = False
    """Whether the host's page shows the secrets now."""
    ever_uncovered: bool = False
    console: bool = False
    """Whether the game master's console is open."""
    away: frozenset[int] = frozenset()
    """Who sits out just now."""
    gone: tuple[int, ...] = ()
    """Who has left the room, in that order."""
    abandoned: bool = False
    added_seconds: int = 0
    """What the host has added to this match's hourglasses, in all."""

    @property
    def seats(self) -> range:
        return range(len(self.names))

    def own_fields(self) -> JsonObject:
        """The fields that a game adds to this class, as JSON."""
        return with_nicknames(self, self.names, without=[each.name for each in fields(State)])

    @property
    def counts(self) -> bool:
        """Whether it has ended in a way that counts for scores and ratings."""
        return bool(self.outcome and self.outcome.is_decided and not self.abandoned)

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
        """The seat that publicly leads the match, in a game that deals such a role."""
        return None


COMMON_TYPES = frozenset(m.COMMON_EVENTS)


def evolve_common(state: State, event: m.Event) -> None:
    """Write one of the events that every game shares into a state."""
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
        case m.TimeAdded():
            state.added_seconds += event.seconds
        case m.Abandoned():
            state.abandoned = True


class PublicDeck(Struct, frozen=True):
    """What everyone knows of the deck that words are drawn from. An empty choice means any."""

    language: Language = "en"
    categories: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    school: bool = False


@dataclass(slots=True)
class Moment:
    """Time and chance, which the rules get from outside."""

    rng: Random
    draw_word: Callable[[], str]
    seconds: float = 0.0
    """How long the current hourglass has run, pauses left out."""
    due_to_lead: Sequence[int] = ()
    """At a deal, the seats that have gone longest without leading."""
    deck: PublicDeck = field(default_factory=PublicDeck)


class Move(Protocol):
    """What a seat, the host or the game master can play."""

    @property
    def type(self) -> str: ...

    def __hash__(self) -> int: ...


class Author(NamedTuple):
    """The player who sends an aside. That can be anyone in the room, seated or not."""

    player_id: str
    name: str
    seat: int | None
    """The seat that they were dealt, even if they have left it since."""


S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Move)
C = TypeVar("C", bound=GameSettings)
Facts = Iterator[m.Fact]


def _void(state: State, *ignored: object) -> Facts:
    yield m.EVERYONE, m.Ended("void")


def _playing(view: State) -> str:
    return "playing"


def _no_hourglass(view: State) -> None:
    return None


def _no_patience(view: State) -> float:
    return 0


def _derived(*ignored: object) -> NoReturn:
    """Marks a default that depends on other fields. `Rules` puts its method `_NAME` there."""
    raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Rules(Declaration, Generic[S, M, C]):
    """The rules of a game with the state `S`, the moves `M` and the settings `C`.

    A function that takes a `view` gets one viewer's state, so what it returns cannot leak. One
    that yields `Facts` gets the referee's state, and must not change it.
    """

    players: range | Callable[[C], range]
    """How many can play, or a function from the settings to that."""
    state: type[S]
    events: tuple[type[m.Event], ...]
    begin: Callable[[S, Moment], Facts]
    """Deals a new match."""
    options: Callable[[S, int], Sequence[M]]
    """The moves that are open to a seat, from its view."""
    decide: Callable[[S, int, M, Moment], Facts]
    """Yields what follows from an actor's move, which is known to be allowed."""
    evolve: Callable[[S, m.Event], None]
    """Writes one of the game's own events into the state of a viewer who hears it."""
    moves: tuple[type[m.Command], ...] = ()
    """The types of move. Only a game with its own `read_move` can leave them out."""
    settings: type[C] = GameSettings  # type: ignore[assignment]  # mypy's issue 3737

    phase: Callable[[S], str] = _playing
    """The name of the present phase, from the public's view."""
    waiting_for: Callable[[S], Sequence[int]] = _derived
    """The awaited seats, from the public's view. By default those with options in that view."""
    hourglass: Callable[[S], int | None] = _no_hourglass
    """The seconds that the present step may take, from the public's view."""
    time_up: Callable[[S, Moment], Facts] = _void
    """Goes on without the missing moves, when the sand runs out or the host carries on."""
    patience: Callable[[S], float | None] = _no_patience
    """The seconds after which play carries on when all the awaited sit out, or None for never."""
    host_options: Callable[[S, int], Sequence[M]] = _derived
    """The moves of `HOST` or `GAME_MASTER`. By default the host can carry on, given `time_up`."""
    allows: Callable[[S, int, M], bool] = _derived
    """Whether an actor may make a move, from their view. By default it must be an option."""
    stampless: tuple[str, ...] = ()
    """The types of move that may come without a stamp, since no option lists them with one."""
    abort: Callable[[S], Facts] = _void
    """Ends a match that the host abandons. By default it is void."""
    leave: Callable[[S, int], Facts] = _derived
    """Yields what follows when a seat leaves for good. By default, `abort`."""

    write_view: Callable[[S], JsonObject] = _derived
    """A view as JSON. By default, the fields that the game adds to `State`."""
    write_move: Callable[[M, Sequence[str]], JsonObject] = with_nicknames
    read_move: Callable[[Mapping[str, object], Sequence[str]], M] = _derived

    asides: Mapping[str, Callable[[S, Author, JsonObject], Facts]] = field(default_factory=dict)
    """What can be recorded beside play, such as a note, by the type of its command.

    Each reads its author's state alone. It is no option, changes no stamp, and decides nothing.
    """

    def __post_init__(self) -> None:
        for name, given in list(vars(self).items()):
            # `dataclasses.replace` passes on the defaults that were derived for the original.
            if given is _derived or isinstance(getattr(given, "__self__", None), Rules):
                object.__setattr__(self, name, getattr(self, f"_{name}"))
        if self.hourglass is not _no_hourglass and self.time_up is _void:
            raise BrokenGame("Rules with an `hourglass` need a `time_up`.")
        if not (self.moves and isinstance(self.moves, tuple)) and self.read_move == self._read_move:
            raise BrokenGame("Rules need `moves`: a tuple of the game's `Command` classes.")
        # Without the decorator, a list would be one object that every viewer shares.
        if "__dataclass_fields__" not in vars(self.state):
            raise BrokenGame(f"Put @dataclass(kw_only=True) above the class {self.state.__name__}.")

    def player_counts(self, settings: C) -> range:
        return self.players(settings) if callable(self.players) else self.players

    def fold(self, state: S, event: m.Event) -> None:
        """Write any event into a state, be it a common one or the game's own."""
        (evolve_common if type(event) in COMMON_TYPES else self.evolve)(state, event)

    def _waiting_for(self, view: S) -> list[int]:
        try:
            return [seat for seat in view.seats if self.options(view, seat)]
        except (LookupError, TypeError) as error:
            error.add_note(
                "`options` got the public's view. If it needs secrets, add `waiting_for`."
            )
            raise

    def _host_options(self, view: S, actor: int) -> list[m.CarryOn]:
        return [m.CarryOn()] if actor == m.HOST and self.time_up is not _void else []

    def _allows(self, view: S, actor: int, move: M) -> bool:
        return move in (self.options if actor > m.HOST else self.host_options)(view, actor)

    def _leave(self, state: S, seat: int) -> Facts:
        return self.abort(state)

    def _write_view(self, view: S) -> JsonObject:
        return view.own_fields()

    def _read_move(self, body: Mapping[str, object], names: Sequence[str]) -> M:
        kinds: list[type[m.Command]] = [*self.moves, m.CarryOn]
        for kind in kinds:
            if kind.__struct_config__.tag == body.get("type"):
                return cast(M, read_with_nicknames(body, kind, names))
        return cast(M, convert(body, reduce(or_, kinds)))  # This refuses it, and says why.

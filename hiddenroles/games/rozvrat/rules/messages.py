"""Rozvrat's moves and events."""

from typing import Literal, get_args

from msgspec import UNSET, UnsetType

from hiddenroles.kit import CarryOn, Command, Event, SeatNumber, Signed, Struct

Action = Literal["snoop", "steal", "save", "see", "sabotage", "rozvrat"]
ACTIONS: tuple[Action, ...] = get_args(Action)
"""The six actions, in the order of the die's faces."""
SeeMode = Literal["mine", "theirs"]
Wager = Literal["falls_next", "wins"]
"""What a bystander can predict."""
Matrix = tuple[tuple[int, ...], ...]
Shift = tuple[int, int, int]
"""The target's ST that a player gained, their own that they took back, and the gain they count."""


class Choice(
    Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True
):
    """One player's action in one round."""

    type: Action
    target: SeatNumber | None = None
    risky: bool = False
    see_mode: SeeMode | None = None
    blocks: Action | None = None


class Enter(Command, frozen=True):
    """The game master notes as much of a choice as the player has shown so far."""

    player: int
    choice: Choice


class Roll(Command, frozen=True):
    """The game master types a player's dice in, or with None lets the app roll them."""

    player: int
    dice: tuple[int, ...] | None = None


class Resolve(Command, frozen=True):
    ends_match: bool = False
    """Confirms a round that ends the match. That opens every secret, so it cannot be undone."""


class UndoRound(Command, frozen=True):
    pass


class BecomeGhost(Command, frozen=True):
    """A fallen player chooses to see the matrix and each resolution."""


TableMove = Enter | Roll | Resolve | UndoRound
Move = Choice | TableMove | CarryOn | BecomeGhost


class Step(Struct, frozen=True, gc=False, omit_defaults=True):
    """What came of one choice. It holds results only, so reading it needs no rule."""

    seat: int
    choice: Choice
    dice: tuple[int, ...] = ()
    amount: int = 0
    """The ST that a Snoop gained or a Steal took back, or the rounds that a Sabotage blocks."""
    stopped: int = 0
    """The ST that the target's Save stopped."""
    blocked: bool = False
    answer: int | None = None
    until: int | None = None
    """The last round that a Sabotage blocks."""
    secrets: int | None = None
    """The target's ST that the attacker held in a Rozvrat."""
    needed: int | None = None
    success: bool | None = None
    unusual_shift: Shift | None = None
    """How it moved ST, where the other fields cannot tell. Only changed rules give one."""


def shift_of(step: Step) -> Shift:
    """How a step moved ST. This reads what is stored: to change a rule, see `actions`."""
    if step.unusual_shift:
        return step.unusual_shift
    action, amount = step.choice.type, step.amount
    if action != "snoop":
        return 0, amount if action == "steal" else 0, 0
    return amount, 0, 1 if step.blocked and not step.choice.risky else amount + step.stopped


class RoundBegan(Event, frozen=True):
    round: int
    leak: bool = False


class Chose(Event, frozen=True):
    seat: int
    choice: Choice
    default: bool = False
    seconds: float | UnsetType | None = UNSET
    """How long the round's hourglass had run, if it had. A restart would spoil the clock's time.

    None says that the clock's time is no use either.
    """


class Committed(Event, frozen=True):
    seat: int


class Entered(Event, frozen=True):
    seat: int
    choice: Choice
    dice: tuple[int, ...] = ()


class RoundResolved(Event, frozen=True):
    """A round's results: a step for each living player, in the order of resolution."""

    round: int
    leak: bool
    steps: tuple[Step, ...]


class Learned(Event, frozen=True):
    """All that a player is told of their own action."""

    seat: int
    round: int
    dice: tuple[int, ...]
    answer: int | None
    blocked: bool


class Eliminated(Event, frozen=True):
    seat: int
    round: int


class Left(Event, frozen=True):
    seat: int
    round: int


class RoundUndone(Event, frozen=True):
    round: int


class Coup(Struct, frozen=True, gc=False):
    """All that the news tells of one Rozvrat."""

    target: SeatNumber
    dice: tuple[int, ...]
    success: bool
    attacker: SeatNumber | None
    """Who attacked, or None if it failed."""


class Reported(Event, frozen=True):
    """The news of a round in which a Rozvrat was rolled."""

    round: int
    coups: tuple[Coup, ...]


class BecameGhost(Event, frozen=True):
    """A fallen seat became a ghost, and hears each later resolution."""

    seat: int


class RoundShown(Event, frozen=True):
    """A resolution that a new ghost has missed."""

    seat: int
    resolved: RoundResolved


class MatrixSet(Event, frozen=True):
    """A chosen starting matrix, for the referee or a new ghost. No stored match has one."""

    seat: int | None
    held: Matrix


class Noted(Event, frozen=True):
    """A number on a player's own pad. `count` says which of the two, as a See's mode does."""

    seat: int
    round: int
    rival: int
    count: SeeMode
    secrets: int


class Predicted(Signed, frozen=True):
    round: int
    question: Wager
    pick: int
    among: int
    """How many players were still standing."""


EVENTS = (
    RoundBegan, Chose, Committed, Entered, RoundResolved, Learned, Eliminated, Left, RoundUndone,
    Reported, BecameGhost, RoundShown, Noted, Predicted,
)  # fmt: skip

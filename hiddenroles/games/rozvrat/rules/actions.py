"""What each action does. This is the one place in which to change that.

`effects` gives each action's numbers, and `act` plays one player's turn by them. Play, the counting
of bots and players, the review and the search for the champion all read `effects`. The search also
compiles `act` with Numba, so it uses only numbers, attributes and plain functions. The review has
a copy of `act` in `review/batch.py`, and a test fails if the two differ.
"""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Annotated

from msgspec import convert, to_builtins

from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Choice, Learned
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.kit import Meta, Struct

SNOOP, STEAL, SAVE, SEE, SABOTAGE, ROZVRAT = range(len(ACTIONS))
ACTION_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}
PLAIN, LOST, WON = range(3)
"""How an action was played: with no risk, or with a risk that was lost or won."""
MINE, THEIRS = 0, 1
NOTHING = NOBODY = -1
DETAILS: dict[str | None, int] = {None: NOTHING, "mine": MINE, "theirs": THEIRS}
"""A choice's `see_mode` or `blocks` as a number."""
DETAILS.update(ACTION_NUMBERS.items())

ORDER = SAVE, SNOOP, STEAL, SEE, SABOTAGE, ROZVRAT
INSTANT_ORDER = SABOTAGE, SAVE, SNOOP, STEAL, SEE, ROZVRAT
"""The order in which a round plays the actions, and the one under Instant Sabotage."""
TOLD = SEE, ROZVRAT
"""A player hears what came of these and of any risk, a block included, and of nothing else."""

Amount = Annotated[int, Meta(ge=0)]


class Effect(Struct, frozen=True, gc=False):
    """What an action does if nothing stops it, besides a See's answer and a Rozvrat's roll."""

    gains: Amount = 0
    """The target's ST that the player gains."""
    takes: Amount = 0
    """The player's own ST that they take back from the target."""
    guards: Amount = 0
    """By how many ST each gain and each taking at the player's cost is weaker in this round."""
    blocks: Amount = 0
    """For how many rounds the target cannot play the action that the player names."""


Effects = tuple[tuple[Effect, Effect, Effect], ...]
"""By the action's number, and then by `PLAIN`, `LOST` and `WON`."""


@lru_cache(maxsize=256)
def effects(settings: Settings) -> Effects:
    """Every action's effect under these settings. One that could not be played is an error."""
    plain = {
        SNOOP: Effect(gains=1),
        STEAL: Effect(takes=1),
        SAVE: Effect(guards=settings.save_strength),
        SEE: Effect(),
        SABOTAGE: Effect(blocks=1),
        ROZVRAT: Effect(),
    }
    won = {SNOOP: Effect(gains=settings.risky_gain), SABOTAGE: Effect(blocks=2)}
    if plain[SAVE].gains or plain[SAVE].takes:
        raise ValueError("A Save has no target, so it can neither gain nor take.")
    if any(each.blocks for action, each in (*plain.items(), *won.items()) if action != SABOTAGE):
        raise ValueError("Only a Sabotage names an action to block.")
    rows = [(plain[action], Effect(), won.get(action, plain[action])) for action in sorted(plain)]
    checked: Effects = convert(to_builtins(rows), Effects)
    return checked


class Turn(Struct, gc=False):
    """One player's choice as numbers, and then what `act` makes of it. See `Step` for the terms."""

    seat: int
    action: int
    target: int
    risky: bool
    detail: int
    """The action that a Sabotage blocks, or a See's `MINE` or `THEIRS`."""
    blocked: bool
    dice: tuple[int, ...] = ()
    gained: int = 0
    taken: int = 0
    counted: int = 0
    stopped: int = 0
    rounds: int = 0
    until: int | None = None
    answer: int | None = None
    secrets: int | None = None
    needed: int | None = None
    success: bool | None = None


class Dice(ABC):
    """Where a round's rolls come from."""

    @abstractmethod
    def roll(self, turn: Turn, count: int, sides: int) -> int:
        """Roll dice, write their faces into the turn, and give the lowest."""


def act(
    turn: Turn,
    other: Turn,
    mine: int,
    theirs: int,
    failures: int,
    round_number: int,
    table: Effects,
    settings: Settings,
    dice: Dice,
) -> None:
    """Play a turn that has a target, and write what came of it into the turn.

    `other` is the target's turn, and `failures` their Disadvantage. As the round began, the player
    held `mine` of the target's ST, and the target `theirs` of the player's.

    Rounds share turns that cannot vary. So change `other` only under Instant Sabotage, and ask of
    its target only whether that is the player.
    """
    action = turn.action
    if turn.blocked:
        if not (turn.risky or action in TOLD):  # The player counts a gain that never came.
            turn.counted = table[action][PLAIN].gains
        return
    if other.target == turn.seat and other.action != action:  # Equal actions happen at once.
        mine, theirs = mine - other.taken, theirs + other.gained
    effect = table[action][risk(dice.roll(turn, 1, 6), settings) if turn.risky else PLAIN]
    gains, takes = effect.gains, effect.takes
    if gains or takes:
        guard = 0 if other.blocked else table[other.action][PLAIN].guards
        if gains:
            turn.counted = gains
            if guard:
                turn.stopped = min(gains, guard)
                gains -= turn.stopped
            turn.gained = gains
        if takes:
            takes = min(takes, theirs)
            turn.stopped += min(takes, guard)
            turn.taken = takes = max(0, takes - guard)
    if action == SEE:
        turn.answer = mine + gains if turn.detail == MINE else theirs - takes
    elif action == SABOTAGE and effect.blocks:
        turn.rounds = effect.blocks
        turn.until = round_number + effect.blocks - settings.instant_sabotage
        if settings.instant_sabotage and other.action == turn.detail != SABOTAGE:
            other.blocked = True
    elif action == ROZVRAT:
        turn.secrets = secrets = mine + gains
        turn.needed = needed = settings.number_needed(secrets)
        turn.success = dice.roll(turn, settings.dice_count(failures), 20) >= needed


def risk(die: int, settings: Settings) -> int:
    """Whether a risk with this d6 is `WON` or `LOST`."""
    return WON if die >= settings.risky_needs else LOST


def expected_effect(
    choice: Choice, learned: Learned | None, table: Effects, settings: Settings
) -> Effect:
    """What a player must suppose that their choice did, given what they were told of it."""
    by_risk = table[ACTION_NUMBERS[choice.type]]
    if learned is None:
        return by_risk[PLAIN]
    if learned.blocked:
        return by_risk[LOST]
    return by_risk[risk(learned.dice[0], settings) if choice.risky else PLAIN]

"""Plays a round's choices through `actions.act`, and records a step for each."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from random import Random
from typing import NoReturn, cast

from msgspec.structs import replace

from hiddenroles.games.rozvrat.rules import actions as a
from hiddenroles.games.rozvrat.rules.actions import Dice, Turn
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Action, Choice, Step, shift_of
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.games.rozvrat.rules.state import RozvratState

_PLACES = [
    {ACTIONS[action]: place for place, action in enumerate(order)}
    for order in (a.ORDER, a.INSTANT_ORDER)
]
_OFTEN_FOREGONE = {"snoop", "save"}
_RESULTS = Turn.__struct_fields__[-len(Turn.__struct_defaults__) :]
Foregone = tuple[Turn, tuple[int, int, Choice, Step | None]]
"""A turn, and its entry in the round's queue: its place, seat, choice and step."""


class RandomDice(Dice):
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def roll(self, turn: Turn, count: int, sides: int) -> int:
        faces: tuple[int, ...] = ()
        lowest = sides
        while count:
            face = self._rng.randrange(sides) + 1
            faces += (face,)
            lowest = face if face < lowest else lowest
            count -= 1
        turn.dice = faces
        return lowest


def resolve(state: RozvratState, choices: Mapping[int, Choice], dice: Dice) -> list[Step]:
    """Give a step for each choice, in the order of resolution. Simulations mostly run here."""
    settings, number, ledger = state.settings, state.round, state.ledger
    places, (table, foregone) = _PLACES[settings.instant_sabotage], _prepared(settings)
    blocks, turns, queue, steps = ledger.blocks, {}, [], []
    may_block = settings.instant_sabotage or (blocks and max(blocks.values()) >= number)
    for seat, choice in choices.items():
        if not (may_block or choice.risky) and choice.type in _OFTEN_FOREGONE:
            other = choice if choice.target is None else choices[choice.target]
            if known := foregone(seat, choice, other.type, other.target == seat):
                turns[seat], queued = known
                queue.append(queued)
                continue
        turns[seat] = _turn(seat, choice, blocks.get((seat, choice.type), 0) >= number)
        queue.append((places[choice.type], seat, choice, None))
    queue.sort()
    for _place, seat, choice, step in queue:
        if step is None:
            turn, target = turns[seat], choice.target
            if target is not None:  # A Save has none, nor a See at a table until its player wakes.
                held, leak, failures = ledger.held, state.leaking, ledger.failures[target]
                mine, theirs = held[seat][target] + leak, held[target][seat] + leak
                a.act(turn, turns[target], mine, theirs, failures, number, table, settings, dice)
            step = _step(turn, choice)
        steps.append(step)
    return steps


def _turn(seat: int, choice: Choice, blocked: bool = False) -> Turn:
    target = a.NOBODY if choice.target is None else choice.target
    detail = a.DETAILS[choice.see_mode or choice.blocks]
    return Turn(seat, a.ACTION_NUMBERS[choice.type], target, choice.risky, detail, blocked)


def _step(turn: Turn, choice: Choice) -> Step:
    kind, shift = choice.type, (turn.gained, turn.taken, turn.counted)
    amount = turn.gained if kind == "snoop" else turn.taken if kind == "steal" else turn.rounds
    step = Step(
        turn.seat, choice, turn.dice, amount, turn.stopped, turn.blocked,
        turn.answer, turn.until, turn.secrets, turn.needed, turn.success,
    )  # fmt: skip
    return step if shift_of(step) == shift else replace(step, unusual_shift=shift)


class _Unknown(Dice):
    """Stands for a number or dice. Whatever depends on it raises a `TypeError`."""

    def __add__(self, other: object) -> "_Unknown":
        return self

    def roll(self, *arguments: object) -> NoReturn:
        raise TypeError

    __sub__ = __add__
    __eq__ = __bool__ = __hash__ = roll


def _foregone(
    settings: Settings, seat: int, choice: Choice, against: Action, is_mutual: bool
) -> Foregone | None:
    """A turn and its step if they follow from these alone, as a plain Snoop's do. Or None.

    Most turns do, and simulations are quicker for keeping them. It finds out by running `act` on
    unknown values, so it needs no change when a rule does.
    """
    # Other matches will share the step, so it must not keep a bot's NumPy number.
    target = None if choice.target is None else int(choice.target)
    choice = replace(choice, target=target, risky=bool(choice.risky))
    turn, dice = _turn(seat, choice), _Unknown()
    n = cast(int, dice)
    other = _turn(turn.target, Choice(against, seat if is_mutual else None))
    other = replace(other, **dict.fromkeys(("risky", "detail", *_RESULTS), n))
    try:
        if target is not None:
            a.act(turn, other, n, n, n, n, a.effects(settings), settings, dice)
        hash(step := _step(turn, choice))
    except TypeError:
        return None
    return turn, (_PLACES[settings.instant_sabotage][choice.type], seat, choice, step)


@lru_cache(maxsize=8)
def _prepared(settings: Settings) -> tuple[a.Effects, Callable[..., Foregone | None]]:
    return a.effects(settings), lru_cache(maxsize=8192)(partial(_foregone, settings))

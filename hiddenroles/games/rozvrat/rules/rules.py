"""The rules of Rozvrat, in the order of play. What each action does is in `actions`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from random import Random
from typing import NoReturn, cast

from msgspec import UNSET
from msgspec.structs import replace

from hiddenroles.games.rozvrat.rules import actions as a
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.actions import Dice, Turn
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Action, Choice, Step, shift_of
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import EVERYONE, REFEREE, Ended, Fact, Facts, Moment

SAVING = Choice("save")
_TOLD = {ACTIONS[action] for action in a.TOLD}
_PLACES = [
    {ACTIONS[action]: place for place, action in enumerate(order)}
    for order in (a.ORDER, a.INSTANT_ORDER)
]
_OFTEN_FOREGONE = {"snoop", "save"}
_RESULTS = Turn.__struct_fields__[-len(Turn.__struct_defaults__) :]
Foregone = tuple[Turn, tuple[int, int, Choice, Step | None]]
"""A turn, and its entry in the round's queue: its place, seat, choice and step."""


def begin(state: RozvratState, moment: Moment) -> Facts:
    yield EVERYONE, round_began(state, 1)


def round_began(state: RozvratState, number: int) -> m.RoundBegan:
    leaks_from = state.settings.leaks_from
    return m.RoundBegan(number, leaks_from is not None and number >= leaks_from)


def choose(state: RozvratState, seat: int, choice: Choice, moment: Moment) -> Facts:
    """Record a choice, and resolve the round if it was the last. Until then it can be changed."""
    yield (seat,), m.Chose(seat, choice, seconds=moment.seconds or UNSET)
    if seat not in state.committed:
        yield EVERYONE, m.Committed(seat)
        if len(state.committed) + 1 == len(state.alive):
            steps = resolve(state, {**state.choices, seat: choice}, RandomDice(moment.rng))
            yield from finish_round(state, steps)


def time_up(state: RozvratState, moment: Moment) -> Facts:
    """Resolve the round, with a Save for each missing choice."""
    missing = {seat: SAVING for seat in state.alive if seat not in state.committed}
    for seat in missing:
        yield (seat,), m.Chose(seat, SAVING, default=True)
    yield from finish_round(state, resolve(state, state.choices | missing, RandomDice(moment.rng)))


def chance(needed: int, dice: int) -> float:
    """The chance that each of so many d20s shows at least `needed`."""
    return ((21 - needed) / 20) ** dice


def finish_round(state: RozvratState, steps: Sequence[Step]) -> list[Fact]:
    number, out = state.round, []
    facts: list[Fact] = [
        (state.ghosts or REFEREE, m.RoundResolved(number, state.leaking, tuple(steps)))
    ]
    facts += own_results(number, steps)
    if steps[-1].choice.type == "rozvrat":  # Attacks come last, and most rounds have none.
        if state.settings.news and (rolled := coups(steps)):
            facts.append((EVERYONE, m.Reported(number, rolled)))
        out = victims(steps)
        for seat in out:
            facts.append((EVERYONE, m.Eliminated(seat, number)))
    facts.append((EVERYONE, ending(state, steps, out) or round_began(state, number + 1)))
    return facts


def own_results(number: int, steps: Sequence[Step]) -> list[Fact]:
    """What each player is told of their own step, if anything."""
    facts: list[Fact] = []
    for step in steps:
        choice = step.choice
        if choice.risky or choice.type in _TOLD:
            learned = m.Learned(step.seat, number, step.dice, step.answer, step.blocked)
            facts.append(((step.seat,), learned))
    return facts


def coups(steps: Sequence[Step]) -> tuple[m.Coup, ...]:
    """The round's attempted coups, successes last, sorted so that the order names no attacker."""
    rolled = (
        m.Coup(step.choice.target, step.dice, step.success, step.seat if step.success else None)
        for step in steps
        if step.success is not None and step.choice.target is not None
    )
    return tuple(sorted(rolled, key=lambda coup: (coup.success, coup.target, coup.dice)))


def victims(steps: Sequence[Step]) -> list[int]:
    hit = [s.choice.target for s in steps if s.success and s.choice.target is not None]
    return sorted(set(hit)) if hit else hit


def ending(state: RozvratState, steps: Sequence[Step], out: list[int]) -> Ended | None:
    if out:
        standing = tuple(seat for seat in state.alive if seat not in out)
        if len(standing) <= 1:
            return won_by(standing)
        if state.settings.first_strike:
            return won_by(tuple(s.seat for s in steps if s.success and s.seat in standing))
    return Ended("capped") if state.round == state.settings.round_cap else None


def won_by(winners: tuple[int, ...]) -> Ended:
    return Ended("won", winners) if winners else Ended("draw")


def become_ghost(state: RozvratState, seat: int) -> Facts:
    if state.first_held:
        yield (seat,), m.MatrixSet(seat, state.first_held)
    yield from show_ghost(seat, state.rounds)


def show_ghost(seat: int, rounds: Iterable[m.RoundResolved]) -> Facts:
    """Show a new ghost the resolved rounds. It never hears a choice, note or prediction."""
    yield EVERYONE, m.BecameGhost(seat)
    for resolved in rounds:
        yield (seat,), m.RoundShown(seat, resolved)


def leave(state: RozvratState, seat: int) -> Facts:
    """Put a leaver out. All choose again, since asking only some would show who aimed at them."""
    if seat in state.alive:
        standing = tuple(other for other in state.alive if other != seat)
        yield EVERYONE, m.Left(seat, state.round)
        if len(standing) == 1:
            yield EVERYONE, won_by(standing)
        else:
            yield EVERYONE, round_began(state, state.round)
            yield from entered_again(state.entries.values(), {seat})


def entered_again(entries: Iterable[m.Entered], gone: Collection[int]) -> Facts:
    """Enter the game master's entries anew, less the leavers' own and any target who has left."""
    for entry in entries:
        if entry.seat in gone:
            continue
        if entry.choice.target in gone:
            entry = replace(entry, choice=replace(entry.choice, target=None))
        yield REFEREE, entry


def abort(state: RozvratState) -> Facts:
    yield EVERYONE, Ended("draw")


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

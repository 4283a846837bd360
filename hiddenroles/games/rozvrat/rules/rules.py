"""The rules of Rozvrat, in the order of play."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from random import Random

from msgspec import UNSET
from msgspec.structs import replace

from hiddenroles.engine.messages import EVERYONE, REFEREE, Ended, Fact
from hiddenroles.engine.rules import Facts, Moment
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.state import RozvratState

SAVE = m.Choice("save")
RISKY_BLOCK_ROUNDS = 2
ORDER = {"save": 0, "snoop": 1, "steal": 2, "see": 3, "sabotage": 4, "rozvrat": 5}
INSTANT_ORDER = ORDER | {"sabotage": -1}

Dice = Callable[[int, int, int], tuple[int, ...]]
"""Takes a seat, a number of dice and their sides, and gives the roll."""


# Choosing


def begin(state: RozvratState, moment: Moment) -> Facts:
    yield EVERYONE, round_began(state, 1)


def round_began(state: RozvratState, number: int) -> m.RoundBegan:
    leaks_from = state.settings.leaks_from
    return m.RoundBegan(number, leaks_from is not None and number >= leaks_from)


def choose(state: RozvratState, seat: int, choice: m.Choice, moment: Moment) -> Facts:
    """A choice can be changed, unseen, until the last player has chosen."""
    yield (seat,), m.Chose(seat, choice, seconds=moment.seconds or UNSET)
    if seat not in state.committed:
        yield EVERYONE, m.Committed(seat)
        if len(state.committed) + 1 == len(state.alive):
            steps = resolve(state, {**state.choices, seat: choice}, rolled_by(moment.rng))
            yield from finish_round(state, steps)


def time_up(state: RozvratState, moment: Moment) -> Facts:
    """A missing choice becomes Save."""
    missing = {seat: SAVE for seat in state.alive if seat not in state.committed}
    for seat in missing:
        yield (seat,), m.Chose(seat, SAVE, default=True)
    yield from finish_round(state, resolve(state, state.choices | missing, rolled_by(moment.rng)))


def rolled_by(rng: Random) -> Dice:
    def roll(seat: int, count: int, sides: int) -> tuple[int, ...]:
        dice: tuple[int, ...] = ()
        while len(dice) < count:
            dice += (rng.randrange(sides) + 1,)
        return dice

    return roll


# The resolution


def resolve(state: RozvratState, choices: Mapping[int, m.Choice], roll: Dice) -> list[m.Step]:
    """Play the actions in their fixed order. Seats order only what cannot affect each other."""
    settings = state.settings
    instant = settings.instant_sabotage
    order = INSTANT_ORDER if instant else ORDER
    held, blocks = state.held_now(), state.ledger.blocks
    just_blocked: set[tuple[int, m.Action | None]] = set()
    saving = set()
    steps, turns = [], []
    for seat, choice in choices.items():  # Simulations feel the cost of a comprehension's call.
        turns.append((order[choice.type], seat, choice))
    turns.sort()
    for _, seat, choice in turns:
        action, target = choice.type, choice.target
        if (blocks or just_blocked) and (
            blocks.get((seat, action), 0) >= state.round or (seat, action) in just_blocked
        ):
            step = m.Step(seat, choice, blocked=True)
        elif target is None:
            if action == "save":  # At a table, a See has no target until its player wakes.
                saving.add(seat)
            step = m.Step(seat, choice)
        elif action == "snoop":
            dice, gain = gamble(state, seat, roll, settings.risky_gain) if choice.risky else ((), 1)
            stopped = min(gain, settings.save_strength) if target in saving else 0
            held[seat][target] += gain - stopped
            step = m.Step(seat, choice, dice, gain - stopped, stopped)
        elif action == "steal":
            taken = min(1, held[target][seat])
            stopped = min(taken, settings.save_strength) if target in saving else 0
            held[target][seat] -= taken - stopped
            step = m.Step(seat, choice, (), taken - stopped, stopped)
        elif action == "see":
            answer = held[seat][target] if choice.see_mode == "mine" else held[target][seat]
            step = m.Step(seat, choice, answer=answer)
        elif action == "sabotage":
            dice, rounds = (
                gamble(state, seat, roll, RISKY_BLOCK_ROUNDS) if choice.risky else ((), 1)
            )
            first = state.round if instant else state.round + 1
            if instant and rounds and choice.blocks != "sabotage":
                just_blocked.add((target, choice.blocks))
            step = m.Step(seat, choice, dice, rounds, until=first + rounds - 1 if rounds else None)
        else:
            secrets = held[seat][target]
            needed = settings.number_needed(secrets)
            dice = roll(seat, settings.dice_count(state.ledger.failures[target]), 20)
            success = min(dice) >= needed
            step = m.Step(seat, choice, dice, secrets=secrets, needed=needed, success=success)
        steps.append(step)
    return steps


def gamble(state: RozvratState, seat: int, roll: Dice, prize: int) -> tuple[tuple[int, ...], int]:
    """A risky action's die, and what it is worth: the prize or nothing."""
    dice = roll(seat, 1, 6)
    return dice, prize if dice[0] >= state.settings.risky_needs else 0


def chance(needed: int, dice: int) -> float:
    """The chance that each of so many d20s shows at least `needed`."""
    return ((21 - needed) / 20) ** dice


# The aftermath


def finish_round(state: RozvratState, steps: Sequence[m.Step]) -> list[Fact]:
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


def own_results(number: int, steps: Sequence[m.Step]) -> list[Fact]:
    """Only where a die or an answer was due does a player learn anything, a block included."""
    facts: list[Fact] = []
    for step in steps:
        choice = step.choice
        if choice.risky or choice.type in ("see", "rozvrat"):
            learned = m.Learned(step.seat, number, step.dice, step.answer, step.blocked)
            facts.append(((step.seat,), learned))
    return facts


def coups(steps: Sequence[m.Step]) -> tuple[m.Coup, ...]:
    """The successes come last. The order of seats would give a failed attacker away."""
    rolled = (
        m.Coup(step.choice.target, step.dice, step.success, step.seat if step.success else None)
        for step in steps
        if step.success is not None and step.choice.target is not None
    )
    return tuple(sorted(rolled, key=lambda coup: (coup.success, coup.target, coup.dice)))


def victims(steps: Sequence[m.Step]) -> list[int]:
    hit = [step.choice.target for step in steps if step.success]
    return sorted({seat for seat in hit if seat is not None}) if hit else []


def ending(state: RozvratState, steps: Sequence[m.Step], out: list[int]) -> Ended | None:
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
    """A ghost hears what has been resolved, and so no choice, note or prediction."""
    yield EVERYONE, m.BecameGhost(seat)
    for resolved in rounds:
        yield (seat,), m.RoundShown(seat, resolved)


def leave(state: RozvratState, seat: int) -> Facts:
    """On phones everyone chooses again: asking only some would show who had targeted the leaver."""
    if seat in state.alive:
        standing = tuple(other for other in state.alive if other != seat)
        yield EVERYONE, m.Left(seat, state.round)
        if len(standing) == 1:
            yield EVERYONE, won_by(standing)
        else:
            yield EVERYONE, round_began(state, state.round)
            yield from entered_again(state.entries.values(), {seat})


def entered_again(entries: Iterable[m.Entered], gone: Collection[int]) -> Facts:
    """The game master's entries that can stand. One that is aimed at a leaver loses its target."""
    for entry in entries:
        if entry.seat in gone:
            continue
        if entry.choice.target in gone:
            entry = replace(entry, choice=replace(entry.choice, target=None))
        yield REFEREE, entry


def abort(state: RozvratState) -> Facts:
    yield EVERYONE, Ended("draw")

"""The rules of Rozvrat, in the order of play."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from hiddenroles.games.rozvrat.rules import actions
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.messages import Step
from hiddenroles.games.rozvrat.rules.resolution import RandomDice, resolve
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import EVERYONE, REFEREE, Ended, Fact, Facts, Moment

SAVING = m.Choice("save")
_TOLD = {m.ACTIONS[action] for action in actions.TOLD}


def begin(state: RozvratState, moment: Moment) -> Facts:
    yield EVERYONE, round_began(state, 1)


def round_began(state: RozvratState, number: int) -> m.RoundBegan:
    leaks_from = state.settings.leaks_from
    return m.RoundBegan(number, leaks_from is not None and number >= leaks_from)


def choose(state: RozvratState, seat: int, choice: m.Choice, moment: Moment) -> Facts:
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

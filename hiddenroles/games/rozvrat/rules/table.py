"""Rozvrat at a table: the game master enters a round bit by bit, and the same rules resolve it."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules import rules
from hiddenroles.games.rozvrat.rules.actions import Dice, Turn
from hiddenroles.games.rozvrat.rules.rules import resolve
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import EVERYONE, REFEREE, Facts, Moment


@dataclass(frozen=True)
class Cue:
    """One player whom the game master wakes. `step` is final only once nothing is `missing`."""

    step: m.Step
    missing: Literal["sign", "dice"] | None

    @property
    def sides(self) -> int:
        return 20 if self.step.choice.type == "rozvrat" else 6


def entry_of(state: RozvratState, seat: int) -> m.Entered | None:
    """What is noted for a seat. One who sits out plays Save, unless something else is entered."""
    return state.entries.get(seat) or (
        m.Entered(seat, rules.SAVING) if seat in state.away else None
    )


def is_entered(state: RozvratState, seat: int) -> bool:
    """Whether all that shows with eyes closed is noted: the die's face, and a pointed finger."""
    entry = entry_of(state, seat)
    return bool(entry and (entry.choice.target is not None or entry.choice.type in ("save", "see")))


def cues(state: RozvratState) -> list[Cue]:
    """The players to wake, in order, as far as the first who still owes a sign or a roll."""
    found: list[Cue] = []
    for step in _preview(state):
        entry = state.entries.get(step.seat)
        if not entry:
            continue
        if _owes_sign(entry.choice):
            return [*found, Cue(step, "sign")]
        if step.dice != entry.dice and step.dice:
            return [*found, Cue(step, "dice")]
        if entry.choice.risky or entry.choice.type in ("see", "sabotage", "rozvrat"):
            found.append(Cue(step, None))
    return found


def resolution(state: RozvratState) -> m.Resolve | None:
    """The command that resolves the round, once nothing is missing."""
    steps = _preview(state)
    if not steps or any(cue.missing for cue in cues(state)):
        return None
    return m.Resolve(ends_match=rules.ending(state, steps, rules.victims(steps)) is not None)


def allows(state: RozvratState, move: object) -> bool:
    match move:
        case m.Enter():
            return move.player in state.alive and _is_possible(state, move.player, move.choice)
        case m.Roll():
            cue = _cue_with_dice(state, move.player)
            if cue is None or move.dice is None:
                return cue is not None
            in_range = all(1 <= die <= cue.sides for die in move.dice)
            return in_range and len(move.dice) == len(cue.step.dice)
        case m.Resolve():
            return move == resolution(state)
        case m.UndoRound():
            return bool(state.rounds)
    return False


def decide(state: RozvratState, move: m.TableMove, moment: Moment) -> Facts:
    match move:
        case m.Enter():
            # Mending a target or a sign does not take back a die that was already rolled.
            old = state.entries.get(move.player)
            same = old and old.choice.type == move.choice.type
            yield REFEREE, m.Entered(move.player, move.choice, old.dice if old and same else ())
        case m.Roll():
            cue = _cue_with_dice(state, move.player)
            assert cue
            dice = move.dice or tuple(moment.rng.randrange(cue.sides) + 1 for _ in cue.step.dice)
            yield REFEREE, replace(state.entries[move.player], dice=dice)
        case m.Resolve():
            for seat in state.alive:
                if seat not in state.entries:
                    yield (seat,), m.Chose(seat, rules.SAVING, default=True)
            yield from rules.finish_round(state, _preview(state))
        case m.UndoRound():
            last = state.rounds[-1]
            yield EVERYONE, m.RoundUndone(last.round)
            yield EVERYONE, rules.round_began(state, last.round)
            # Back as entries, so that only the mistake needs retyping.
            chosen = (step for step in last.steps if (last.round, step.seat) not in state.defaults)
            entries = (m.Entered(step.seat, step.choice, step.dice) for step in chosen)
            yield from rules.entered_again(entries, {*state.gone, *state.left})


@dataclass
class _TypedDice(Dice):
    """The dice that the game master has entered, with ones for those still to come."""

    state: RozvratState

    def roll(self, turn: Turn, count: int, sides: int) -> int:
        faces = self.state.entries[turn.seat].dice
        turn.dice = faces if len(faces) == count else (1,) * count
        return min(turn.dice)


def _preview(state: RozvratState) -> list[m.Step]:
    """Resolve the round as it has been entered so far. There are no steps until everyone is."""
    if not all(is_entered(state, seat) for seat in state.alive):
        return []
    entries = filter(None, (entry_of(state, seat) for seat in state.alive))
    return resolve(state, {entry.seat: entry.choice for entry in entries}, _TypedDice(state))


def _owes_sign(choice: m.Choice) -> bool:
    if choice.type == "see":
        return choice.target is None or choice.see_mode is None
    return choice.type == "sabotage" and choice.blocks is None


def _cue_with_dice(state: RozvratState, seat: int) -> Cue | None:
    due = (cue for cue in cues(state) if cue.step.dice and cue.missing != "sign")
    return next((cue for cue in due if cue.step.seat == seat), None)


def _is_possible(state: RozvratState, seat: int, choice: m.Choice) -> bool:
    targets = [] if choice.type == "save" else [other for other in state.alive if other != seat]
    return (
        choice.target in (None, *targets)
        and (not choice.risky or choice.type in ("snoop", "sabotage"))
        and (choice.see_mode is None or choice.type == "see")
        and (choice.blocks is None or choice.type == "sabotage")
    )

"""What each Rozvrat player would count from their own dice and See answers, and the truth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from babel.numbers import format_percent

from hiddenroles.games.rozvrat.rules import SAVING, Step, chance
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.state import RozvratState, leak
from hiddenroles.kit import N_, Translator

Cause = Literal["save", "steal", "block"]
CAUSES: dict[Cause, str] = {"save": "Save", "steal": "Steal", "block": N_("Block")}
EFFECTS: dict[Cause, str] = {
    "save": N_("Save stops {number} ST"),
    "steal": N_("Steal takes {number} ST back"),
    "block": N_("Sabotage blocks the Snoop"),
}


class Slip(NamedTuple):
    """One ST that a player counts and does not hold, and whose doing that is."""

    round: int
    cause: Cause
    by: int


class Belief(NamedTuple):
    """One player's count of another's secrets, at one moment."""

    round: int
    holder: int
    subject: int
    counted: int
    held: int
    slips: tuple[Slip, ...]
    step: Step
    """The step that has just changed, checked or used this count."""
    faces_per_secret: int
    """The setting of that name, as the match recorded it."""

    @property
    def roll(self) -> int:
        return min(self.step.dice)

    @property
    def shortfall(self) -> int:
        """By how much a Rozvrat failed, or 0 for a success and for any other step."""
        return max(0, self.step.needed - self.roll) if self.step.needed else 0

    def would_succeed_with(self, more_secrets: int) -> bool:
        """Whether a Rozvrat failed for want of no more than so many ST."""
        return 0 < self.shortfall <= more_secrets * self.faces_per_secret

    @property
    def losses(self) -> Counter[Slip]:
        """The slips by action, with their ST. A strong Save stops several at once."""
        return Counter(self.slips)

    @property
    def false_hope(self) -> bool:
        """Whether a Rozvrat failed although, by the attacker's count, the roll was enough."""
        return self.would_succeed_with(len(self.slips))

    @property
    def chance(self) -> float:
        """A Rozvrat's true chance, from the recorded number rather than from today's rules."""
        assert self.step.needed
        return chance(self.step.needed, len(self.step.dice))


def counting(state: RozvratState) -> Iterator[tuple[m.RoundResolved, list[list[int]]]]:
    """Each round, with all the counts, `[holder][subject]`, that its players chose by.

    They stay right until a player's own action, since nothing else in a round changes them.
    The matrix is reused for the next round.
    """
    counts = state.first_ledger().held
    for resolved in state.rounds:
        if resolved.leak:
            leak(counts, [step.seat for step in resolved.steps])
        yield resolved, counts
        for step in resolved.steps:
            if (target := step.choice.target) is not None:
                counts[step.seat][target] = _count_after(step, counts[step.seat][target])


def _count_after(step: Step, count: int) -> int:
    if step.choice.see_mode == "mine" and step.answer is not None:
        return step.answer
    return count + m.shift_of(step)[2]


def _follow(state: RozvratState, only: int | None) -> Iterator[Belief]:
    """A count and what is wrong in it, after each step that touches it. `only` picks one holder."""
    faces, held = state.settings.faces_per_secret, state.first_ledger().held
    slips: defaultdict[tuple[int, int], tuple[Slip, ...]] = defaultdict(tuple)
    blockers: dict[tuple[int, m.Action], tuple[int, int]] = {}  # Each block's end and author.
    for resolved, counts in counting(state):
        number, now = resolved.round, {}
        if resolved.leak:
            leak(held, [step.seat for step in resolved.steps])
        for step in resolved.steps:
            seat, choice, target = step.seat, step.choice, step.choice.target
            if target is None:
                continue
            gained, taken, counted = m.shift_of(step)
            own, targets = (seat, target), (target, seat)
            now[own] = _count_after(step, counts[seat][target])
            held[seat][target] += gained
            held[target][seat] -= taken
            if step.until and choice.blocks:
                block = target, choice.blocks
                blockers[block] = max((step.until, seat), blockers.get(block, (0, 0)))
            if counted > gained:
                by = blockers[seat, choice.type][1] if step.blocked else target
                cause: Cause = "block" if step.blocked else "save"
                slips[own] += (Slip(number, cause, by),) * (counted - gained)
            if taken:
                slips[targets] += (Slip(number, "steal", seat),) * taken
            played = None if step.blocked else choice.see_mode or choice.type
            if played == "mine":
                slips[own] = ()
            touched = [own] if gained or counted or played in ("snoop", "mine", "rozvrat") else []
            for x, y in [*touched, targets] if taken or played == "steal" else touched:
                if only in (None, x):
                    count = now.get((x, y), counts[x][y])
                    yield Belief(number, x, y, count, held[x][y], slips[x, y], step, faces)


def worst_counts(state: RozvratState, only: int | None = None) -> list[Belief]:
    """Each player's worst count, the worst first: one that cost a Rozvrat, or the widest gap.

    For one who was never wrong, it is their highest. One who never had any is left out.
    """

    def weight(belief: Belief) -> tuple[bool, int, int]:
        return belief.false_hope, len(belief.slips), belief.counted

    worst: dict[int, Belief] = {}
    for belief in _follow(state, only):
        known = worst.get(belief.holder)
        if belief.counted and (known is None or weight(belief) > weight(known)):
            worst[belief.holder] = belief
    for holder, row in enumerate(state.ledger.held):
        if only in (None, holder) and holder not in worst and any(row):
            worst[holder] = _untouched(state, holder)
    return sorted(worst.values(), key=weight, reverse=True)


def _untouched(state: RozvratState, holder: int) -> Belief:
    """The last and highest count of one whose ST all came from the start and from leaks."""
    row, last = state.ledger.held[holder], state.eliminated.get(holder, len(state.rounds))
    most, nothing, faces = max(row), Step(holder, SAVING), state.settings.faces_per_secret
    return Belief(last, holder, row.index(most), most, most, (), nothing, faces)


def worst_miscount(state: RozvratState) -> Belief | None:
    return next((count for count in worst_counts(state) if count.slips), None)


def attempts(state: RozvratState) -> list[Belief]:
    """Each Rozvrat that was rolled, with the attacker's count at that moment."""
    return [b for b in _follow(state, None) if b.step.needed and b.holder == b.step.seat]


def false_hope_in_words(belief: Belief, _: Translator) -> str:
    told = {"roll": belief.roll, "needed": belief.step.needed}
    return _("A roll of {roll} looks like enough. The Rozvrat needs {needed}, and fails.", **told)


def causes_in_words(belief: Belief, _: Translator) -> str:
    told = []
    for cause, label in CAUSES.items():
        if lost := [secrets for slip, secrets in belief.losses.items() if slip.cause == cause]:
            in_all = f" ({sum(lost)} ST)" if max(lost) > 1 else ""
            told.append(f"{_(label)} {len(lost)}×{in_all}")
    return ", ".join(told)


def belief_in_words(belief: Belief, names: Sequence[str], _: Translator) -> str:
    told = {"name": names[belief.holder], "counted": belief.counted, "held": belief.held}
    return _("{name} counts {counted} ST and really holds {held}.", **told)


def moment_in_words(belief: Belief, names: Sequence[str], _: Translator) -> str:
    return _("Round {round}, target: {name}.", round=belief.round, name=names[belief.subject])


@lru_cache(maxsize=256)  # A long match has hundreds of attempts, and few different odds.
def percent(share: float, _: Translator) -> str:
    """A share in whole per cent. A long shot keeps its first digit, so as not to read as 0."""
    rounded = f"{share:.2f}" if share >= 0.01 else f"{share:.1g}"
    return format_percent(rounded, locale=_.language, decimal_quantization=False)

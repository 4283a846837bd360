"""What each Rozvrat player would count from their own dice and See answers, and the truth."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from babel.numbers import format_percent

from hiddenroles.games.rozvrat import messages as m
from hiddenroles.games.rozvrat.state import RozvratState
from hiddenroles.i18n import N_, Translator

Cause = Literal["save", "steal", "block"]
CAUSES: dict[Cause, str] = {"save": "Save", "steal": "Steal", "block": N_("Block")}
EFFECTS: dict[Cause, str] = {
    "save": N_("Save stops 1 ST"),
    "steal": N_("Steal takes 1 ST back"),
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
    held: int
    slips: tuple[Slip, ...]

    @property
    def counted(self) -> int:
        return self.held + len(self.slips)


class Attempt(NamedTuple):
    """A Rozvrat that was rolled, with the attacker's count at that moment."""

    belief: Belief
    step: m.Step

    @property
    def needed(self) -> int:
        assert self.step.needed
        return self.step.needed

    @property
    def chance(self) -> float:
        """From the recorded number, not from today's rules."""
        return ((21 - self.needed) / 20) ** len(self.step.dice)

    @property
    def roll(self) -> int:
        return min(self.step.dice)

    @property
    def false_hope(self) -> bool:
        """Whether it failed although, by the attacker's count, the roll was enough."""
        return 0 < self.needed - self.roll <= len(self.belief.slips)


def _follow(state: RozvratState, only: int | None) -> Iterator[tuple[Belief, m.Step]]:
    """Each step that touches a count, and that count after it. `only` picks one holder."""
    seats = range(len(state.names))
    held = dict.fromkeys(permutations(seats, 2), 0)
    slips: dict[tuple[int, int], tuple[Slip, ...]] = dict.fromkeys(held, ())
    blockers: dict[int, tuple[int, int]] = {}  # The end and the author of each block on Snoop.
    for resolved in state.rounds:
        number = resolved.round
        if resolved.leak:
            for pair in permutations([step.seat for step in resolved.steps], 2):
                held[pair] += 1
        for step in resolved.steps:
            choice, target = step.choice, step.choice.target
            if target is None:
                continue
            if step.until and choice.blocks == "snoop":
                blockers[target] = max((step.until, step.seat), blockers.get(target, (0, 0)))
            pair = (target, step.seat) if choice.type == "steal" else (step.seat, target)
            if only not in (None, pair[0]):
                continue
            if step.blocked:
                # A risky Snoop is told of its block, since a die was due. A plain one is not.
                if choice.type != "snoop" or choice.risky:
                    continue
                slips[pair] += (Slip(number, "block", blockers[step.seat][1]),)
            elif choice.type == "snoop":
                held[pair] += step.amount
                slips[pair] += (Slip(number, "save", target),) * step.stopped
            elif choice.type == "steal":
                held[pair] -= step.amount
                slips[pair] += (Slip(number, "steal", step.seat),) * step.amount
            elif choice.see_mode == "mine":
                slips[pair] = ()
            elif choice.type != "rozvrat":
                continue
            yield Belief(number, *pair, held[pair], slips[pair]), step


def widest_gaps(state: RozvratState, only: int | None = None) -> list[Belief]:
    """The moment at which each player was most wrong, the worst first.

    For one who never was, it is their highest count. One who never counted is left out.
    """

    def size(belief: Belief) -> tuple[int, int]:
        return len(belief.slips), belief.counted

    widest: dict[int, Belief] = {}
    for belief, _step in _follow(state, only):
        best = widest.get(belief.holder)
        if size(belief) > (size(best) if best else (0, 0)):
            widest[belief.holder] = belief
    return sorted(widest.values(), key=size, reverse=True)


def attempts(state: RozvratState) -> list[Attempt]:
    steps = _follow(state, None)
    return [Attempt(belief, step) for belief, step in steps if step.success is not None]


def worst_miscount(state: RozvratState) -> Attempt | Belief | None:
    """The count that cost a Rozvrat, or else the widest gap. None if every count was right."""
    hopes = [attempt for attempt in attempts(state) if attempt.false_hope]
    if hopes:
        return max(hopes, key=lambda attempt: len(attempt.belief.slips))
    return next((belief for belief in widest_gaps(state) if belief.slips), None)


def causes_in_words(belief: Belief, _: Translator) -> str:
    causes = [slip.cause for slip in belief.slips]
    return ", ".join(f"{_(CAUSES[c])} {causes.count(c)}×" for c in CAUSES if c in causes)


def belief_in_words(belief: Belief, names: Sequence[str], _: Translator) -> str:
    return _(
        "{name} counts {counted} ST and really holds {held}.",
        name=names[belief.holder],
        counted=belief.counted,
        held=belief.held,
    )


def moment_in_words(belief: Belief, names: Sequence[str], _: Translator) -> str:
    return _("Round {round}, target: {name}.", round=belief.round, name=names[belief.subject])


def percent(share: float, _: Translator) -> str:
    """Whole per cent, but a long shot keeps its first digit rather than reading as none."""
    return format_percent(share, "#%" if share >= 0.01 else "@%", locale=_.language)

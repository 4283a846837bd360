"""What the lab measures, with 95% confidence intervals. The unit of chance is a whole match."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import hypot, nan, sqrt
from statistics import median
from typing import Literal, NamedTuple

from hiddenroles.engine.messages import Ending
from hiddenroles.i18n import N_
from hiddenroles.intervals import Z, median_interval, student, wilson
from hiddenroles.kit.game import AnyGame

Topic = Literal["length", "draws", "actions", "roles"]
LENGTH_LABELS = {"rounds": N_("Median rounds"), "minutes": N_("Median minutes")}
_ENDING_LABELS = {"nobody": N_("Everyone loses"), "draw": N_("A draw"), "capped": N_("Round limit")}


class Figure(NamedTuple):
    """A value and its interval. What too few matches cannot tell is NaN."""

    value: float
    low: float
    high: float


UNKNOWN = Figure(nan, nan, nan)


class ShareSums(NamedTuple):
    """Sums over matches of a part, its whole and their products: all that a share needs."""

    matches: int = 0
    part: int = 0
    whole: int = 0
    part_part: int = 0
    part_whole: int = 0
    whole_whole: int = 0

    @classmethod
    def of_match(cls, part: int, whole: int) -> "ShareSums":
        return cls(1, part, whole, part * part, part * whole, whole * whole)

    def plus(self, other: "ShareSums") -> "ShareSums":
        return ShareSums(*map(sum, zip(self, other, strict=True)))

    def standard_error(self) -> float:
        """The standard error of `part / whole`. Whole numbers make it exactly 0 with no spread."""
        matches, part, whole = self[:3]
        squares = (
            self.part_part * whole**2
            - 2 * self.part_whole * part * whole
            + self.whole_whole * part**2
        )
        return sqrt(squares * matches / (matches - 1)) / whole**2 if squares else 0.0


def rate(successes: float, matches: int) -> Figure:
    return Figure(successes / matches, *wilson(successes, matches)) if matches else UNKNOWN


def pooled_share(pairs: ShareSums) -> Figure:
    """The share of a part in a whole, where each match adds some of both.

    The moves of one match hang together, so counting them as trials would promise too much.
    This is Wilson's interval for as many trials as the spread between matches is worth.
    """
    matches, part, whole = pairs[:3]
    if not whole:
        return UNKNOWN
    share = part / whole
    trials = float(matches)  # With no spread to go by, a match is one trial.
    if error := pairs.standard_error():
        trials = share * (1 - share) * (Z / (student(matches - 1) * error)) ** 2
    return Figure(share, *wilson(share * trials, trials))


def difference(first: Figure, second: Figure) -> Figure:
    """The difference of two independent figures, with its interval by Newcombe's method."""
    value = first.value - second.value
    below = hypot(first.value - first.low, second.high - second.value)
    above = hypot(first.high - first.value, second.value - second.low)
    return Figure(value, value - below, value + above)


@dataclass(frozen=True)
class Tally:
    """The sums of a trial's matches. They are the same however the matches were shared out."""

    matches: int = 0
    unit: str = "rounds"
    """The unit of `lengths`: rounds, or minutes in a game that counts no rounds."""
    lengths: Counter[float] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    wins: int = 0
    """The matches that the watched seat won."""
    winners: ShareSums = field(default_factory=ShareSums)
    """The winning seats among all seats."""
    sides_dealt: Counter[str] = field(default_factory=Counter)
    sides_won: Mapping[str, Fraction] = field(default_factory=dict)
    actions: Mapping[str, ShareSums] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        if not self.matches:
            return other
        dealt = self.sides_dealt + other.sides_dealt
        return Tally(
            self.matches + other.matches,
            self.unit,
            self.lengths + other.lengths,
            self.endings + other.endings,
            self.wins + other.wins,
            self.winners.plus(other.winners),
            dealt,
            {s: self.sides_won.get(s, 0) + other.sides_won.get(s, Fraction()) for s in dealt},
            {name: sums.plus(other.actions[name]) for name, sums in self.actions.items()},
        )

    def median_length(self) -> Figure:
        values = list(self.lengths.elements())
        return Figure(float(median(values)), *median_interval(values)) if values else UNKNOWN

    def watched_rate(self) -> Figure:
        return rate(self.wins, self.matches)

    def seat_rate(self) -> Figure:
        """Any seat's win rate. Its interval has no width if every match has exactly one winner."""
        if self.matches < 2:
            return UNKNOWN
        share = self.winners.part / self.winners.whole
        half = student(self.matches - 1) * self.winners.standard_error()
        return Figure(share, max(0, share - half), min(1, share + half))

    def ending_share(self, ending: Ending) -> Figure:
        return rate(self.endings[ending], self.matches)

    def side_rate(self, side: str) -> Figure:
        """How often a seat of this side wins."""
        return rate(float(self.sides_won.get(side, 0)), self.sides_dealt[side])

    def action_share(self, action: str) -> Figure:
        return pooled_share(self.actions.get(action, ShareSums()))


class Measure(NamedTuple):
    """One share that the lab reports. `name` is its name in a table, and `topic` its chart."""

    name: str
    topic: Topic
    label: str
    of: Callable[[Tally], Figure]


def outcome_measures(game: AnyGame) -> list[Measure]:
    """The share of each ending with no winner, and each side's win rate."""
    measures, sides = [], dict[str, str]()
    for ending in game.lab.endings:
        label = _ENDING_LABELS.get(ending, ending)
        measures.append(Measure(ending, "draws", label, partial(Tally.ending_share, ending=ending)))
    # A side has the label of the role that it is named after, or else of its first role.
    for role, label in game.roles.items():
        sides.setdefault(side := game.side_of(role), game.roles.get(side, label))
    for side, label in sides.items():
        win_rate = partial(Tally.side_rate, side=side)
        measures.append(Measure(f"wins_{side}", "roles", label, win_rate))
    return measures


def all_measures(game: AnyGame) -> list[Measure]:
    """The outcome's measures, and each action's share. An action such as "draw" gets a prefix."""
    measures = outcome_measures(game)
    taken = {*LENGTH_LABELS, *(measure.name for measure in measures)}
    for action, label in game.lab.actions.items():
        name = f"action_{action}" if action in taken else action
        measures.append(Measure(name, "actions", label, partial(Tally.action_share, action=action)))
    return measures

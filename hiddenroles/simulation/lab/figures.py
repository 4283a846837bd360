"""Figures with 95% confidence intervals. The unit of chance is always a whole match."""

from collections import Counter
from math import hypot, nan, sqrt
from statistics import median
from typing import NamedTuple

from hiddenroles.intervals import Z, median_interval, student, wilson


class Figure(NamedTuple):
    """A value and its interval. What too few matches cannot tell is NaN."""

    value: float
    low: float
    high: float


UNKNOWN = Figure(nan, nan, nan)


def median_of(counts: Counter[float]) -> Figure:
    values = list(counts.elements())
    return Figure(float(median(values)), *median_interval(values)) if values else UNKNOWN


def rate(successes: float, matches: int) -> Figure:
    return Figure(successes / matches, *wilson(successes, matches)) if matches else UNKNOWN


def pooled_share(pairs: "ShareSums") -> Figure:
    """The share of a part in a whole, where each match adds some of both.

    The moves of one match hang together, so counting them as trials would promise too much.
    This is Wilson's interval for as many trials as the spread between matches is worth.
    """
    matches, part, whole = pairs.matches, pairs.part, pairs.whole
    if not whole:
        return UNKNOWN
    share = part / whole
    trials = float(matches)  # With no spread to go by, a match is one trial.
    if error := pairs.standard_error():
        trials = share * (1 - share) * (Z / (student(matches - 1) * error)) ** 2
    return Figure(share, *wilson(share * trials, trials))


def mean_share(pairs: "ShareSums") -> Figure:
    """A share whose interval may have no width, as when every match has exactly one winner."""
    if pairs.matches < 2:
        return UNKNOWN
    share = pairs.part / pairs.whole
    half = student(pairs.matches - 1) * pairs.standard_error()
    return Figure(share, max(0, share - half), min(1, share + half))


def difference(first: Figure, second: Figure) -> Figure:
    """The difference of two independent figures, with its interval by Newcombe's method."""
    value = first.value - second.value
    below = hypot(first.value - first.low, second.high - second.value)
    above = hypot(first.high - first.value, second.value - second.low)
    return Figure(value, value - below, value + above)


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

"""95% confidence intervals, in plain Python."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import exp, floor, lgamma, log, nan, sqrt
from statistics import NormalDist, median

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
ASSUMED_CORRELATION = 0.05
ASSUMED_CLUSTERS = 2
"""A few clusters hardly show how much they differ, so that guess counts as this many more."""
_EXACT_STUDENT = {1.0: 12.706, 2.0: 4.303}


def wilson(successes: float, n: float) -> tuple[float, float]:
    """The Wilson score interval of a share. With no trials, any share is possible."""
    if not 0 <= successes <= n:
        raise ValueError(f"{successes} successes are not possible in {n} trials.")
    if n == 0:
        return 0.0, 1.0
    centre = (successes + Z * Z / 2) / (n + Z * Z)
    half = Z * sqrt(successes * (n - successes) / n + Z * Z / 4) / (n + Z * Z)
    return centre - half if successes else 0.0, centre + half if successes < n else 1.0


def median_interval(values: Iterable[float]) -> tuple[float, float]:
    """Two of the values that enclose the true median, whatever the distribution.

    Fewer than six values cannot do that with 95% confidence, and give NaN.
    """
    ordered = sorted(values)
    n, rank, below = len(ordered), 0, 0.0
    while True:
        below += exp(lgamma(n + 1) - lgamma(rank + 1) - lgamma(n - rank + 1) - n * log(2))
        if below > TAIL:
            return (ordered[rank - 1], ordered[-rank]) if rank else (nan, nan)
        rank += 1


def clustered_wilson(shares: Sequence[float], clusters: Sequence[Hashable]) -> tuple[float, float]:
    """Wilson's interval for the mean of `shares`, at the sample size that they are worth."""
    worth = len(shares) / _widening(shares, clusters)
    return wilson(sum(shares) / len(shares) * worth, worth)


def clustered_median_interval(
    values: Sequence[float], clusters: Sequence[Hashable]
) -> tuple[float, float]:
    """`median_interval`, moved out as far as the clusters keep to one side (Woodruff's method)."""
    low, high = median_interval(values)
    if not low <= high:
        return nan, nan
    ordered, middle, n = sorted(values), median(values), len(values)
    above = [0.5 if value == middle else float(value > middle) for value in values]
    rank = floor((n + 1) / 2 - Z * sqrt(n * _widening(above, clusters)) / 2)
    return (min(low, ordered[rank - 1]), max(high, ordered[-rank])) if rank > 0 else (nan, nan)


def _widening(shares: Sequence[float], clusters: Sequence[Hashable]) -> float:
    """How many of these values are worth one independent one, after Korn and Graubard.

    It is the design effect, raised for being estimated from few clusters. One cluster has nothing
    to differ from, so its interval speaks of it alone.
    """
    sizes, n = Counter(clusters), len(shares)
    if len(sizes) in (1, n):
        return 1.0
    mean, excess = sum(shares) / n, defaultdict[Hashable, float](float)
    for share, cluster in zip(shares, clusters, strict=True):
        excess[cluster] += share - mean
    typical_size = sum(size * size for size in sizes.values()) / n
    assumed = 1 + (typical_size - 1) * ASSUMED_CORRELATION
    variance = sum(excess[each] ** 2 / (1 - size / n) for each, size in sizes.items()) / n
    seen = variance / (mean * (1 - mean)) if 0 < mean < 1 else assumed
    freedom = n / typical_size - 1
    effect = (freedom * seen + ASSUMED_CLUSTERS * assumed) / (freedom + ASSUMED_CLUSTERS)
    return max(1.0, effect * (student(freedom + ASSUMED_CLUSTERS) / Z) ** 2)


def student(freedom: float) -> float:
    """The 97.5th percentile of Student's t, for 1 degree of freedom or for 2 and more.

    It is exact for 1 and 2. Above, a series is within 4%, and from 3 on within 1%.
    """
    if freedom in _EXACT_STUDENT:
        return _EXACT_STUDENT[freedom]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))

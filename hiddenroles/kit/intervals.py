"""95% confidence intervals, in plain Python."""

from collections.abc import Iterable
from math import exp, lgamma, log, nan, sqrt
from statistics import NormalDist

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)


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

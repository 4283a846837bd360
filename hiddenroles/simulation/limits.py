"""The limits on the size of one call. A larger one would run out of memory before it ended."""

from numbers import Integral

from hiddenroles.engine.refusal import Refusal

MOST_MATCHES = 1_000_000
MOST_IN_ALL = 10_000_000
"""Over all the trials of a sweep, a comparison or a tournament."""
MOST_POINTS = 10_000
MOST_JOBS = 256


def check_size(matches: int, jobs: int, trials: int = 1) -> None:
    if not isinstance(matches, Integral) or not 1 <= matches <= MOST_MATCHES:
        raise Refusal(
            "bad_request",
            "The number of matches must be a whole number from 1 to {most}.",
            most=f"{MOST_MATCHES:,}",
        )
    if (total := int(matches) * trials) > MOST_IN_ALL:
        raise Refusal(
            "bad_request",
            "That would be {total} matches in all, and one call plays at most {most}.",
            total=f"{total:,}",
            most=f"{MOST_IN_ALL:,}",
        )
    if not isinstance(jobs, Integral) or not (1 <= jobs <= MOST_JOBS or jobs == -1):
        raise Refusal(
            "bad_request",
            "The number of jobs must be 1 to {most}, or -1 for every core.",
            most=MOST_JOBS,
        )


def check_points(points: int) -> None:
    if points > MOST_POINTS:
        raise Refusal(
            "bad_request",
            "A sweep takes at most {most} values, or pairs of values. Make the step larger.",
            most=f"{MOST_POINTS:,}",
        )

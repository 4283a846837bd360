"""Places marks from left to right, so that none covers the number of another."""

from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 31, 19
"""The least room inside a chart's axes, in em. `fit.js` makes the em follow the chart's box."""


class Footprint(NamedTuple):
    """The room that a mark takes, in em. A dot with no number takes none."""

    y: float
    width: float = 0
    height: float = 0


def spread(marks: Sequence[Footprint], scale: float = 1) -> list[float] | None:
    """Each mark's place, from 1 to their number, or None if they cannot fit at this scale.

    The steps are even, except where a mark has to clear an earlier one at about its height.
    """
    steps = max(1, len(marks) - 1)
    for tenths in range(10, 1, -1):
        places = _placed(marks, scale, tenths / 10 * WIDTH / steps)
        if (width := max(places, default=0)) < WIDTH + 0.01:
            return [round(1 + steps * place / (width or 1), 3) for place in places]
    return None


def _placed(marks: Sequence[Footprint], scale: float, step: float) -> list[float]:
    places: list[float] = []
    numbered: list[tuple[float, Footprint]] = []
    for mark in marks:
        place = places[-1] + step if places else 0
        if mark.width:
            for at, other in numbered:
                if abs(mark.y - other.y) < scale * (mark.height + other.height) / 2:
                    place = max(place, at + scale * (mark.width + other.width) / 2)
            numbered.append((place, mark))
        places.append(place)
    return places

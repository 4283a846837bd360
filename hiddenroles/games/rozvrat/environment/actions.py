"""Choices as numbers. Rivals count from the seat's own place, so one policy fits every seat."""

from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from hiddenroles.games.rozvrat.rules import options
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Choice
from hiddenroles.games.rozvrat.rules.rules import SAVE

AIMED = (
    Choice("snoop"),
    Choice("snoop", risky=True),
    Choice("steal"),
    Choice("see", see_mode="mine"),
    Choice("see", see_mode="theirs"),
    *(Choice("sabotage", risky=risky, blocks=a) for risky in (False, True) for a in ACTIONS),
    Choice("rozvrat"),
)
"""What can be done to one rival, in the order of the numbers."""


def rivals(seat: int, players: int) -> list[int]:
    return [(seat + offset) % players for offset in range(1, players)]


@cache
def numbered(seat: int, players: int) -> tuple[Choice, ...]:
    """A seat's choices by their numbers: Save, and then all that is aimed at each rival in turn."""
    aimed = (replace(choice, target=rival) for rival in rivals(seat, players) for choice in AIMED)
    return (SAVE, *aimed)


@lru_cache(maxsize=4096)
def mask(seat: int, players: int, alive: tuple[int, ...]) -> NDArray[np.int8]:
    """1 for each number that the rules offer. It is shared, so hand out copies."""
    offered = set(options.choices(seat, alive) if seat in alive else ())
    return np.array([choice in offered for choice in numbered(seat, players)], np.int8)

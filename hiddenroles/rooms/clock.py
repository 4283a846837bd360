"""Where the rooms get time and chance. All else takes them as an argument."""

import time
from collections.abc import Callable
from random import Random, SystemRandom
from typing import NamedTuple

from hiddenroles.rooms.deck import PlayedWords


class Now(NamedTuple):
    """One moment, and its source of chance."""

    monotonic: float
    """For hourglasses and deadlines, which a jump of the laptop's clock must not move."""
    wall: float
    """For the record: seconds since 1970 in UTC."""
    rng: Random
    played_words: Callable[[], PlayedWords] = PlayedWords
    """Looks up what has been played so far. Only a draw from the deck asks."""

    def new_id(self) -> str:
        return self.rng.randbytes(8).hex()


Clock = Callable[[], Now]
_CHANCE = SystemRandom()


def system_clock() -> Now:
    return Now(time.monotonic(), time.time(), _CHANCE)

"""Time in a room: the clocks, and the hourglass.

This is the rooms' one source of time and chance. All other code takes them as an argument.
"""

import sys
import time
from collections.abc import Callable, Sequence
from random import Random, SystemRandom
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.kit.game import Preset
from hiddenroles.kit.record import BREAK_SECONDS
from hiddenroles.rooms.deck import PlayedWords

LONGEST_GAP_SECONDS = 4
Pauser = Literal["host", "restart"]


class Now(NamedTuple):
    """One moment, and its source of chance."""

    monotonic: float
    """Seconds for hourglasses and deadlines, which a jump of the laptop's clock must not move."""
    wall: float
    """Seconds since 1970 in UTC, for dating what is stored."""
    rng: Random
    played_words: Callable[[], PlayedWords] = PlayedWords
    """Looks up what has been played so far. Only a draw from the deck asks."""
    variants: Sequence[Preset] = ()
    """The saved variants of the room's game."""
    slept: float = 0.0
    """The seconds that `monotonic` has left out, since the server stood still in them."""

    def new_id(self) -> str:
        return self.rng.randbytes(8).hex()


Clock = Callable[[], Now]
_CHANCE = SystemRandom()


def system_clock() -> Now:
    """The present. Its monotonic time runs on in sleep, as Python's own does only on Windows."""
    if sys.platform == "win32":
        return Now(time.monotonic(), time.time(), _CHANCE)
    with_sleep = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
    return Now(time.clock_gettime(with_sleep), time.time(), _CHANCE)


class MatchClock(NamedTuple):
    """Dates a match's events by the time since its start, so that setting the clock moves none."""

    wall: float
    """The match's time, in seconds since 1970, at the moment `since`."""
    since: Now

    def at(self, now: Now) -> float:
        return self.wall + (now.monotonic - self.since.monotonic) + (now.slept - self.since.slept)


def start_after(last_event: float, wall: float) -> float:
    """When a room's next match starts: after its last one, even if the clock was set back.

    A date that was wrong by more than an evening is not carried on.
    """
    return last_event if 0 < last_event - wall < BREAK_SECONDS else wall


class WakingClock:
    """A clock that leaves out the time in which the server stood still, as under a closed lid.

    The ticker reads it ten times a second, so a long gap between two readings is such a time.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock, self._last = clock, clock()
        self._left_out, self._has_slept, self._jumped = 0.0, False, 0.0

    def __call__(self) -> Now:
        now = self._clock()
        if (gap := now.monotonic - self._last.monotonic) > LONGEST_GAP_SECONDS:
            self._left_out += gap
            self._has_slept = True
        if (jump := now.wall - self._last.wall - gap) > LONGEST_GAP_SECONDS:
            self._jumped += jump
        self._last = now
        return now._replace(monotonic=now.monotonic - self._left_out, slept=self._left_out)

    def has_just_woken(self) -> bool:
        """Whether the server has stood still since the last call."""
        self()
        has_slept, self._has_slept = self._has_slept, False
        return has_slept

    def take_jump(self) -> float:
        """The seconds by which the laptop's date has been set forward since the last call."""
        jumped, self._jumped = self._jumped, 0.0
        return jumped


class TimeLeft(NamedTuple):
    """What a page draws of an hourglass. The countdown to a deal has no `seconds`."""

    left: float
    seconds: float
    paused: bool


class Hourglass(Struct, frozen=True):
    """A step's timer. `now` is monotonic, so a jump of the wall clock changes nothing."""

    step: str
    """The step of the match that it times."""
    seconds: int
    spent: float = 0.0
    since: float = 0.0
    paused_by: Pauser | None = None

    def elapsed(self, now: float) -> float:
        running = 0.0 if self.paused_by else now - self.since
        return min(self.seconds, self.spent + running)

    def left(self, now: float) -> float:
        return self.seconds - self.elapsed(now)

    def paused(self, now: float, by: Pauser) -> "Hourglass":
        return replace(self, spent=self.elapsed(now), paused_by=by)

    def resumed(self, now: float) -> "Hourglass":
        return replace(self, spent=self.elapsed(now), since=now, paused_by=None)

    def as_stored(self, now: float) -> "Hourglass":
        """The hourglass as a restart should find it: paused."""
        return self.paused(now, self.paused_by or "restart")

"""The hourglass, as a value. `now` is monotonic, so a jump of the wall clock changes nothing."""

from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

Pauser = Literal["host", "restart"]


class TimeLeft(NamedTuple):
    """What a page draws of an hourglass. The countdown to a deal has no `seconds`."""

    left: float
    seconds: float
    paused: bool


class Hourglass(Struct, frozen=True):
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

"""What the big screens present between matches. A restart forgets it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

SLIDES_SECONDS = 90
"""For all of them."""
LESSON_SECONDS = 10
"""For each scene."""


class Showing(Struct, frozen=True):
    """A presentation of equally long scenes, and how far it is."""

    kind: Literal["", "slides", "offer", "lesson", "finale", "debrief", "standings"] = ""
    """An offer is the lobby after the slides, while the host decides on a practice round.

    A lesson explains a practice round, and a finale tells how a match ended.
    """
    count: int = 1
    seconds: float = 0
    position: int = 0
    tab: str = ""
    """The debrief's tab, or the game that the standings are of."""
    since: float | None = None
    """When this scene began. It is None while the host turns the scenes by hand."""
    leads_to_practice: bool = False
    """Whether an offer follows its last scene."""

    @property
    def teaches(self) -> bool:
        """Whether the host can step through it. No match starts meanwhile."""
        return self.kind in ("slides", "lesson")

    @property
    def needs_the_match(self) -> bool:
        return self.kind in ("lesson", "finale", "debrief")

    @property
    def fills_the_screen(self) -> bool:
        return self.kind in ("slides", "standings")

    def is_due(self, now: float) -> bool:
        return bool(self.seconds) and self.since is not None and now >= self.since + self.seconds

    def turned(self, by: int, since: float | None) -> "Showing":
        position = max(0, self.position + by)
        if position < self.count:
            return replace(self, position=position, since=since)
        return OFFER if self.leads_to_practice else NOTHING


NOTHING = Showing()
OFFER = Showing("offer")

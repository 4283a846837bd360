"""What the big screens present between matches. A restart forgets it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

ALL_SLIDES_SECONDS = 90
LESSON_SCENE_SECONDS = 10


class Showing(Struct, frozen=True):
    """A presentation of equally long scenes, and how far it is."""

    kind: Literal["", "slides", "offer", "lesson", "finale", "debrief", "standings"] = ""
    """What is shown. An offer is the lobby while the host decides on a practice round.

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
        """Whether it is slides or a lesson, which the host steps through before any deal."""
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

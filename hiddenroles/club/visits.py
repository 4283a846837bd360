"""A visit: one `player_id`, which is somebody's seat in one room for one evening."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Span = tuple[float, float]


@dataclass(slots=True, eq=False)
class Visit:
    player_id: str
    session_id: str
    room: str
    first_at: float
    """When its first match began."""
    nicknames: list[str] = field(default_factory=list)
    """In the order of their use, so the last is the latest."""
    match_ids: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    """When each of those matches was being played."""

    @property
    def last_at(self) -> float:
        """When its last match began."""
        return self.spans[-1][0] if self.spans else self.first_at

    def goes_by(self, nickname: str) -> None:
        if self.nicknames[-1:] != [nickname]:
            self.nicknames.append(nickname)


def played_at_once(some: Iterable[Visit], others: Iterable[Visit]) -> bool:
    """Whether a match of the one group was being played during a match of the other."""
    spans = sorted(
        (start, end, side)
        for side, visits in enumerate((some, others))
        for visit in visits
        for start, end in visit.spans
    )
    busy_until = [0.0, 0.0]
    for start, end, side in spans:
        if start < busy_until[1 - side]:
            return True
        busy_until[side] = max(busy_until[side], end)
    return False

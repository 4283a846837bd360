"""The Explorer's filters as one value."""

from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

NO_GROUP = "none"
"""In place of a `group_id`, for the evenings that have none."""
FIELDS = {
    "group": ("group",),
    "game": ("game",),
    "since": ("since",),
    "until": ("until",),
    "room": ("session_id", "room"),
    "player": ("person", "player"),
    "simulated": ("simulated",),
}
"""The fields that each filter sets. Where it has two, its options are `FIELD=VALUE`."""
# As fine as a stored time. Where clocks go back at midnight, it is the later of the two.
_LAST_MOMENT = time(23, 59, 59, 999_000, fold=1)


class Query(Struct, frozen=True):
    """The conditions of `Archive.filter`, but with the days of `zone`, which is the viewer's."""

    game: str | None = None
    since: date | None = None
    until: date | None = None
    room: str | None = None
    session_id: str | None = None
    player: str | None = None
    person: str | None = None
    """A `person_id`, or a name."""
    group: str | None = None
    """A `group_id`, a name, or `NO_GROUP`."""
    simulated: Literal["without", "with", "only"] = "without"
    zone: str = "UTC"

    @property
    def days_are_reversed(self) -> bool:
        return bool(self.since and self.until and self.since > self.until)

    def filters(self) -> dict[str, object]:
        """The filters that are set."""
        simulated = {"without": False, "with": None, "only": True}[self.simulated]
        every = msgspec.structs.asdict(self) | {"simulated": simulated, "zone": None}
        return {name: value for name, value in every.items() if value is not None}

    def conditions(self, names: Mapping[str, str]) -> dict[str, object]:
        """The arguments of `Archive.filter` for the same matches, with `names` in place of ids."""
        written: dict[str, object] = dict(names)
        if self.since:
            written["since"] = str(datetime.combine(self.since, time.min, ZoneInfo(self.zone)))
        if self.until:
            end = datetime.combine(self.until, _LAST_MOMENT, ZoneInfo(self.zone))
            written["until"] = end.isoformat(" ", "milliseconds")
        if self.group == NO_GROUP:
            written["group"] = [None]
        return {name: written.get(name, value) for name, value in self.filters().items()}

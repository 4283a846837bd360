"""The rooms of an archive, under labels that tell them apart. A code recurs on other evenings."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from hiddenroles.i18n import Translator
from hiddenroles.store.sources import Source
from hiddenroles.web.explorer import formats


class RoomOption(NamedTuple):
    label: str
    choice: str
    """The filter that finds its matches, as `FIELD=VALUE`."""


def rooms_of(sources: Iterable[Source], zone: str, _: Translator) -> dict[str, RoomOption]:
    """Each room's option by `session_id`. A simulation's many evenings count as one room."""
    firsts: dict[str, Source] = {}
    codes_of_people = set()
    for source in sources:
        firsts.setdefault(source.header.session_id, source)
        if source.header.has_person:
            codes_of_people.add(source.header.room)
    own = {key: each for key, each in firsts.items() if each.header.room in codes_of_people}
    labels = {
        key: " · ".join(filter(None, (each.title, each.header.room))) for key, each in own.items()
    }
    for key in _shared(labels):
        labels[key] += " · " + formats.day_at(own[key].header.started_at, zone, _)
    for key in _shared(labels):
        labels[key] += f" {formats.local(own[key].header.started_at, zone):%H:%M}"
    for number, key in enumerate(_shared(labels), 1):
        labels[key] += f" ({number})"
    return {
        key: RoomOption(labels[key], f"session_id={key}")
        if key in own
        else RoomOption(first.header.room, f"room={first.header.room}")
        for key, first in firsts.items()
    }


def _shared(labels: dict[str, str]) -> list[str]:
    uses = Counter(labels.values())
    return [key for key, label in labels.items() if uses[label] > 1]

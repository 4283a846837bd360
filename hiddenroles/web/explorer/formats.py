"""Numbers, times and rooms as the viewer reads them: in their language and their time zone."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from hiddenroles.i18n import Translator
from hiddenroles.store.sources import Source

_LOCALES = {"cs": "cs", "en": "en_GB"}


def percent(share: float, _: Translator) -> str:
    return format_percent(share, locale=_LOCALES[_.language])


def number(value: float, _: Translator) -> str:
    return format_decimal(value, "#,##0.#", locale=_LOCALES[_.language])


def day(when: date, _: Translator) -> str:
    return format_date(when, locale=_LOCALES[_.language])


def day_at(seconds: float, zone: str, _: Translator) -> str:
    return day(local(seconds, zone).date(), _)


def local(seconds: float, zone: str) -> datetime:
    """A stored time on the viewer's clock. It is rounded as `Archive.filter` rounds it."""
    return datetime.fromtimestamp(round(seconds * 1000) / 1000, ZoneInfo(zone))


def rooms(
    sources: Iterable[Source], zone: str, _: Translator
) -> tuple[dict[str, str], dict[str, str]]:
    """Each room's label, and the filter that finds its matches as `FIELD=VALUE`, by `session_id`.

    A code recurs on other evenings, so labels add the day. A simulation's evenings are one room.
    """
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
        labels[key] += " · " + day_at(own[key].header.started_at, zone, _)
    for key in _shared(labels):
        labels[key] += f" {local(own[key].header.started_at, zone):%H:%M}"
    for number, key in enumerate(_shared(labels), 1):
        labels[key] += f" ({number})"
    codes = {key: first.header.room for key, first in firsts.items()}
    choices = {key: f"session_id={key}" if key in own else f"room={codes[key]}" for key in codes}
    return codes | labels, choices


def _shared(labels: dict[str, str]) -> list[str]:
    uses = Counter(labels.values())
    return [key for key, label in labels.items() if uses[label] > 1]

"""Numbers and times as the viewer reads them: in their language and their time zone."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from hiddenroles.i18n import Translator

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

"""Numbers and days as text in the reader's language."""

from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from hiddenroles.i18n import Translator
from hiddenroles.web.explorer import days

_LOCALES = {"cs": "cs", "en": "en_GB"}


def percent(share: float, _: Translator) -> str:
    return format_percent(share, locale=_LOCALES[_.language])


def number(value: float, _: Translator) -> str:
    return format_decimal(value, "#,##0.#", locale=_LOCALES[_.language])


def day(when: date, _: Translator) -> str:
    return format_date(when, locale=_LOCALES[_.language])


def day_at(seconds: float, zone: str, _: Translator) -> str:
    """The day of a stored time, by the viewer's clock."""
    return day(days.local(seconds, zone).date(), _)

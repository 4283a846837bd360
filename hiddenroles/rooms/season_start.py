"""From which day a room counts the season: a day in ISO form, or one of a few moving starts."""

from datetime import date, timedelta

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_, Translator

STARTS = {
    "": N_("All time"),
    "year": N_("This year"),
    "school_year": N_("This school year"),
    "30_days": N_("The last 30 days"),
}
EARLIEST = date(2000, 1, 1)
SEPTEMBER = 9


def first_day(start: str, today: date) -> date | None:
    """The season's first day, or None if every match counts."""
    match start:
        case "":
            return None
        case "year":
            return date(today.year, 1, 1)
        case "school_year":
            return date(today.year - (today.month < SEPTEMBER), SEPTEMBER, 1)
        case "30_days":
            return today - timedelta(days=29)
    return date.fromisoformat(start)


def checked_start(start: str, today: date) -> str:
    if start in STARTS:
        return start
    try:
        day = date.fromisoformat(start)
    except ValueError:
        day = None
    if not day or not EARLIEST <= day <= today:
        raise Refusal(
            "bad_request",
            "The season's first day must be a date from {first} to {last}.",
            first=EARLIEST,
            last=today,
        )
    return day.isoformat()


def season_in_words(start: str, today: date, _: Translator) -> str:
    day = first_day(start, today)
    return _("Since {day}", day=_.day(day)) if day else _(STARTS[""])

"""Days in the viewer's time zone, and the moments that bound them."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

UTC = "UTC"
# As fine as a stored time. Where clocks go back at midnight, it is the later of the two.
_LAST_MOMENT = time(23, 59, 59, 999_000, fold=1)


def known_zone(name: object) -> str:
    """The IANA zone that a browser has named, or UTC if there is no such zone."""
    try:
        return ZoneInfo(name).key if isinstance(name, str) else UTC
    except (KeyError, ValueError, OSError):
        return UTC


def start_of(day: date, zone: str) -> str:
    """The day's first moment, as `Archive.filter` takes it for `since`."""
    return datetime.combine(day, time.min, ZoneInfo(zone)).isoformat(" ")


def end_of(day: date, zone: str) -> str:
    """The day's last moment, as `Archive.filter` takes it for `until`."""
    return datetime.combine(day, _LAST_MOMENT, ZoneInfo(zone)).isoformat(" ", "milliseconds")


def local(seconds: float, zone: str) -> datetime:
    """A stored time on the viewer's clock. It is rounded as `Archive.filter` rounds it."""
    return datetime.fromtimestamp(round(seconds * 1000) / 1000, ZoneInfo(zone))

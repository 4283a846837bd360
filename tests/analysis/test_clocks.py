"""Days are those of this computer, and a clock that is set changes no length."""

import time
from datetime import UTC, date, datetime

import pandas as pd
import pytest

from hiddenroles import Refusal, load
from hiddenroles.web.explorer.index import Query
from tests.support.archives import Script
from tests.support.club import Club
from tests.support.rooms import DAY

HOUR = 3600


@pytest.fixture
def live_in(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("This system cannot change a process's time zone.")
    with monkeypatch.context() as patch:
        yield lambda zone: (patch.setenv("TZ", zone), time.tzset())
    time.tzset()


def started_at(folder, *moments):
    """An archive whose rooms are named by their number."""
    for number, moment in enumerate(moments):
        start = datetime.fromisoformat(moment).timestamp()
        Script("rozvrat", room=str(number), started_at=start).abort().save(folder)
    return load(folder)


def found(archive, **conditions):
    return list(map(int, archive.filter(**conditions).matches.room))


def test_a_day_or_a_time_with_no_zone_is_this_computers(tmp_path, live_in):
    live_in("Europe/Prague")
    archive = started_at(tmp_path, "2026-08-31 23:30+02:00", "2026-09-01 00:30+02:00")
    midnights = datetime(2026, 9, 1), pd.Timestamp("2026-09-01"), "2026-09-01 00:00"
    for since in "2026-09-01", date(2026, 9, 1), *midnights:
        assert found(archive, since=since) == [1]
    for until in "2026-08-31", date(2026, 8, 31), *midnights:
        assert found(archive, until=until) == [0]
    for since in "2026-09-01 00:00Z", datetime(2026, 9, 1, tzinfo=UTC):
        assert found(archive, since=since) == []
    assert found(archive, since=date.min, until=date.max) == [0, 1]
    assert "2026-09-01" in archive._repr_html_()
    assert found(archive, **Query(until=date(2026, 8, 31), zone="UTC").conditions({})) == [0, 1]
    with pytest.raises(Refusal, match="“2026” is not a date"):
        archive.filter(since=2026)


@pytest.mark.parametrize(
    ("zone", "day", "before", "after"),
    [
        ("Europe/Prague", "2026-03-29", "+01:00", "+02:00"),
        ("Europe/Prague", "2026-10-25", "+02:00", "+01:00"),
        ("America/Santiago", "2022-04-02", "-03:00", "-04:00"),  # 23:30 came twice.
    ],
)
def test_a_day_is_whole_when_summer_time_begins_or_ends(
    tmp_path, live_in, zone, day, before, after
):
    live_in(zone)
    first, last = pd.Timestamp(f"{day} 00:30{before}"), pd.Timestamp(f"{day} 23:30{after}")
    hour = pd.Timedelta(hours=1)
    archive = started_at(tmp_path, *map(str, (first - hour, first, last, last + hour)))
    assert found(archive, since=day, until=day) == [1, 2]


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.rooms.close()


def lengths(matches):
    return list((matches.ended_at - matches.started_at).dt.total_seconds())


@pytest.mark.parametrize("jump", [-HOUR, -2, 2, HOUR])
def test_setting_the_clock_in_mid_match_changes_no_length_and_no_order(club, jump):
    table = club.table("Anna", "Bob", "Cyril")
    for winner, step in ("Anna", 0), ("Bob", jump), ("Cyril", 0):
        table.start()
        club.wait(5)
        club.date_is_off_by += step
        club.wait(5)
        table.finish(winner)
    archive = club.archive
    assert lengths(archive.matches) == [11] * 3
    assert set(archive.actions.think_seconds) == {11}
    assert list(archive.seats.query("won").player) == ["Anna", "Bob", "Cyril"]
    assert archive.events["at"].is_monotonic_increasing


def test_a_date_that_was_far_off_is_not_carried_into_the_next_match(club):
    club.date_is_off_by = 20 * DAY
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna")
    club.date_is_off_by = 0
    table.won_by("Bob")
    assert club.archive.matches.started_at[0].timestamp() == pytest.approx(club.clock().wall, abs=9)


@pytest.mark.parametrize(("jump", "length"), [(0, 60), (-HOUR, 0)])
def test_a_restart_counts_as_time_unless_the_clock_was_set_back_meanwhile(club, jump, length):
    club.open("rozvrat")
    club.start()
    club.date_is_off_by = jump
    club.restart(after=60)
    club.command("end_match")
    assert lengths(club.archive.matches) == [length]
    record = club.archive.match(club.host.lobby.match_id)
    assert record.entries[-1].at - record.header.started_at == length

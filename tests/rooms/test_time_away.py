"""The laptop sleeps for minutes, or a room lies idle for weeks."""

import sqlite3
from contextlib import closing

from hiddenroles import load
from hiddenroles.store.folder import DATABASE
from tests.support.rooms import DAY


def codes(evening):
    return [board.lobby.code for board in evening.rooms.boards()]


def test_after_a_sleep_the_hourglass_is_paused_where_it_was_until_a_move(evening):
    evening.open("rozvrat", round_seconds=30)
    evening.start()
    evening.wait(10)
    evening.now += 600
    assert evening.host.time_left.left == 20  # A page may ask before the ticker has run.
    evening.wait(60)
    assert (evening.host.public.round, *evening.host.time_left) == (1, 19.75, 30, True)
    evening.play(evening.seats[0], "save")
    evening.wait(20)
    assert evening.host.public.round == 2


def test_a_short_stall_counts_as_time_and_a_hosts_pause_stays_the_hosts(evening):
    evening.open("rozvrat", round_seconds=30)
    evening.start()
    evening.now += 2
    evening.wait(1)
    assert evening.host.time_left == (27, 30, False)
    evening.command("pause", paused=True)
    evening.now += 600
    evening.wait(1)
    evening.play(evening.seats[0], "save")
    assert evening.host.time_left == (27, 30, True)


def test_a_room_closes_after_30_idle_days_and_its_matches_stay(evening):
    evening.open("rozvrat")
    evening.start()
    evening.command("end_match")
    evening.start()
    idle = evening.host.lobby.code
    evening.open("rozvrat")
    evening.start()
    used = evening.host.lobby.code

    evening.restart(after=29 * DAY)
    evening.play(evening.seats[0], "save")
    evening.wait(3)
    assert codes(evening) == [idle, used]
    evening.restart(after=2 * DAY)
    assert codes(evening) == [used]
    assert list(load(evening.folder).matches.room) == [idle, idle]

    evening.now += 29 * DAY  # With no restart.
    evening.wait(3)
    assert codes(evening) == []


def test_a_room_with_a_page_open_is_not_idle(evening):
    evening.open("rozvrat")
    evening.seats[0].connect(lambda: None)
    evening.now += 400 * DAY
    evening.wait(3)
    evening.restart()
    assert len(codes(evening)) == 1


def test_a_damaged_room_is_reported_until_it_would_have_closed(evening):
    evening.open("rozvrat")
    evening.open("rozvrat")
    with closing(sqlite3.connect(evening.folder / DATABASE)) as db, db:
        db.execute("UPDATE rooms SET secrets = '{' WHERE rowid = 1")
    evening.restart(after=29 * DAY)
    assert len(evening.rooms.notices) == 1
    evening.get_ready()
    evening.restart(after=2 * DAY)
    assert evening.rooms.notices == []


def test_setting_the_date_forward_or_back_closes_no_room(evening):
    evening.open("rozvrat")
    for days in 40, -400, 0:
        evening.date_is_off_by = days * DAY
        evening.wait(3)
        evening.restart()
        assert len(codes(evening)) == 1


def test_an_impossible_time_of_activity_counts_as_none(evening):
    evening.open("rozvrat")
    with closing(sqlite3.connect(evening.folder / DATABASE)) as db, db:
        db.execute("UPDATE rooms SET active_at = 0")
    evening.restart()
    assert len(codes(evening)) == 1

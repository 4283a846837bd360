"""The automatic backups, and the one that the host downloads."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from http.client import HTTPConnection
from pathlib import Path
from threading import Barrier

import pytest

from hiddenroles import Refusal, load
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.backups import back_up_day
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.writer import Database
from tests.support.rigged import RiggedServer
from tests.support.rooms import DAY, Evening
from tools.evening import NAMES
from tools.panel_client import big_screen, host_cookie
from tools.server import until


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], [*db.iterdump()]


def play_a_match(evening):
    evening.start()
    evening.command("end_match")


@pytest.fixture
def first_format(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    return tmp_path


def test_a_migration_first_backs_the_old_format_up(first_format):
    before = dump(first_format / DATABASE)
    Evening(first_format).rooms.close()
    assert dump(first_format / BACKUPS / "format-1.sqlite3") == before
    assert (before[0], dump(first_format / DATABASE)[0]) == (1, 4)


def test_with_no_backup_there_is_no_migration(first_format):
    before = dump(first_format / DATABASE)
    (first_format / BACKUPS).write_text("A file is in the way.")
    with pytest.raises(Refusal, match="Cannot make the backup"):
        Evening(first_format)
    assert dump(first_format / DATABASE) == before


def test_each_day_of_play_has_a_backup_with_all_of_it_and_the_last_seven_stay(tmp_path):
    evening = Evening(tmp_path)
    evening.open("rozvrat")
    for _day in range(9):
        play_a_match(evening)
        play_a_match(evening)
        evening.restart(after=DAY)
        evening.wait(3)  # Nobody plays on this day.
        evening.restart(after=DAY)
    backups = sorted((tmp_path / BACKUPS).iterdir())
    assert [len(load(path)) for path in backups] == [6, 8, 10, 12, 14, 16, 18]


@pytest.fixture
def copied_week(tmp_path):
    """Seven days' backups, of which the oldest was copied last."""
    Evening(tmp_path).rooms.close()
    for day in range(1, 8):
        back_up_day(tmp_path, date(2027, 3, day))
    for age, path in enumerate(sorted((tmp_path / BACKUPS).iterdir())):
        os.utime(path, (2e9 - age, 2e9 - age))
    return tmp_path


@pytest.mark.parametrize("today", [date(2027, 3, 8), date(2001, 1, 1)])
def test_in_a_copied_folder_the_oldest_backup_goes_first(copied_week, today):
    back_up_day(copied_week, today)
    kept = {path.stem for path in (copied_week / BACKUPS).iterdir()}
    assert kept == {f"day-{today}", *(f"day-2027-03-0{day}" for day in range(2, 8))}


def test_in_a_copied_folder_a_loss_keeps_the_latest_backup(copied_week):
    (copied_week / DATABASE).unlink()
    Evening(copied_week).rooms.close()
    days = {path.stem for path in (copied_week / BACKUPS).glob("day-*")}
    assert days == {f"day-2027-03-0{day}" for day in range(1, 7)}


def open_with_others(folder, barrier):
    barrier.wait()
    Database(folder).close()


@pytest.mark.parametrize("is_new", [False, True])
def test_commands_that_open_an_old_or_a_new_folder_at_once_all_succeed(first_format, is_new):
    before = dump(first_format / DATABASE)
    for attempt in range(5):
        folder = first_format / str(attempt)
        if not is_new:
            folder.mkdir()
            shutil.copy(first_format / DATABASE, folder)
        barrier = Barrier(4)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(open_with_others, [folder] * 4, [barrier] * 4))
        assert dump(folder / DATABASE)[0] == 4
        assert is_new or dump(folder / BACKUPS / "format-1.sqlite3") == before


def test_a_server_that_is_killed_has_made_a_backup_and_left_its_main_file_whole(tmp_path):
    with RiggedServer(tmp_path / "data") as server:
        server.open_room("rozvrat", NAMES).start().send("end_match")
        until(lambda: [*(server.folder / BACKUPS).glob("day-*")])

        def matches_in_a_copy():
            try:
                return len(load(shutil.copy(server.folder / DATABASE, tmp_path / "copy")))
            except Refusal:  # It was copied in the middle of a write.
                return 0

        assert until(matches_in_a_copy) == 1


def test_the_host_downloads_a_backup_that_holds_no_secret_of_a_running_match(tmp_path):
    with RiggedServer(tmp_path / "data") as server:
        between = server.open_room("rozvrat", NAMES).start()
        between.send("end_match")
        running = server.open_room("insider", NAMES)
        server.request("POST", f"/words/{running.code}", b"xylophonist", host_cookie(server))
        assert running.start().with_role("leader").view["word"] == "xylophonist"
        with big_screen(server, "/host", host_cookie(server)) as overview:
            assert "/backup" in overview.document
        for cookie in {}, host_cookie(server, between):
            assert server.request("GET", "/backup", headers=cookie).status == 401
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("GET", "/backup", headers=host_cookie(server))
            backup = connection.getresponse().read()

    assert b"xylophonist" not in backup
    assert b"role_dealt" not in backup
    (tmp_path / DATABASE).write_bytes(backup)
    with closing(RoomRegistry(tmp_path, "en")) as restored:
        assert [board.lobby.code for board in restored.boards()] == [between.code]
        assert restored.seat(between.players[0].token).phase == "finished"
        assert (restored.notices, len(load(tmp_path))) == ([], 1)

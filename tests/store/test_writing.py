"""What is stored when a write fails halfway, or the server dies between two checkpoints."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from hiddenroles import Refusal
from hiddenroles.rooms import state
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import BACKUPS, DATABASE


@pytest.fixture
def rooms(tmp_path, monkeypatch):
    monkeypatch.setattr(state, "COUNTDOWN_SECONDS", 0)
    with closing(RoomRegistry(tmp_path / "data", "en")) as rooms:
        yield rooms


@pytest.fixture
def db(rooms):
    with closing(sqlite3.connect(rooms.folder / DATABASE, isolation_level=None)) as db:
        yield db


@pytest.fixture
def host(rooms):
    return rooms.open_room("rozvrat", {"round_seconds": 600})


@pytest.fixture
def seats(rooms, host):
    seats = [rooms.seat(host.join(name)) for name in "ABC"]
    deal(rooms, seats)
    return seats


def deal(rooms, seats):
    for seat in seats:
        submit(seat, "ready")
    rooms.tick()


def submit(handle, kind, **fields):
    handle.submit({"type": kind, "stamp": handle.stamp, **fields})


@pytest.mark.parametrize(
    ("command", "last_write"),
    [
        (lambda rooms, host, seat: rooms.close_room(host.lobby.code), "DELETE ON rooms"),
        (lambda rooms, host, seat: submit(host, "end_match"), "UPDATE ON matches"),
        (lambda rooms, host, seat: submit(host, "pause", paused=True), "INSERT ON events"),
        (lambda rooms, host, seat: submit(seat, "leave"), "INSERT ON events"),
    ],
    ids=["close_room", "end_match", "pause", "leave"],
)
def test_a_command_whose_last_write_fails_changes_nothing(
    rooms, db, host, seats, command, last_write
):
    def everything():
        return [*db.iterdump()], host.lobby, host.running, host.time_left.paused, seats[0].valid

    db.execute(f"CREATE TRIGGER fault BEFORE {last_write} BEGIN SELECT RAISE(ABORT, 'no'); END")
    before = everything()
    with pytest.raises(Refusal, match=r"^Nothing was saved: no\.$"):  # And no full disk.
        command(rooms, host, seats[0])
    assert host.running
    assert everything() == before
    db.execute("DROP TRIGGER fault")
    command(rooms, host, seats[0])


@pytest.mark.parametrize("same_match", [True, False])
def test_a_hosts_pause_outlives_a_crash_but_not_its_match(tmp_path, rooms, host, seats, same_match):
    token = host.join("D")
    submit(host, "end_match")
    seats.append(rooms.seat(token))
    deal(rooms, seats)
    submit(host, "pause", paused=True)
    if not same_match:
        submit(host, "end_match")
        deal(rooms, seats)

    no_backups = shutil.ignore_patterns(BACKUPS)  # A thread may be writing one.
    crashed = shutil.copytree(rooms.folder, tmp_path / "crashed", ignore=no_backups)
    with closing(RoomRegistry(crashed, "en")) as restarted:
        seat = restarted.seat(token)
        submit(seat, "save")
        assert seat.time_left.paused == same_match

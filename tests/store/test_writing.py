"""What is stored when a write fails halfway, or the server dies between two checkpoints."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from hiddenroles import Refusal
from hiddenroles.rooms import room
from hiddenroles.rooms.house import House
from hiddenroles.store.folder import DATABASE


@pytest.fixture
def house(tmp_path, monkeypatch):
    monkeypatch.setattr(room, "COUNTDOWN_SECONDS", 0)
    with closing(House(tmp_path / "data", "en")) as house:
        yield house


@pytest.fixture
def db(house):
    with closing(sqlite3.connect(house.folder / DATABASE, isolation_level=None)) as db:
        yield db


@pytest.fixture
def host(house):
    return house.open_room("rozvrat", {"round_seconds": 600})


@pytest.fixture
def seats(house, host):
    seats = [house.seat(host.join(name)) for name in "ABC"]
    deal(house, seats)
    return seats


def deal(house, seats):
    for seat in seats:
        submit(seat, "ready")
    house.tick()


def submit(handle, kind, **fields):
    handle.submit({"type": kind, "stamp": handle.stamp, **fields})


@pytest.mark.parametrize(
    ("command", "last_write"),
    [
        (lambda house, host, seat: house.close_room(host.lobby.code), "DELETE ON rooms"),
        (lambda house, host, seat: submit(host, "end_match"), "UPDATE ON matches"),
        (lambda house, host, seat: submit(host, "pause", paused=True), "INSERT ON events"),
        (lambda house, host, seat: submit(seat, "leave"), "INSERT ON events"),
    ],
    ids=["close_room", "end_match", "pause", "leave"],
)
def test_a_command_whose_last_write_fails_changes_nothing(
    house, db, host, seats, command, last_write
):
    def state():
        return [*db.iterdump()], host.lobby, host.running, host.timer.paused, seats[0].valid

    db.execute(f"CREATE TRIGGER fault BEFORE {last_write} BEGIN SELECT RAISE(ABORT, 'no'); END")
    before = state()
    with pytest.raises(Refusal, match="Nothing was saved"):
        command(house, host, seats[0])
    assert host.running
    assert state() == before
    db.execute("DROP TRIGGER fault")
    command(house, host, seats[0])


@pytest.mark.parametrize("same_match", [True, False])
def test_a_hosts_pause_outlives_a_crash_but_not_its_match(tmp_path, house, host, seats, same_match):
    token = host.join("D")
    submit(host, "end_match")
    seats.append(house.seat(token))
    deal(house, seats)
    submit(host, "pause", paused=True)
    if not same_match:
        submit(host, "end_match")
        deal(house, seats)

    with closing(House(shutil.copytree(house.folder, tmp_path / "crashed"), "en")) as restarted:
        seat = restarted.seat(token)
        submit(seat, "save")
        assert seat.timer.paused == same_match


def test_a_database_with_a_damaged_table_of_rooms_is_refused_with_the_cause(tmp_path):
    House(tmp_path / "whole", "en").close()
    folder = shutil.copytree(tmp_path / "whole", tmp_path / "damaged")
    with (folder / DATABASE).open("r+b") as file:
        file.seek(4096)  # The second page, where the first table starts.
        file.write(b"\xff" * 4096)
    with pytest.raises(Refusal, match="is damaged"):
        House(folder, "en")

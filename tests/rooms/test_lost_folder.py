"""The data folder disappears during play. `tests/web/test_faults.py` has the host's side."""

import sqlite3
import tempfile

import pytest

from hiddenroles import Refusal, load
from hiddenroles.store.folder import DATABASE
from tests.support.rooms import Evening
from tools.server import delete_in_use


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


@pytest.fixture
def evening(tmp_path, temporary, monkeypatch):
    """One match has ended, and the second has a choice in it."""
    monkeypatch.delenv("HIDDENROLES_HOST_KEY", raising=False)
    evening = Evening(tmp_path / "disk" / "data")
    evening.open("rozvrat", round_seconds=600)
    evening.start()
    evening.command("end_match")
    evening.start()
    evening.play(evening.seats[0], "snoop", target="B")
    evening.wait(3)
    yield evening
    evening.rooms.close()


def deleted(evening):
    delete_in_use(evening.folder)


def only_the_database_deleted(evening):
    (evening.folder / DATABASE).unlink()


def only_the_log_deleted(evening):
    (evening.folder / f"{DATABASE}-wal").unlink()


def the_log_deleted_and_made_anew(evening):
    """As the next reader of the database does."""
    only_the_log_deleted(evening)
    (evening.folder / f"{DATABASE}-wal").touch()


def moved_to_the_bin(evening):
    evening.folder.rename(evening.folder.with_name("bin"))


def unplugged(evening):
    """The stick keeps its files, and gives nothing more to the server."""
    evening.folder.parent.rename(evening.folder.parents[1] / "pocket")
    evening.rooms.storage.held.database._db.set_authorizer(lambda *_: sqlite3.SQLITE_DENY)


def finish_the_round_and_the_match(evening):
    evening.play(evening.seats[2], "save")
    assert evening.host.public.round == 2
    evening.command("end_match")
    return list(load(evening.folder).actions.sort_values("player").action)


@pytest.mark.parametrize(
    ("loss", "matches"),
    [
        (deleted, 2),
        (only_the_database_deleted, 2),
        (only_the_log_deleted, 2),
        (the_log_deleted_and_made_anew, 2),
        (moved_to_the_bin, 2),
        (unplugged, 1),
    ],
)
def test_play_goes_on_and_all_of_it_reaches_the_new_folder(evening, temporary, loss, matches):
    key = evening.rooms.keys.host
    assert not evening.rooms.storage.lost
    loss(evening)
    evening.wait(2)
    assert evening.rooms.storage.lost == evening.folder
    evening.play(evening.seats[1], "snoop", target="A")

    evening.folder = temporary.with_name("nová složka")
    assert "--data-dir" in str(evening.rooms.save_to(f' "{evening.folder}" '))
    evening.wait(3)
    assert (evening.rooms.storage.lost, [*temporary.iterdir()]) == (None, [])
    evening.restart()
    assert finish_the_round_and_the_match(evening) == ["snoop", "snoop", "save"]
    assert (len(load(evening.folder)), evening.rooms.keys.host) == (matches, key)


@pytest.mark.parametrize("loss", [deleted, only_the_database_deleted, unplugged])
def test_the_folders_own_place_can_be_used_again(evening, tmp_path, loss):
    loss(evening)
    evening.wait(2)
    evening.play(evening.seats[1], "save")
    if loss is unplugged:
        assert not evening.rooms.storage.suggested_folder.is_relative_to(tmp_path / "disk")
        (tmp_path / "pocket").rename(tmp_path / "disk")
    evening.rooms.save_to(str(evening.rooms.storage.suggested_folder))
    evening.restart()
    assert finish_the_round_and_the_match(evening) == ["snoop", "save", "save"]
    assert (len(load(evening.folder)), evening.rooms.notices) == (2, [])


def test_a_folder_that_is_back_at_the_stop_gets_all_that_happened_meanwhile(evening, temporary):
    other = evening.rooms.open_room("insider", {})
    moved_to_the_bin(evening)
    evening.wait(2)
    evening.rooms.close_room(other.lobby.code)
    evening.play(evening.seats[1], "save")
    evening.folder.with_name("bin").rename(evening.folder)
    evening.restart()
    assert (len(evening.rooms.boards()), [*temporary.iterdir()]) == (1, [])
    assert finish_the_round_and_the_match(evening) == ["snoop", "save", "save"]


def test_a_host_who_stops_without_saving_is_told_where_everything_is(evening, temporary, caplog):
    deleted(evening)
    evening.rooms.close()
    (evening.folder,) = temporary.iterdir()
    assert str(evening.folder) in caplog.text
    evening.rooms = Evening(evening.folder).rooms
    assert (evening.seats[0].running, len(load(evening.folder))) == (True, 1)


def test_a_folder_that_will_not_do_is_refused_and_another_can_be_tried(evening, tmp_path):
    with pytest.raises(Refusal, match="is in place"):
        evening.rooms.save_to(str(tmp_path / "elsewhere"))
    deleted(evening)
    evening.wait(2)
    (tmp_path / "file").write_text("Not a folder.")
    other_server = Evening(tmp_path / "taken")
    for typed, says in {
        "": "whole path",
        "party": "whole path",
        "/a\x00b": "whole path",
        tmp_path / "file": "Cannot save to",
        other_server.folder: "Another server",
        evening.rooms.folder: "temporary folder",
    }.items():
        with pytest.raises(Refusal, match=says):
            evening.rooms.save_to(str(typed))
    other_server.rooms.close()
    evening.rooms.save_to(str(other_server.folder))
    assert len(load(other_server.folder)) == 1

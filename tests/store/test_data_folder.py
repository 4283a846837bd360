"""The default data folder is the user's, and what lies in a download moves there once."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from hiddenroles import load, serve
from hiddenroles.cli import commands
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store import folder as places
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.moving import folder_to_serve
from tests.support.rooms import Evening
from tools.panel_client import big_screen, cookie_from
from tools.server import Server

ROOT = Path(__file__).parents[2]
SHIPPED = {"README.md", "packs/example.csv"}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They set XDG_DATA_HOME.")


@pytest.fixture
def users(tmp_path, monkeypatch):
    monkeypatch.delenv("HIDDENROLES_DATA")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "hiddenroles"


def extract(project):
    """The data folder of a fresh download."""
    for name in "pyproject.toml", *(f"data/{name}" for name in SHIPPED):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, project / name)
    return project / "data"


@pytest.fixture
def download(tmp_path, monkeypatch, users):
    monkeypatch.setattr(places, "__file__", str(tmp_path / "zip/hiddenroles/store/folder.py"))
    return extract(tmp_path / "zip")


def play(folder, matches=1):
    evening = Evening(folder)
    evening.open("rozvrat")
    for _ in range(matches):
        evening.start()
        evening.command("end_match")
    evening.rooms.close()
    return evening


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_a_fresh_download_keeps_nothing_in_its_own_folder(download, users):
    assert folder_to_serve() == (users, [])
    assert files(download).keys() == SHIPPED
    assert files(users).keys() == {"packs/example.csv"}


def test_all_that_a_host_stored_moves_once_and_is_read_in_place_until_then(download, users):
    play(download)
    (download / "packs" / "naše slova.txt").write_text("pes")
    (download / "variants" / "rozvrat").mkdir(parents=True)
    (download / "variants" / "rozvrat" / "a.json").write_text('{"name": "a", "settings": {}}')
    assert (len(load()), users.exists()) == (1, False)
    before = files(download)

    folder, (notice,) = folder_to_serve()
    assert f"have moved from {download} to {users}" in str(notice)
    assert files(folder) | {"README.md": before["README.md"]} == before
    assert files(download).keys() == SHIPPED
    assert not (download / "backups").exists()
    assert (users / "host.key").stat().st_mode & 0o777 == 0o600
    assert (len(load()), folder_to_serve()) == (1, (users, []))


def test_what_a_killed_server_left_in_its_log_moves_too(tmp_path, download):
    evening = Evening(tmp_path / "live")
    evening.open("rozvrat")
    evening.start()
    evening.command("end_match")
    for name in DATABASE, f"{DATABASE}-wal":
        shutil.copy(tmp_path / "live" / name, download)
    evening.rooms.close()
    assert len(load(folder_to_serve()[0])) == 1


def test_with_both_the_users_is_used_and_the_other_stays_whole(download, users):
    play(download, matches=1)
    play(users, matches=2)
    before = files(download)
    folder, (notice,) = folder_to_serve()
    with pytest.warns(UserWarning, match="Another database"):
        assert (folder, len(load()), files(download)) == (users, 2, before)
    assert f'--data-dir "{download}"' in str(notice)
    assert str(notice) in CliRunner().invoke(commands, ["people"]).stderr
    assert folder_to_serve(download) == (download, [])
    users.rename(users.with_name("aside"))  # As the notice advises.
    assert (folder_to_serve()[0], len(load())) == (users, 1)


def test_a_file_of_the_same_name_is_not_lost(download, users):
    play(download)
    for folder, word in (download, "pes"), (users, "kočka"):
        (folder / "packs").mkdir(parents=True, exist_ok=True)
        (folder / "packs" / "a.txt").write_text(word, "utf-8")
    folder_to_serve()
    assert {path.read_text("utf-8") for path in users.glob("packs/a*")} == {"pes", "kočka"}


def test_backups_on_another_disk_stay_there(tmp_path, download, users):
    (tmp_path / "stick").mkdir()
    (download / "backups").symlink_to(tmp_path / "stick")
    play(download)
    folder_to_serve()
    assert (users / "backups").resolve() == tmp_path / "stick"
    assert len(files(tmp_path / "stick")) == 1


def test_a_move_that_fails_loses_nothing_and_the_next_start_finishes_it(download, users):
    play(download)
    before = files(download)
    users.mkdir(parents=True)
    (users / "packs").write_text("A file is in the way.")
    folder, (notice,) = folder_to_serve()
    assert (folder, files(download), len(load())) == (download, before, 1)
    assert "could not be moved" in str(notice)
    assert files(users).keys() == {"packs"}  # No copy that an erasure would miss.
    (users / "packs").unlink()
    assert (folder_to_serve()[0], len(load())) == (users, 1)
    assert len([*users.glob("backups/*")]) == 1


def test_nothing_is_moved_from_under_a_running_server(download, users):
    with closing(RoomRegistry(download, "en")):
        assert folder_to_serve()[0] == download
    assert not (users / DATABASE).exists()


@pytest.mark.slow
def test_a_notebooks_server_moves_it_too(download, users):
    evening = play(download)
    with pytest.warns(UserWarning, match="have moved"), serve(0, "127.0.0.1") as server:
        assert [room.code for room in server.rooms()] == [evening.host.lobby.code]
    assert (files(download).keys(), len(load(users))) == (SHIPPED, 1)


@pytest.mark.slow
def test_an_old_downloads_evening_goes_on_in_a_newer_download(tmp_path, users, monkeypatch):
    def start_in(project):
        shutil.copytree(ROOT / "hiddenroles", project / "hiddenroles")
        monkeypatch.chdir(project)
        server = Server(project / "data")
        at = server.command.index("--data-dir")
        del server.command[at : at + 2], server.env["HIDDENROLES_HOST_KEY"]
        return server

    old = extract(tmp_path / "old")
    evening = play(old)
    key = (old / "host.key").read_text()
    with start_in(old.parent) as server:
        cookie = cookie_from(server.request("GET", f"/enter?key={key}"))
        with big_screen(server, "/host", cookie) as overview:
            assert "have moved from" in overview.document
    assert files(old).keys() == SHIPPED

    with start_in(extract(tmp_path / "new").parent) as server:
        assert server.request("GET", f"/api/seats/{evening.tokens[0]}").json["phase"] == "finished"
    assert "moved" not in server.log.read_text()
    command = [sys.executable, "-c", "import hiddenroles; print(len(hiddenroles.load()))"]
    assert subprocess.check_output(command, text=True) == "1\n"

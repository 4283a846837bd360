"""Forgetting while the server runs, from the command line and from the Explorer."""

import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from hiddenroles import Refusal, load
from hiddenroles.forgetting import erase as carrying_out
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.forgetting.files import Files
from hiddenroles.forgetting.finding import find_erasure
from hiddenroles.store.folder import BACKUPS, FORGETTING
from hiddenroles.store.reader import reading
from tests.support.club import SURE_HIT, scoreboard
from tests.support.forgetting import files_with, forget, leave_in_free_pages
from tools.server import PanelServe, Player, Room, Server, until

ROOT = Path(__file__).parents[2]


def reopened(server, table):
    room = Room(server, {"code": table.host.lobby.code})
    room.players = [Player(server, name, token) for name, token in table.tokens.items()]
    return room


def debrief(room):
    return room.server.request("GET", f"/debrief/{room.code}")


def finish(room, winner):
    for seat, player in enumerate(room.players):
        player.play("rozvrat" if seat == winner else "save")


@pytest.mark.slow
def test_open_rooms_forget_at_once_and_play_on(club):
    table = club.table("Ludmila", "Bob", "Cyril").won_by("Ludmila").won_by("Bob")
    club.rooms.close()
    first, second = club.archive.matches.match_id
    leave_in_free_pages(club.folder, "Ludmila")
    with Server(club.folder) as server:
        room = reopened(server, table)
        busy = server.open_room("rozvrat", ["Dana", "Emil", "Filip"], round_seconds=600, **SURE_HIT)
        busy.start()
        assert "Ludmila" in debrief(room).text
        with pytest.raises(Refusal, match=f"room {busy.code} is playing"):
            forget(club.folder, "--person", "Dana")
        with pytest.raises(Refusal, match=f"room {busy.code} is playing"):
            forget(club.folder, "--match", running_match(club.folder))
        request = {"request": {"kind": "person", "text": "Bob"}, "shown": ""}
        assert server.request("POST", "/forget", request, room.bearer).status == 401

        forget(club.folder, "--person", "Ludmila")
        assert files_with(club.folder, "Ludmila") == []
        assert "Ludmila" not in debrief(room).text + str(room.players[1].document)
        assert scoreboard(debrief(room).text)["Anonym 1"] == (1, 2)
        hers = room.players.pop(0)
        assert server.request("GET", hers.path).status == 404

        forget(club.folder, "--match", second)
        assert scoreboard(debrief(room).text) == {
            "Anonym 1": (1, 1),
            "Bob": (0, 1),
            "Cyril": (0, 1),
        }
        finish(busy, 0)
        room.join("Gita")
        room.send("change_settings", settings={"round_seconds": 600})
        room.start().send("add_time", seconds=60)
        forget(club.folder, "--match", first)  # While its room plays the next.
        assert room.players[0].seconds_left > 600
        finish(room, 1)
        assert scoreboard(debrief(room).text) == {
            "Gita": (0, 1),
            "Bob": (0, 1),
            "Cyril": (1, 1),
        }
    assert files_with(club.folder, "Ludmila", first, second) == []
    assert len(load(*(club.folder / BACKUPS).iterdir())) == 2
    server.assert_clean_log()


def test_a_practice_round_or_a_large_database_beside_play_is_a_reason_to_wait(club, monkeypatch):
    def begin(name):
        erasure = find_erasure(Files(club.folder), ErasureRequest("person", name))
        carrying_out.forget_in_database(club.rooms.storage.held.database, club.rooms.all(), erasure)

    club.evening("Ludmila", "Bob", "Cyril")
    club.table("Dana", "Emil", "Filip").command("practise")
    with pytest.raises(Refusal, match="is playing"):
        begin("Dana")
    monkeypatch.setattr(carrying_out, "LARGEST_BESIDE_PLAY", 1000)
    with pytest.raises(Refusal, match="so large"):
        begin("Ludmila")
    assert not (club.folder / FORGETTING).exists()


def running_match(folder):
    with reading(folder) as db:
        return db.execute("SELECT match_id FROM matches WHERE ended_at IS NULL").fetchone()[0]


def on_a_terminal(*arguments, typed=""):
    """What a command shows there."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    os.write(ours, typed.encode())
    command = [sys.executable, "-m", "hiddenroles", *map(str, arguments)]
    subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, timeout=120)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    return shown.decode()


@pytest.mark.slow
def test_on_a_terminal_it_asks_and_finds_the_server_under_panel_serve(club, monkeypatch):
    table = club.table("Ludmila", "Bob", "Cyril").won_by("Bob")
    club.rooms.close()
    monkeypatch.chdir(ROOT)
    command = "forget", "--person", "Ludmila", "--data-dir", club.folder
    with PanelServe(
        club.folder, "dashboards/host.py", "--plugins", "hiddenroles.web.plugin"
    ) as server:
        shown = on_a_terminal(*command, typed="\n")
        assert "Erase this person for good: Ludmila? [y/N]" in shown
        assert "Ludmila" in club.wins
        shown = on_a_terminal(*command, typed="y\n")
        assert "Erased." in shown
        players = reopened(server, table).call().json["players"]
        assert [player["name"] for player in players] == ["Bob", "Cyril"]
    assert files_with(club.folder, "Ludmila") == []


@pytest.mark.slow
def test_a_server_that_has_lost_the_folder_is_stopped_first_or_it_would_write_the_name_back(club):
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    club.rooms.close()
    with Server(club.folder) as server:
        unplugged = club.folder.rename(club.folder.with_name(f"{club.folder.name}-unplugged"))
        until(lambda: "temporary folder" in server.log.read_text())
        unplugged.rename(club.folder)
        with pytest.raises(Refusal, match="lost the data folder"):
            forget(club.folder, "Ludmila")
    forget(club.folder, "Ludmila")
    assert files_with(club.folder, "Ludmila") == []

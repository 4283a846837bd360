"""Trouble on the host's computer: its disk, its clock, a second server, a bug, a stuck client."""

import json
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime

import psutil
import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.rooms.clock import LONGEST_GAP_SECONDS
from hiddenroles.store.folder import DATABASE
from tests.support.rigged import RiggedServer
from tools.evening import NAMES, TWELVE, open_screens, query, save_on, stored
from tools.pages import tap
from tools.panel_client import big_screen, host_cookie
from tools.server import HOST_KEY, Server, delete_in_use, until

pytestmark = [pytest.mark.slow, pytest.mark.rigged(per_test=True, may_log_errors=True)]


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@contextmanager
def full_disk(server):
    """No write of the server's may reach past a file's first 4 kB, which leaves it a log."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("Only Linux can limit the files of a running process.")
    before = server.process.rlimit(psutil.RLIMIT_FSIZE)
    server.process.rlimit(psutil.RLIMIT_FSIZE, (4096, before[1]))
    yield "disk is full"
    server.process.rlimit(psutil.RLIMIT_FSIZE, before)


@contextmanager
def locked_database(server):
    with closing(sqlite3.connect(server.folder / DATABASE, timeout=20)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield "locked the database"


storage_faults = pytest.mark.parametrize("fault", [full_disk, locked_database])


def everything_stored(server):
    return [query(server, f"SELECT * FROM {table}") for table in ("rooms", "matches", "events")]


def wait_for_failed_tick(room):
    until(lambda: f"Room {room.code}: " in room.server.log.read_text())


@storage_faults
def test_a_command_that_cannot_be_saved_is_refused_and_works_later(server, fault):
    room = server.open_room("rozvrat", NAMES).start()
    for player in room.players[1:]:
        player.play("snoop")
    last = room.players[0]
    command, key = last.options("snoop")[0], {"Authorization": f"Bearer {HOST_KEY}"}
    before = [p.document for p in room.players], everything_stored(server)

    with server.socket(f"{last.path}/live") as live:
        live.recv(20)
        with fault(server) as cause:
            replies = [
                last.post(command),
                last.post({"type": "leave"}),
                server.request("POST", f"/api/rooms/{room.code}/players", {"name": "Dana"}),
                server.request("POST", "/api/rooms", {"game": "insider"}, key),
            ]
            assert [reply.status for reply in replies] == [503] * 4
            live.send(json.dumps(command))
            for refusal in [json.loads(live.recv(20)), *(reply.json for reply in replies)]:
                assert refusal["error"] == "storage"
                assert cause in refusal["message"]
            assert ([p.document for p in room.players], everything_stored(server)) == before
        live.send(json.dumps(command))
        assert json.loads(live.recv(20))["view"]["round"] == 2

    played = [p.document for p in room.players]
    server.kill()
    server.start()
    assert [p.document for p in room.players] == played
    server.assert_clean_log()


def test_taps_on_a_locked_database_do_not_stall_the_server(server):
    player = server.open_room("rozvrat", NAMES).start().players[0]
    command = json.dumps(player.options("save")[0])
    with server.socket(f"{player.path}/live", max_queue=None) as live, locked_database(server):
        live.recv(20)
        for _ in range(600):  # If each waited for the lock, the ping would time out.
            live.send(command)
        assert live.ping().wait(20)
        assert {json.loads(live.recv(20))["error"] for _ in range(600)} == {"storage"}


@pytest.mark.big_screen
def test_pages_say_why_nothing_was_saved(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=600).start()
    phone, dashboard = open_screens(devices, room, server.url, ["phone", "dashboard"]).values()
    with locked_database(server) as cause:
        save_on(phone)
        expect(phone.locator("#toast")).to_contain_text(cause)
        tap(dashboard, "Pause")
        expect(dashboard.locator("#toast")).to_contain_text(cause)
    assert stored(room, "chose") == stored(room, "paused") == []
    save_on(phone)
    expect(phone.get_by_text("Your choice is in")).to_be_visible()


@storage_faults
def test_a_deadline_that_cannot_be_saved_fires_once_it_can(server, fault):
    room = server.open_room("rozvrat", NAMES, round_seconds=1).start()
    player = room.players[0]
    with fault(server):
        stuck = player.view["round"]
        wait_for_failed_tick(room)
        assert (player.view["round"], player.seconds_left) == (stuck, 0)
    until(lambda: player.view["round"] > stuck)
    rounds = [event["round"] for event in stored(room, "round_resolved")]
    assert rounds == [*range(1, len(rounds) + 1)]


@storage_faults
def test_a_deal_that_cannot_be_saved_happens_once_it_can(tmp_path, fault):
    with RiggedServer(tmp_path / "data", countdown=2) as server:
        room = server.open_room("insider", TWELVE[:4])
        room.get_ready()
        server.process.suspend()  # However slow this test is, the countdown is still on.
        with fault(server):
            server.process.resume()
            wait_for_failed_tick(room)
            assert [(p.phase, p.view["role"]) for p in room.players] == [("lobby", None)] * 4
        until(lambda: room.players[0].phase == "word")
        assert len(stored(room, "role_dealt")) == 4


def test_a_second_server_on_the_folder_refuses_and_says_why(server):
    room = server.open_room("rozvrat", NAMES).start()
    second = Server(server.folder)
    ended = subprocess.run(
        second.command, env=second.env, capture_output=True, text=True, timeout=90
    )
    assert ended.returncode == 1
    assert ended.stderr.splitlines() == [
        f"Error: Another server is using the data folder {server.folder}."
        " Stop it, or pass --data-dir."
    ]
    room.everyone_plays("save")
    assert room.players[0].view["round"] == 2


@pytest.mark.parametrize("jump", [-600, 600])
def test_a_jump_of_the_laptops_clock_moves_no_hourglass_and_stops_no_deadline(server, jump):
    slow = server.open_room("rozvrat", NAMES, round_seconds=300).start().players[0]
    quick = server.open_room("rozvrat", NAMES, round_seconds=1).start().players[0]
    started, before = time.monotonic(), slow.seconds_left
    server.rig(clock_offset=jump)
    its_time = parsedate_to_datetime(server.request("GET", "/ping").headers["Date"]).timestamp()
    assert its_time - time.time() == pytest.approx(jump, abs=100)

    then = quick.view["round"]
    until(lambda: quick.view["round"] >= then + 2)
    assert 0 < before - slow.seconds_left <= time.monotonic() - started + 0.1


@pytest.mark.big_screen
def test_every_screen_shows_the_same_time_whatever_its_own_clock_says(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=1800).start()
    pages = open_screens(devices, room, server.url, ["phone", "board"])
    pages["phone"].clock.set_system_time(time.time() + 600)
    pages["phone"].reload()
    pages["board"].clock.set_system_time(time.time() - 600)
    server.rig(clock_offset=-1200)

    def agrees(page):
        before = room.players[0].seconds_left
        minutes, seconds = page.text_content("#digits").split(":")
        return room.players[0].seconds_left <= 60 * int(minutes) + int(seconds) <= before + 1

    for page in pages.values():
        assert abs(page.evaluate("Date.now()") / 1000 - time.time()) > 500
        expect(page.locator("#digits")).not_to_have_text(page.text_content("#digits"))
        until(lambda page=page: agrees(page))


def test_a_room_that_raises_troubles_no_other_and_shows_no_traceback(server):
    broken, healthy = (server.open_room("rozvrat", NAMES, round_seconds=1).start() for _ in "ab")
    server.rig(broken_room=broken.code)
    wait_for_failed_tick(broken)
    player = broken.players[0]
    before = player.document
    reply = player.post(before["options"][0])
    with server.socket(f"/p/{player.token}/live") as live:
        live.recv(20)
        live.send(json.dumps(before["options"][0]))
        told = {"error": "internal", "message": "Something went wrong on the server. Try again."}
        assert (reply.status, reply.json, json.loads(live.recv(20))) == (500, told, told)
    assert "a planted fault" in server.log.read_text()

    then = healthy.players[0].view["round"]
    until(lambda: healthy.players[0].view["round"] > then)
    assert player.document == before
    server.rig(broken_room=None)
    until(lambda: player.view["round"] > before["view"]["round"])


@pytest.mark.big_screen
def test_the_server_starts_without_a_damaged_room_and_the_overview_says_so(server, devices):
    damaged, healthy = (server.open_room("rozvrat", NAMES).start() for _ in "ab")
    server.stop()
    with closing(sqlite3.connect(server.folder / DATABASE)) as db, db:
        db.execute("UPDATE rooms SET secrets = CAST(x'fffe' AS TEXT) WHERE rowid = 1")
    server.start()
    assert server.request("GET", damaged.players[0].path).status == 404
    assert f"The room {damaged.code} is damaged" in server.log.read_text()
    healthy.everyone_plays("save")
    assert healthy.players[0].view["round"] == 2
    overview = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    expect(overview.locator(".notice")).to_contain_text(f"The room {damaged.code} is damaged")
    tap(overview, "Got it")
    expect(overview.locator(".notice")).to_have_count(0)


@pytest.mark.big_screen
def test_the_host_is_told_of_a_deleted_data_folder_and_saves_to_another(server, devices, tmp_path):
    room = server.open_room("rozvrat", NAMES).start()
    dashboard = open_screens(devices, room, server.url, ["dashboard"])["dashboard"]
    delete_in_use(server.folder)
    expect(dashboard.locator(".alert")).to_contain_text("The data folder is gone")
    room.everyone_plays("save")
    with big_screen(server, "/host", host_cookie(server)) as overview:
        assert "The data folder is gone" in overview.document
    with big_screen(server, f"/host?board={room.code}") as board:
        assert board.refusal_of({"type": "open", "dialog": "folder"}) == "forbidden"
    room_key = {"Authorization": "Bearer " + room.links["host_url"].rpartition("=")[2]}
    assert server.request("POST", "/notebook/folder", {"path": "/"}, room_key).status == 401

    tap(dashboard, "Save to another folder")
    path = dashboard.get_by_label("The folder's path")
    expect(path).to_have_value(str(server.folder))
    path.fill("party")
    path.press("Enter")
    expect(dashboard.locator("#toast")).to_contain_text("Type the folder's whole path")
    path.fill(str(tmp_path / "stick"))
    tap(dashboard, "Save there")
    expect(dashboard.locator("dialog[open]")).to_contain_text("Everything is now saved in")
    expect(dashboard.locator(".alert")).to_have_count(0)
    room.send("end_match")
    assert server.request("GET", f"/debrief/{room.code}").status == 200
    assert len(hiddenroles.load(tmp_path / "stick").actions) == 3
    server.assert_clean_log()


def test_the_folder_that_it_was_started_in_can_disappear_with_the_data(tmp_path):
    (tmp_path / "party").mkdir()
    server = Server(tmp_path / "data", "--data-dir", "data", env={"TMPDIR": str(tmp_path)})
    server.start(cwd=tmp_path / "party")
    try:
        room = server.open_room("rozvrat", NAMES).start()
        room.send("end_match")
        delete_in_use(tmp_path / "party")
        stick = {"path": str(tmp_path / "stick")}
        until(lambda: server.request("POST", "/notebook/folder", stick, room.bearer).status == 200)
        for path in f"/host?board={room.code}", f"/debrief/{room.code}":
            assert server.request("GET", path).status == 200
    finally:
        server.stop()
    assert len(hiddenroles.load(tmp_path / "stick")) == 1


def test_a_closed_lid_pauses_the_round_and_does_not_play_it(server):
    room = server.open_room("rozvrat", NAMES, round_seconds=4).start()
    room.send("add_time", seconds=1)
    player = room.players[0]
    before = player.view["round"]
    server.process.suspend()
    time.sleep(LONGEST_GAP_SECONDS + 1.5)
    server.process.resume()
    until(lambda: any(option.get("paused") is False for option in room.call().json["options"]))
    assert player.view["round"] == before
    assert player.seconds_left == player.seconds_left > 0


def test_a_debrief_opens_after_the_idle_worker_has_died(server):
    room = server.open_room("rozvrat", NAMES).start()
    room.send("end_match")
    assert server.request("GET", f"/debrief/{room.code}").status == 200
    (worker,) = (each for each in server.process.children() if each.nice() > server.process.nice())
    worker.kill()
    assert server.request("GET", f"/debrief/{room.code}?lang=cs").status == 200
    helpers = server.process.children()
    server.kill()
    until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in helpers))


def test_a_client_that_stops_reading_is_dropped_and_holds_nobody_up(server):
    room = server.open_room("rozvrat", TWELVE).start()
    player, sent = room.players[0], 0
    stuck = socket.socket()
    stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stuck.settimeout(20)
    stuck.connect(("127.0.0.1", server.port))
    stuck.sendall(
        f"GET {player.path}/live HTTP/1.1\r\nHost: party.test\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: c2l4dGVlbiBieXRlcyEhIQ==\r\n\r\n".encode()
    )
    with stuck, server.socket(f"{player.path}/live") as live:
        assert stuck.recv(12) == b"HTTP/1.1 101"
        while sent < 10_000_000:  # Past the system's buffers and the server's own limit.
            document = live.recv(20)
            sent += len(document)
            live.send(json.dumps(json.loads(document)["options"][0]))
        received = 0
        with suppress(ConnectionResetError):
            while chunk := stuck.recv(1_000_000):
                received += len(chunk)
    assert received < sent - 1_000_000
    room.everyone_plays("save")
    assert player.view["round"] == 2
    server.assert_clean_log()

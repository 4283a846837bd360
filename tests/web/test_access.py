"""Each key, token and code opens its own door and no other, and none is left lying about."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from hiddenroles.store.folder import DATABASE
from tests.support.rigged import RiggedServer
from tests.support.wiretap import Wiretap
from tools.pages import tap
from tools.panel_client import SESSION_TOKEN, big_screen, cookie_from, host_cookie, session_token
from tools.server import HOST_KEY, until

pytestmark = pytest.mark.big_screen

NAMES = ["Anna", "Bára", "Cyril"]
NOT_YOURS = "This page is the host"
CONTROLS = [
    {"type": "uncover", "uncovered": True},
    {"type": "end_match"},
    {"type": "pause", "paused": True},
    {"type": "carry_on"},
    {"type": "change_room", "locked": True},
    {"type": "add_bot", "bot": "random"},
    {"type": "close_console"},
]


@pytest.fixture(scope="module")
def room(shared_server):
    """A running match, which no test here may manage to change."""
    return shared_server.open_room("rozvrat", NAMES, round_seconds=3600).start()


def room_key(room):
    return parse_qs(urlsplit(room.links["host_url"]).query)["key"][0]


def page(server, path, cookie=None):
    return server.request("GET", path, headers=cookie).text


def ask(server, room, body=b""):
    """A new device asks for a seat or the console. Returns its cookie and its number."""
    cookie = cookie_from(server.request("POST", f"/ask/{room.code}", body))
    number = re.search(r'class="number">(\d+)', page(server, f"/ask/{room.code}", cookie))[1]
    return cookie, int(number)


def test_a_board_that_sends_host_commands_is_refused(server, room):
    before = room.players[0].document
    with big_screen(server, f"/host?room={room.code}", host_cookie(server, room)) as host:
        stamp = host.stamp
    with big_screen(server, f"/host?board={room.code}") as board:
        assert "End the match" in host.document
        assert "End the match" not in board.document
        assert "widgets." not in board.document
        for dialog in "settings", "words", "players", "room":
            assert board.refusal_of({"type": "open", "dialog": dialog}) == "forbidden"
        for command in [*CONTROLS, {"type": "close_room", "code": room.code}]:
            assert board.refusal_of(command | {"stamp": stamp}) == "forbidden"
    assert room.players[0].document == before


def test_the_same_connection_does_carry_a_hosts_commands(server):
    room = server.open_room("rozvrat", ["Anna"])
    with big_screen(server, f"/host?room={room.code}", host_cookie(server, room)) as host:
        host.post({"type": "add_bot", "bot": "random"})
        until(lambda: len(room.players[0].view["players"]) == 2)


def test_a_code_or_a_token_opens_nothing_of_the_hosts(server, room):
    code, token = room.code, room.players[0].token
    for guess in "", code, token:
        cookie = {"Cookie": f"host={guess}; room_{code}={guess}; console_{code}={guess}"}
        assert NOT_YOURS in page(server, f"/host?room={code}", cookie)
        assert NOT_YOURS in page(server, "/host", cookie)
        assert "console is closed" in page(server, f"/host?console={code}", cookie)
        bearer = {"Authorization": f"Bearer {guess}"}
        refused = [
            server.request("GET", f"/enter?room={code}&key={guess}"),
            server.request("POST", f"/console/{code}", b"", cookie),
            server.request("POST", f"/words/{code}", b"word", cookie),
            server.request("POST", "/api/rooms", {"game": "insider"}, bearer),
        ]
        assert [reply.status for reply in refused] == [401] * 4
    with big_screen(server, "/host") as notice:
        assert notice.refusal_of({"type": "close_room", "code": code}) == "forbidden"


def test_the_debrief_of_a_running_match_is_closed_to_everyone(server, room):
    for path in f"/debrief/{room.code}", f"/debrief/{room.code}?download=1":
        assert server.request("GET", path, headers=host_cookie(server)).status == 404


def test_a_token_gives_no_host_command_and_no_other_seat(server, room):
    anna, bara, _ = room.players
    before = [player.document for player in room.players]
    stamp = {"stamp": anna.options("save")[0]["stamp"]}
    for_another = [
        {"type": "save", "player": bara.name},
        {"type": "save", "seat": 1},
        {"type": "leave", "player_id": "0" * 16},
        {"type": "enter", "player": 1, "choice": {"type": "save"}},
        {"type": "resolve"},
    ]
    with server.socket(f"/p/{anna.token}/live") as phone:
        phone.recv(20)
        for command in CONTROLS + for_another:
            assert anna.post(command | stamp).status in (400, 409)
            phone.send(json.dumps(command | stamp))
            assert json.loads(phone.recv(20))["error"] in ("bad_request", "not_allowed")
    assert [player.document for player in room.players] == before
    for near_miss in anna.token[:-1], anna.token + "A", anna.token.swapcase():
        assert server.request("GET", f"/api/seats/{near_miss}").status == 404


def test_a_rooms_host_link_gives_no_other_room_and_no_overview(server, room):
    other = server.open_room("insider")
    cookie = host_cookie(server, other)
    value = cookie["Cookie"].partition("=")[2]
    assert NOT_YOURS not in page(server, f"/host?room={other.code}", cookie)
    relabelled = {"Cookie": f"host={value}; room_{room.code}={value}"}
    for path in f"/host?room={room.code}", "/host", "/host?page=analysis":
        assert NOT_YOURS in page(server, path, cookie)
        assert NOT_YOURS in page(server, path, relabelled)
    key = room_key(other)
    refused = [
        server.request("GET", f"/enter?room={room.code}&key={key}"),
        server.request("GET", f"/enter?key={key}"),
        server.request("POST", f"/console/{room.code}", b"", cookie),
        server.request("POST", f"/words/{room.code}", b"word", cookie),
        server.request("POST", "/api/rooms", {}, {"Authorization": f"Bearer {key}"}),
    ]
    assert [reply.status for reply in refused] == [401] * 5


def test_a_seat_moves_only_when_the_host_approves_and_the_old_link_dies(server):
    room = server.open_room("rozvrat", ["Anna"])
    anna, waiting_room = room.players[0], f"/ask/{room.code}"
    player_id = re.search(r'name="player_id" value="(\w+)"', page(server, f"/j/{room.code}"))[1]
    cookie, number = ask(server, room, f"player_id={player_id}".encode())
    approval = {"type": "answer_request", "number": number, "approve": True}
    token = cookie["Cookie"].partition("=")[2]
    with big_screen(server, f"/host?board={room.code}") as board:
        assert board.refusal_of(approval) == "forbidden"
    assert server.request("GET", f"/api/seats/{token}").status == 404

    with (
        server.socket(f"{anna.path}/live") as old_phone,
        big_screen(server, f"/host?room={room.code}", host_cookie(server, room)) as host,
    ):
        assert token not in host.document
        host.post(approval)
        with pytest.raises(ConnectionClosed):
            [old_phone.recv(20) for _ in range(5)]
    assert server.request("GET", waiting_room, headers=cookie).headers["Location"] == f"/p/{token}"
    assert server.request("GET", f"/api/seats/{token}").json["view"]["name"] == "Anna"
    assert server.request("GET", anna.path).status == 404


def test_a_console_has_no_host_command_and_none_at_all_once_it_is_closed(server):
    room = server.open_room("rozvrat", NAMES, mode="table")
    key = host_cookie(server, room)
    cookie = cookie_from(server.request("POST", f"/console/{room.code}", b"", key))
    with (
        big_screen(server, f"/host?console={room.code}", cookie) as console,
        big_screen(server, f"/host?room={room.code}", key) as host,
    ):
        lock = {"type": "change_room", "locked": True, "stamp": console.stamp}
        assert console.refusal_of(lock) == "not_allowed"
        host.post({"type": "close_console"})
        until(lambda: "console is closed" in page(server, f"/host?console={room.code}", cookie))
        assert console.refusal_of({"type": "start_at_table"}) == "unknown_seat"


def test_a_link_cannot_put_the_host_into_a_session_that_someone_else_knows(server, room):
    cookie, token = host_cookie(server), session_token(server, f"/host?board={room.code}")
    dashboard = f"?room={room.code}"
    for path in (
        f"/host{dashboard}&bokeh-session-id=known",
        f"/host/{dashboard}&%62okeh-session-id=known",
        f"/host{dashboard}&bokeh-token={token}",
        f"/host/autoload.js{dashboard}&bokeh-autoload-element=x&bokeh-session-id=known",
    ):
        reply = server.request("GET", path, headers=cookie)
        assert reply.status in (403, 404)
        assert not SESSION_TOKEN.search(reply.text)


@pytest.mark.parametrize("origin", ["http://other.test", "http://127.0.0.1:1", "null"])
def test_other_origins_are_refused(server, room, origin):
    anna, code = room.players[0], room.code
    before = anna.document
    headers = {"Origin": origin, "Authorization": f"Bearer {HOST_KEY}", **host_cookie(server)}
    posts = {
        "/api/rooms": {"game": "insider"},
        f"/api/rooms/{code}/players": {"name": "Dan"},
        anna.path: anna.options("save")[0],
        f"/j/{code}": b"name=Dan",
        f"/ask/{code}": b"",
        f"/console/{code}": b"",
        f"/words/{code}": b"word",
    }
    for path, body in posts.items():
        assert server.request("POST", path, body, headers).status == 403, path
    assert anna.document == before

    panel = {"subprotocols": ["bokeh", session_token(server, f"/host?board={code}")]}
    sockets = {f"{anna.path}/live": {}, f"/p/{anna.token}/live": {}, "/host/ws": panel}
    for path, options in sockets.items():
        with (
            pytest.raises(InvalidStatus, match="403"),
            server.socket(path, origin=origin, **options),
        ):
            pass
        with server.socket(path, origin=f"http://127.0.0.1:{server.port}", **options) as ours:
            assert ours.recv(20)


def test_private_pages_are_not_cached_named_in_referrers_or_framed(server, room):
    anna, cookie = room.players[0], host_cookie(server)
    for path in (
        f"/p/{anna.token}",
        f"/p/{anna.token}/history",
        f"/p/{anna.token}/mistyped",
        anna.path,
        f"/enter?key={HOST_KEY}",
        f"/ask/{room.code}",
        f"/host?room={room.code}",
    ):
        headers = server.request("GET", path, headers=cookie).headers
        assert headers["Cache-Control"] == "no-store", path
        assert headers["Referrer-Policy"] == "no-referrer", path
        assert "frame-ancestors 'self'" in headers["Content-Security-Policy"], path
        assert all("HttpOnly" in value for value in headers.get_all("Set-Cookie", [])), path


def test_a_phone_never_names_its_link_as_a_referrer(server, room, devices, request):
    wire, anna = Wiretap(server), room.players[0]
    request.addfinalizer(wire.close)
    phone = devices.open("phone", wire.link(anna.url))
    tap(phone, "History")
    phone.wait_for_url("**/history")
    phone.get_by_role("link", name="Rules").click()
    phone.wait_for_url("**/rules/**")
    referrers = re.findall(r"(?im)^Referer: (.*)$", wire.sent)
    assert referrers
    assert [referrer for referrer in referrers if anna.token in referrer] == []


def test_the_key_leaves_the_address_bar_even_if_its_room_is_gone(server, room, devices):
    for query, target in {
        f"key={HOST_KEY}": "/host",
        f"room={room.code}&key={HOST_KEY}": f"/host?room={room.code}",
        f"room={room.code}&key={room_key(room)}": f"/host?room={room.code}",
    }.items():
        assert server.request("GET", f"/enter?{query}").headers["Location"] == target
    projector = devices.open("projector", f"{server.url}/enter?room=GONE&key={HOST_KEY}")
    assert projector.url == f"{server.url}/host"
    expect(projector.get_by_text("What are we playing?")).to_be_visible()
    assert projector.evaluate("document.cookie") == ""


def test_keys_and_tokens_stay_out_of_the_log_the_database_and_exports(tmp_path):
    with RiggedServer(tmp_path / "data") as server:
        room = server.open_room("rozvrat", NAMES, round_cap=1)
        anna, cookies = room.players[0], [host_cookie(server), host_cookie(server, room)]
        cookies += [cookie_from(server.request("POST", f"/console/{room.code}", b"", cookies[0]))]
        cookies += [ask(server, room)[0]]
        room.get_ready()
        every_cookie = {"Cookie": "; ".join(cookie["Cookie"] for cookie in cookies)}
        for path in (
            f"/p/{anna.token}/mistyped",
            f"/P/{anna.token}",
            f"/p/{anna.token}%ff",
            f"/p/{anna.token}/live",
            f"{anna.path}/live",
            f"{anna.path}/x",
            f"/enter?room=GONE&key={room_key(room)}",
            f"/entre?key={HOST_KEY}",
            f"/host?bokeh-token=x&key={HOST_KEY}",
        ):
            for method in "GET", "POST", "BREW":
                assert server.request(method, path, b"{", every_cookie).status < 500
        room.start().everyone_plays("save")
        assert anna.phase == "finished"
        with closing(sqlite3.connect(server.folder / DATABASE)) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            assert anna.post(anna.options("ready")[0]).status == 503
    command = [sys.executable, "-m", "hiddenroles", "export", tmp_path / "out"]
    subprocess.run([*command, "--data-dir", server.folder], check=True, capture_output=True)

    printed_link, log = server.log.read_bytes().split(b"\n", 1)
    assert HOST_KEY.encode() in printed_link
    places = {"log": log}
    for folder in server.folder, tmp_path / "out":
        places[folder.name] = b"".join(f.read_bytes() for f in folder.rglob("*") if f.is_file())
        assert b"Cyril" in places[folder.name]
    secrets = [HOST_KEY, room_key(room), *(player.token for player in room.players)]
    secrets += [cookie["Cookie"].partition("=")[2] for cookie in cookies]
    found = [(where, s) for where, held in places.items() for s in secrets if s.encode() in held]
    assert found == []

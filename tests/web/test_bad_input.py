"""Mistakes get a friendly page, excess a clear refusal, and nonsense never a fault."""

import json
import re
from contextlib import ExitStack
from itertools import count
from random import Random
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.rigged import RiggedServer
from tools.panel_client import big_screen, host_cookie
from tools.server import HOST_KEY, until

pytestmark = pytest.mark.rigged

NAMES = ["Ada", "Bob", "Cyril"]
BEARER = {"Authorization": f"Bearer {HOST_KEY}"}
ODD_VALUES = [
    None, True, False, 0, -1, 1, 13, 2**31, 2**63, 2**64, -(10**30), 10**400, 0.5, 1e308,
    float("nan"), float("inf"), "", " ", "1", "Bob", "rozvrat", "\x00", "\ud800", "{x}", "%s",
    "x" * 5000, [], [[]], [1, "a"], ["\udfff"], [10**30], {}, {"\ud800": 1}, {"round_cap": 2**64},
    {"type": "save", "target": -1}, {"type": "snoop", "target": 2**64}, {"type": []},
]  # fmt: skip
MALFORMED = [
    b"", b"{", b"null", b"[]", b'"ready"', b"\xff\xfe", b'{"type": "\xff"}', b"{}{}",
    b'{"type": 1e999}', b'{"type": ' + b"9" * 5000 + b"}", b"[" * 8000, b'{"a":' * 3000,
    b"\xef\xbb\xbf{}", b"name=Ada",
]  # fmt: skip
HOST_COMMANDS = [
    {"type": "switch_game", "game": "rozvrat"},
    {"type": "change_settings", "settings": {"round_cap": 9}},
    {"type": "choose_deck", "language": "en", "categories": ["animals"], "difficulties": ["easy"]},
    {"type": "change_room", "held": False, "locked": False, "language": "en", "address": ""},
    {"type": "add_players", "names": "Eva"},
    {"type": "add_bot", "bot": "random"},
    {"type": "rename_player", "player_id": "0", "name": "Eva"},
    {"type": "remove_player", "player_id": "0"},
    {"type": "answer_request", "number": 100, "approve": True},
    {"type": "answer_requests", "numbers": [100], "approve": True},
    {"type": "pause", "paused": True},
    {"type": "add_time", "seconds": 30},
    {"type": "uncover", "uncovered": False},
]
CONSOLE_COMMANDS = [
    {"type": "enter", "player": 0, "choice": {"type": "save"}},
    {"type": "roll", "player": 0, "dice": [6]},
    {"type": "resolve", "ends_match": False},
]


def spoiled(stream, body):
    """One field has an odd value, is missing, or should not be there."""
    field = stream.choice([*body, *body, "extra"])
    if field in body and stream.random() < 0.1:
        return {name: value for name, value in body.items() if name != field}
    return body | {field: stream.choice(ODD_VALUES)}


def garbled(stream, body):
    text = bytearray(json.dumps(body).encode())
    at = stream.randrange(len(text))
    text[at : at + stream.choice([1, 1, 99])] = stream.choice([b"", b'"', b"\\", b"\xc3", b"["])
    return bytes(text)


def nonsense(seed, bodies, many):
    stream = Random(seed)
    yield from MALFORMED
    for _ in range(many):
        body = stream.choice(bodies)
        yield garbled(stream, body) if stream.random() < 0.2 else _bytes(spoiled(stream, body))


def _bytes(body):
    return json.dumps(body).encode()


def refusal(reply):
    assert set(reply.json) == {"error", "message"}
    return reply.status, reply.json["error"]


def next_refusal(socket):
    return until(lambda: json.loads(socket.recv(20)).get("error"))


def notice(reply):
    return reply.status, re.search(r'class="notice"[^>]*>([^<]*)', reply.text)[1]


def nested(levels):
    return {"type": "ready", "stamp": json.loads("[" * (levels - 1) + "]" * (levels - 1))}


# Mistakes


def test_a_code_works_in_any_case_and_with_stray_spaces(server):
    while (code := server.open_room("insider").code).isdigit():
        pass  # It would have no other case.
    spellings = code.lower(), f" {code} ", " ".join(code.capitalize()), f"{code}\u00a0"
    for number, typed in enumerate(map(quote, spellings)):
        for path in f"/?code={typed}", f"/j/{typed}":
            assert server.request("GET", path).headers["Location"] == f"/j/{code}"
        assert server.request("GET", f"/board/{typed}").headers["Location"].endswith(code)
        joined = server.request("POST", f"/api/rooms/{typed}/players", {"name": f"P{number}"})
        assert joined.status == 201


def test_an_unknown_code_or_a_dead_link_says_what_to_do_and_asks_for_the_code(server):
    leaver = server.open_room("insider", NAMES).players[0]
    leaver.post({"type": "leave"})
    for path, advice in {
        "/?code=AAAA": "Check it on the big screen",
        "/j/AAAA": "Check it on the big screen",
        "/board/AAAA": "Check it on the big screen",
        f"/p/{leaver.token}": "Join again",
        f"/p/{leaver.token}/history": "Join again",
        f"/p/{leaver.token[1:]}": "Scan the QR code again",
        "/p/": "Type the room",
    }.items():
        reply = server.request("GET", path)
        status, said = notice(reply)
        assert (status, advice in said, 'name="code"' in reply.text) == (404, True, True), path


def test_a_full_or_locked_room_says_so_before_and_after_the_form_is_sent(server):
    full = server.open_room("insider", [f"P{n}" for n in range(12)])
    locked = server.open_room("insider")
    with big_screen(server, f"/host?room={locked.code}", host_cookie(server)) as host:
        host.post({"type": "change_room", "locked": True})
        until(lambda: "is locked" in server.request("GET", f"/j/{locked.code}").text)
    for room, status, error, advice in (
        (full, 409, "room_full", "This room is full: it seats 12. Ask the host for another room."),
        (locked, 403, "room_locked", "This room is locked. Ask the host to unlock it."),
    ):
        assert notice(server.request("GET", f"/j/{room.code}")) == (200, advice)
        assert notice(server.request("POST", f"/j/{room.code}", b"name=Eva")) == (status, advice)
        reply = server.request("POST", f"/api/rooms/{room.code}/players", {"name": "Eva"})
        assert refusal(reply) == (status, error)


# Limits


def test_a_message_may_have_16_kb_and_8_levels_on_every_way_in(server):
    room = server.open_room("insider", NAMES)
    ada = room.players[0]
    rename = _bytes({"type": "rename", "name": "Eva"})
    assert ada.post(rename.ljust(16_384)).status == 200
    assert refusal(ada.post(rename.ljust(16_385))) == (413, "too_large")
    assert "The limit is 16 kB" in ada.post(rename.ljust(3_000_000)).json["message"]
    assert notice(server.request("POST", f"/j/{room.code}", b"x" * 16_385))[0] == 413
    assert "8 levels" not in ada.post(nested(8)).json["message"]
    assert "8 levels" in ada.post(nested(9)).json["message"]

    large = {"type": "rename", "name": "ž" * 9000}
    for path in f"{ada.path}/live", f"/p/{ada.token}/live":
        with server.socket(path) as socket:
            for command, error in (large, "too_large"), (nested(9), "bad_request"):
                socket.send(json.dumps(command, ensure_ascii=False))
                assert next_refusal(socket) == error
    for path in f"/host?room={room.code}", "/host":
        with big_screen(server, path, host_cookie(server)) as host:
            assert host.refusal_of(large) == "too_large"
            assert host.refusal_of(nested(9)) == "bad_request"


def test_a_word_list_may_have_1_mb(server):
    path, cookie = f"/words/{server.open_room('insider').code}", host_cookie(server)
    assert refusal(server.request("POST", path, b"x" * 1_000_001, cookie)) == (413, "too_large")


def test_a_seat_may_have_16_connections(server):
    ada, bob = server.open_room("insider", ["Ada", "Bob"]).players

    def first_message(player):
        with server.socket(f"{player.path}/live") as socket:
            return json.loads(socket.recv(20))

    with ExitStack() as stack:
        tabs = [stack.enter_context(server.socket(f"{ada.path}/live")) for _ in range(16)]
        assert all("phase" in json.loads(tab.recv(20)) for tab in tabs)
        with server.socket(f"/p/{ada.token}/live") as one_more:
            assert "too many tabs" in json.loads(one_more.recv(20))["message"]
            with pytest.raises(ConnectionClosed):
                one_more.recv(20)
        assert "phase" in first_message(bob)
        tabs[0].close()
        until(lambda: "phase" in first_message(ada))


def test_28_devices_may_wait_for_the_host(server):
    path = f"/ask/{server.open_room('rozvrat').code}"
    assert [server.request("POST", path, b"").status for _ in range(28)] == [303] * 28
    status, said = notice(server.request("POST", path, b""))
    assert (status, "Ask the host to answer them" in said) == (429, True)


def test_500_rooms_may_be_open(tmp_path):
    with RiggedServer(tmp_path / "data") as server:
        rooms = [server.open_room("insider") for _ in range(500)]
        reply = server.request("POST", "/api/rooms", {"game": "insider"}, BEARER)
        assert refusal(reply) == (429, "too_many")
        assert "500 rooms are open" in reply.json["message"]
        assert len({room.code for room in rooms}) == 500
        rooms[0].join("Ada")


def test_a_flood_of_commands_is_refused_for_that_seat_alone(server):
    ada, bob = server.open_room("insider", ["Ada", "Bob"]).players
    errors = []
    with server.socket(f"{ada.path}/live") as socket:
        while "too_many" not in errors:
            assert len(errors) < 50_000
            for _ in range(200):
                socket.send("{}")
            errors += [next_refusal(socket) for _ in range(200)]
    assert errors.index("too_many") >= 1000
    bob.play("ready")
    until(lambda: ada.post({"type": "rename", "name": "Eva"}).status == 200)


@pytest.mark.parametrize(
    ("address", "path"),
    [("192.0.2.1", "/j/{}"), ("192.0.2.2", "/enter?room={}"), ("192.0.2.3", "/debrief/{}")],
)
def test_guessing_codes_is_stopped_for_that_address_alone(server, address, path):
    room = server.open_room("insider", ["Ada"])
    guesser = {"X-Real-Ip": address}  # As a proxy on this machine reports it.

    def guess(code):
        return server.request("GET", path.format(code), headers=guesser)

    assert next(n for n in count() if guess("AAAA").status == 429 or n > 2000) in range(120, 2000)
    # Or the one answer that differs would give the right code away.
    stopped = until(lambda: guess("AAAA") and (r := guess(room.code)).status == 429 and r)
    assert "Wait a moment" in notice(stopped)[1]
    assert server.request("GET", room.players[0].path, headers=guesser).status == 200
    assert server.request("GET", f"/j/{room.code}").status == 200
    host_link = room.links["host_url"].partition(str(server.port))[2]
    for _ in range(3):  # A refusal would leave the key in the address bar.
        guess("AAAA")
        assert server.request("GET", host_link, headers=guesser).status == 302


def test_a_class_of_60_behind_one_address_fits_though_each_mistypes_twice(server):
    school = {"X-Real-Ip": "192.0.2.60"}
    rooms = [server.open_room("rozvrat") for _ in range(5)]
    with ExitStack() as stack:
        for pupil in range(60):
            code = rooms[pupil % 5].code
            assert server.request("GET", "/?code=AAAA", headers=school).status == 404
            assert server.request("GET", f"/j/{code}", headers=school).status == 200
            joined = server.request("POST", f"/j/{code}", f"name=P{pupil}".encode(), school)
            link = f"{joined.headers['Location']}/live"
            phone = server.socket(link, additional_headers=school, max_queue=None)
            assert "regions" in json.loads(stack.enter_context(phone).recv(20))
            assert server.request("GET", "/?code=AAAA", headers=school).status == 404


def test_a_script_plays_200_rounds_at_full_speed(server):
    room = server.open_room("rozvrat", NAMES, round_cap=200).start()
    for _ in range(200):
        for player in room.players:
            player.play("save")
    assert room.players[0].view["ending"] == "capped"


# Nonsense


def test_nonsense_in_place_of_a_room_or_a_player_gets_a_4xx(server):
    settings = {"question_seconds": 9, "word_changes": 1, "traitor": True, "voting": "table"}
    stream = Random(0)
    rooms = [{"game": "rozvrat", "settings": {}}]
    rooms += [{"game": "insider", "settings": spoiled(stream, settings)} for _ in range(60)]
    for path, bodies in {
        "/api/rooms": rooms,
        f"/api/rooms/{server.open_room('insider').code}/players": [{"name": "Eva"}],
    }.items():
        for body in [*map(_bytes, bodies), *nonsense(1, bodies, 120)]:
            reply = server.request("POST", path, body, BEARER)
            assert reply.status == 201 or 400 <= refusal(reply)[0] < 500, body
            assert reply.status != 201 or body not in MALFORMED


@pytest.mark.parametrize(
    ("game", "settings"),
    [("rozvrat", {}), ("insider", {"custom_word": True, "voting": "phones"})],
)
def test_nonsense_in_place_of_a_move_gets_a_4xx_and_changes_nothing(server, game, settings):
    room, stream = server.open_room(game, NAMES, **settings).start(), Random(2)
    for step in range(10):
        player = stream.choice([player for player in room.players if player.document["options"]])
        before = player.document
        options = before["options"].copy()
        for body in nonsense(step, options, 25):
            reply = player.post(body)
            if reply.status == 200:  # Some odd values are legal.
                before = reply.json
                options[:] = before["options"]  # With fresh stamps, or the rest would be stale.
            else:
                assert 400 <= refusal(reply)[0] < 500, body
            if not before["options"] or before["phase"] == "finished":
                break
        assert player.document == before
        if before["phase"] == "finished":
            break
        if before["options"]:
            move = stream.choice(before["options"])
            assert player.post(move | ({"text": "bear"} if "text" in move else {})).status == 200


@pytest.mark.parametrize("path", ["/api/seats/{}/live", "/p/{}/live"])
def test_a_socket_refuses_nonsense_and_stays_open(server, path):
    ada = server.open_room("rozvrat", NAMES).start().players[0]
    moves = [*ada.document["options"], {"type": "rename", "name": "Eva"}]
    with server.socket(path.format(ada.token)) as socket:
        for number, body in enumerate(nonsense(3, moves, 300)):
            socket.send(body.decode(errors="replace") if number % 2 else body)
        socket.send("x" * 20_000)  # Its refusal comes last.
        errors = list(iter(lambda: next_refusal(socket), "too_large"))
        assert len(errors) > 250
        assert "internal" not in errors
        socket.send(json.dumps(ada.options("steal")[0]))
        until(lambda: (ada.view["choice"] or {}).get("type") == "steal")


@pytest.mark.parametrize("page", ["lobby", "match", "console", "overview"])
@pytest.mark.big_screen
def test_a_big_screen_refuses_nonsense(server, page):
    room = server.open_room("rozvrat", NAMES, mode="table", round_seconds=3600)
    path, cookie, commands = f"/host?room={room.code}", host_cookie(server), HOST_COMMANDS
    if page in ("match", "console"):
        room.start()
    if page == "console":
        opened = server.request("POST", f"/console/{room.code}", b"", cookie)
        path, commands = opened.headers["Location"], CONSOLE_COMMANDS
        cookie = {"Cookie": opened.headers["Set-Cookie"].split(";")[0]}
    elif page == "overview":
        path = "/host"
        commands = [{"type": "open_room", "game": "x"}, {"type": "close_room", "code": "AAAA"}]
        commands += [
            {"type": "open_groups_room", "group_id": "x", "rooms_seen": 0},
            {"type": "show_group", "group_id": "x", "part": "members"},
            {"type": "find_groups", "text": "x"},
        ]
    stream, errors = Random(page), []
    with big_screen(server, path, cookie) as screen:
        for odd in [*ODD_VALUES, {1}]:
            screen.post(odd)
            for command in stream.sample(commands, min(4, len(commands))):
                command = command | ({} if page == "overview" else {"stamp": screen.stamp})
                screen.post(command | {stream.choice(list(command)): odd})
            errors += screen.refusals_so_far()  # It brings a fresh stamp too.
        screen.post({"type": "change_room", "address": "\ud800"})  # No database can store it.
        errors += screen.refusals_so_far()
    assert len(errors) > 80
    assert "internal" not in errors
    assert server.request("GET", room.players[0].path).status == 200


def test_odd_addresses_and_headers_never_get_a_500(server):
    room, stream = server.open_room("rozvrat", NAMES), Random(4)
    pieces = ["%ff", "%00", "%0d%0a", "%", "..", "%2f", "[", "{x}", "9" * 3000, room.code, "/"]
    paths = [
        "/{}", "//{}", "/j/{}", "/?code={}", "/ask/{}", "/console/{}", "/rules/{}", "/p/{}",
        "/rules/current?room={}", "/api/rooms/{}",
        "/notebook/rooms/{}", "/analysis?{}",
        "/p/{}/live", "/api/seats/{}", "/api/rooms/{}/players",
        "/enter?key={0}&room={0}", "/board/{}", "/language/{}", "/debrief/{}", "/assets/{}",
        "/static/{}", "/static/extensions/{}", "/components/{}", "/host/ws?{}",
    ]  # fmt: skip
    for number, (path, piece) in enumerate((a, b) for a in paths for b in pieces):
        method = stream.choice(["GET", "GET", "GET", "POST", "HEAD", "PUT"])
        headers = {"X-Real-Ip": f"198.51.100.{number % 200}"}
        body = b"name=%ff&player_id=%00" if method == "POST" else None
        assert server.request(method, path.format(piece), body, headers).status < 500, (path, piece)
    for name in "Host", "Cookie", "Accept-Language", "Authorization", "Origin", "Content-Type":
        for value in "", "[", "[x]", "a:b", "a:99999", "\xff", '=;";lang=\\', "multipart/form-data":
            headers = BEARER | {name: value}
            for path, body in ("/api/rooms", {"game": "insider"}), (f"/j/{room.code}", b"name="):
                assert server.request("POST", path, body, headers).status < 500, (name, value)

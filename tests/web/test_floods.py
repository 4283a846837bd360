"""Too many pages, messages or bytes from one room. `benchmarks/floods.py` has the times."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from bokeh.util.token import generate_jwt_token
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from hiddenroles.web.server.limits import MAX_WAITING_IN_A_ROOM
from tools.evening import NAMES, expect_live
from tools.panel_client import PATIENT, big_screen, host_cookie, session_token

pytestmark = [pytest.mark.big_screen, pytest.mark.slow, pytest.mark.rigged]


def test_five_boards_fit_and_one_past_the_limit_is_asked_to_wait_and_gets_in_later(server, devices):
    room, other = server.open_room("rozvrat", NAMES), server.open_room("rozvrat")
    board = f"/host?board={room.code}"
    with ExitStack() as stack:
        for _ in range(5):
            stack.enter_context(big_screen(server, board))
        server.rig(most_screens=5)  # Filling the real number of places would take half a minute.
        assert server.request("GET", f"/host?board={room.code.lower()}").status == 429
        assert server.request("GET", f"/host?board={other.code}").status == 200
        assert server.request("GET", board, headers=host_cookie(server, room)).status == 200
        page = devices.open("projector", f"{server.url}/board/{room.code}")
        expect(page.get_by_role("alert")).to_contain_text("It will try again by itself")
        expect(page.get_by_role("link", name=f"Join the room {room.code}")).to_be_visible()
    expect_live(page)
    server.rig(most_screens=None)


def test_a_queue_for_one_board_is_bounded_and_others_do_not_stand_in_it(server):
    room, other = server.open_room("rozvrat", NAMES), server.open_room("rozvrat", NAMES)
    reload = f"GET /host?board={room.code} HTTP/1.1\r\nHost: party.test\r\n\r\n".encode()
    with ExitStack() as stack:
        pupils = []
        for _ in range(MAX_WAITING_IN_A_ROOM + 20):
            pupils.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port))))
            pupils[-1].sendall(reload)
        assert server.request("GET", f"/host?board={other.code}").status == 200
        other.players[0].play("ready")
        with pytest.raises(BlockingIOError):  # It is still in the queue.
            pupils[MAX_WAITING_IN_A_ROOM - 1].recv(12, socket.MSG_DONTWAIT)
        assert pupils[-1].recv(12) == b"HTTP/1.1 429"
    assert server.request("GET", f"/host?board={room.code}").status == 200


def test_a_socket_gets_no_page_built_and_one_page_gets_few_sockets(server):
    def connect(token):
        with server.socket("/host/ws", subprotocols=["bokeh", token]) as screen:
            return screen.recv(20)

    token = session_token(server, f"/host?board={server.open_room('rozvrat').code}")
    assert all("ACK" in connect(token) for _ in range(3))
    for refused in token, generate_jwt_token("made-up"), "nonsense":
        with pytest.raises(InvalidStatus, match="403"):
            connect(refused)


def test_a_boards_flood_of_messages_waits_while_its_room_plays_on(server):
    room = server.open_room("rozvrat", NAMES).start()
    with big_screen(server, f"/host?board={room.code}") as board:
        for _ in range(5000):  # Over five minutes' worth.
            board.post({"type": "pulse"})
        room.everyone_plays("save")
        assert room.players[0].view["round"] == 2
        answered = 0
        while answered <= 220:
            answered += board.next_with("alive").count("alive")
        assert answered + board.drain().count("alive") < 2500
        board.drop()


def test_a_board_may_send_little_and_fetch_its_page_once(server):
    path = f"/host?board={server.open_room('rozvrat').code}"
    with big_screen(server, path) as board, pytest.raises(ConnectionClosed):
        board.refusal_of({"type": "x" * 64_000})
    with big_screen(server, path) as board, pytest.raises(ConnectionClosed):
        board.fetch_page()


def test_no_socket_is_compressed_since_safari_breaks_on_that(server):
    room = server.open_room("rozvrat", NAMES)
    token = session_token(server, f"/host?board={room.code}")
    for path, protocols in (
        ("/host/ws", ["bokeh", token]),
        (f"/p/{room.players[0].token}/live", None),
    ):
        with server.socket(path, subprotocols=protocols, **PATIENT) as opened:
            assert "deflate" in opened.request.headers["Sec-WebSocket-Extensions"]
            assert "Sec-WebSocket-Extensions" not in opened.response.headers


@pytest.mark.parametrize("framing", ["Content-Length: 60000000", "Transfer-Encoding: chunked"])
def test_a_huge_body_is_cut_off_on_every_route(server, framing):
    def bytes_taken(path):
        sent = 0
        with socket.create_connection(("127.0.0.1", server.port), 20) as sender:
            sender.sendall(f"POST {path} HTTP/1.1\r\nHost: a\r\n{framing}\r\n\r\n".encode())
            with suppress(ConnectionError):
                while sent < 55_000_000:
                    sender.sendall(b"f4240\r\n" + bytes(1_000_000) + b"\r\n")
                    sent += 1_000_000
        return sent

    paths = "/p/x/live", "/api/seats/x/live", "/host", "/host/ws", "/static/js/bokeh.min.js"
    with ThreadPoolExecutor() as threads:
        taken = threads.map(bytes_taken, [*paths, "/assets/phone.js", "/words/AAAA", "/nowhere"])
        assert max(taken) < 40_000_000  # The system's own buffers take some.


def test_an_upload_that_is_far_too_large_is_told_so_before_it_is_sent(server):
    headers = host_cookie(server) | {"Content-Length": "60000000"}
    reply = server.request("POST", f"/words/{server.open_room('insider').code}", headers=headers)
    assert (reply.status, reply.json["error"]) == (413, "too_large")

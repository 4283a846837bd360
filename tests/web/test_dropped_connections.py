"""Pages behind a network that fails. How soon they recover is in `benchmarks/pages.py`."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from tools.evening import (
    NAMES,
    PATIENCE_MS,
    TWELVE,
    expect_live,
    expect_round,
    open_screens,
    save_on,
    stored,
)
from tools.pages import tap
from tools.relay import Relay
from tools.server import HOST_KEY, until

pytestmark = pytest.mark.rigged

big_screen = pytest.mark.big_screen


@pytest.fixture
def relay(server):
    with Relay(server) as relay:
        yield relay


@pytest.fixture
def room(server):
    return server.open_room("rozvrat", NAMES, round_seconds=3600).start()


def connected_phone(devices, relay, player):
    phone = devices.open("phone")
    heard = []
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda data: heard.append(1)))
    phone.goto(relay.to(player.url))
    until(lambda: phone.title() and heard)
    return phone


def expect_offline(page):
    expect(page.locator("#offline")).to_be_visible()


@big_screen
def test_every_page_says_that_it_is_offline_and_catches_up_by_itself(devices, relay, room):
    pages = open_screens(devices, room, relay.url)
    for number, fault in enumerate([relay.swallow, relay.reset], 2):
        fault()
        room.everyone_plays("save")
        for page in pages.values():
            expect_offline(page)
            expect(page.locator("#title")).to_contain_text(f"Round {number - 1}")
        relay.restore()
        for page in pages.values():
            expect_round(page, number)

    tap(pages["dashboard"], "Pause")
    for page in pages.values():
        expect(page.locator("#hourglass")).to_have_class("paused")


def test_a_phone_that_slept_through_a_change_of_network_catches_up(devices, relay, room):
    phone = connected_phone(devices, relay, room.players[0])
    debugger = phone.context.new_cdp_session(phone)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    relay.swallow()
    room.everyone_plays("save")
    relay.restore()
    debugger.send("Debugger.disable")
    expect_round(phone, 2)


@pytest.mark.parametrize("lost", ["swallow", "swallow_answers"])
def test_a_tap_counts_once_whether_it_or_its_answer_was_lost(devices, relay, server, lost):
    room = server.open_room("insider", TWELVE[:4]).start()
    room.everyone_plays("confirm")
    phone = connected_phone(devices, relay, room.with_role("leader"))
    getattr(relay, lost)()
    tap(phone, "Yes")
    expect_offline(phone)
    assert len(stored(room, "answered")) == (lost == "swallow_answers")
    relay.restore()
    expect(phone.locator("#status")).to_contain_text("Yes 1")
    tap(phone, "No")
    expect(phone.locator("#status")).to_contain_text("No 1")
    assert [event["answer"] for event in stored(room, "answered")] == ["yes", "no"]


def test_a_lost_tap_is_refused_once_its_round_is_over(devices, relay, room):
    phone = connected_phone(devices, relay, room.players[0])
    relay.swallow()
    save_on(phone)
    room.everyone_plays("steal")
    relay.restore()
    expect(phone.locator("#toast")).to_contain_text("The game has moved on")
    expect_round(phone, 2)
    assert room.players[0].view["choice"] is None


def test_a_lost_rename_is_sent_again_and_a_heard_one_is_not(devices, relay, server):
    player = server.open_room("rozvrat", NAMES).players[0]
    phone = connected_phone(devices, relay, player)
    relay.swallow()
    for label in "More", "Rename", "Change my nickname":
        tap(phone, label)
    phone.fill("#name", "Zora")
    tap(phone, "Rename")
    relay.restore()
    expect(phone.locator("#main")).to_contain_text("Zora")

    assert player.post({"type": "rename", "name": "Eva"}).status == 200
    expect(phone.locator("#main")).to_contain_text("Eva")
    relay.reset()
    expect_offline(phone)
    relay.restore()
    expect_live(phone)
    tap(phone, "I'm ready")
    until(lambda: not player.options("ready"))
    assert player.view["name"] == "Eva"


@big_screen
def test_a_big_screen_says_that_a_tap_may_have_been_lost(devices, relay, room):
    dashboard = open_screens(devices, room, relay.url, ["dashboard"])["dashboard"]
    relay.swallow()
    tap(dashboard, "+30 s")
    relay.restore()
    expect(dashboard.locator("#toast")).to_contain_text("your last tap", timeout=PATIENCE_MS)
    assert stored(room, "time_added") == []

    tap(dashboard, "Pause")
    expect(dashboard.locator("#hourglass")).to_have_class("paused")
    dashboard.reload()
    expect_live(dashboard)
    assert dashboard.text_content("#toast") == ""


@big_screen
def test_links_that_died_meanwhile_lead_to_their_friendly_pages(devices, relay, server, room):
    phone, board = open_screens(devices, room, relay.url, ["phone", "board"]).values()
    overview = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    expect(overview.locator("body:not([inert])")).to_be_visible(timeout=PATIENCE_MS)
    relay.swallow()
    overview.locator(f"[data-send*=close_room][data-send*='{room.code}']").click()
    tap(overview, "Confirm")
    until(lambda: server.request("GET", room.players[0].path).status == 404)
    relay.restore()
    expect(phone.get_by_text("This link no longer works")).to_be_visible()
    expect(board.get_by_text("No room has that code")).to_be_visible(timeout=PATIENCE_MS)


@pytest.mark.parametrize(
    ("kind", "path", "fault"),
    [
        ("phone", "/assets/phone.js", "reset"),
        ("board", "/static/extensions/panel/panel.min.js", "reset"),
        ("board", "/static/js/bokeh.min.js", "swallow"),
        ("board", "/host/ws", "reset"),
    ],
)
@big_screen
def test_a_page_survives_a_load_that_fails_midway(devices, relay, room, kind, path, fault):
    page = open_screens(devices, room, relay.url, [kind])[kind]
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.clock.install()
    relay.on_request_for(path, getattr(relay, fault))
    failed = []
    page.on("requestfailed", lambda request: failed.append(request.url))
    page.reload(wait_until="commit")
    until(lambda: relay.sprung)
    room.everyone_plays("save")
    page.clock.fast_forward("00:20")  # A load that hangs is given that long.
    until(lambda: page.evaluate("true") and any(url.endswith("/ping") for url in failed))
    relay.restore()
    expect_round(page, 2)
    room.everyone_plays("save")
    expect_round(page, 3)
    if "/static/" in path:  # The page that lacked a script did complain of it.
        devices.script_errors[:] = [e for e in devices.script_errors if "Bokeh" not in e]


@big_screen
def test_a_screen_that_has_fallen_behind_jumps_to_the_present(devices, server):
    room = server.open_room("rozvrat", TWELVE, open_table=True).start()
    board = devices.open("projector")
    rounds = []

    def note_rounds(frame):
        rounds.extend(map(int, re.findall(r"<h1>Round (\d+)", str(frame))))

    board.on("websocket", lambda socket: socket.on("framereceived", note_rounds))
    board.goto(room.link("board_url"))
    expect_round(board, 1)
    debugger = board.context.new_cdp_session(board)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    for _ in range(10):
        room.everyone_plays("snoop")
        time.sleep(0.15)  # Longer than the server waits to join a burst of taps.
    debugger.send("Debugger.disable")
    expect_round(board, 11)
    assert rounds[-1] == 11
    assert len(set(rounds) - {1, 11}) <= 1


def test_a_socket_repeats_the_page_only_if_that_is_outdated(server):
    room = server.open_room("rozvrat", NAMES)
    link = f"/p/{room.players[0].token}"
    until(lambda: 'id="record"' in server.request("GET", link).text)  # A worker adds it.
    fingerprint = re.search(r'"fingerprint": ?"(\w+)"', server.request("GET", link).text)[1]
    sent = []
    for newcomer in "Zora", "Žofie":
        with server.socket(f"{link}/live?have={fingerprint}") as socket:
            sent.append(json.loads(socket.recv(10))["regions"])
        room.join(newcomer)
    assert sent[0] == {}
    assert "Zora" in sent[1]["main"]

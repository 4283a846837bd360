"""A browser that blocks cookies and site data, as some in-app ones do. The link must be enough."""

import json
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES, expect_live, expect_round, save_on
from tools.pages import BROWSER_FLAGS, SCREENS, expect_chart, holding, tap
from tools.relay import Relay
from tools.server import Player

BLOCKING_PROFILE = {"profile": {"default_content_setting_values": {"cookies": 2}}}
# What that profile does to a page's scripts.
NO_SITE_DATA = """
Object.defineProperty(document, "cookie", { get: () => "", set() {} });
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
"""


class CookielessRelay(Relay):
    def _carry(self, link, source, target):
        def send(data):
            target.sendall(data.replace(b"\r\nSet-Cookie:", b"\r\nNot-Cookie:"))

        super()._carry(link, source, SimpleNamespace(sendall=send, shutdown=target.shutdown))


@pytest.fixture
def relay(server):
    with CookielessRelay(server) as relay:
        yield relay


@pytest.fixture
def blocked(server, devices, playwright, relay, tmp_path):
    """Opens a page. The headless shell has no content settings, so there they are imitated."""
    if chromium := shutil.which("chromium"):
        (tmp_path / "Default").mkdir()
        (tmp_path / "Default" / "Preferences").write_text(json.dumps(BLOCKING_PROFILE))
        context = playwright.chromium.launch_persistent_context(
            tmp_path, executable_path=chromium, args=BROWSER_FLAGS, locale="en-GB"
        )
        origin = server.url
    else:
        context = devices.browser.new_context(locale="en-GB")
        context.add_init_script(NO_SITE_DATA)
        origin = relay.url

    def open_page(screen, url):
        page = context.new_page()
        page.set_viewport_size(dict(zip(("width", "height"), SCREENS[screen], strict=True)))
        page.on("pageerror", lambda error: devices.script_errors.append(str(error)))
        page.goto(url.replace(server.url, origin))
        assert page.evaluate("try { localStorage } catch ({ name }) { name }") == "SecurityError"
        return page

    yield open_page
    assert context.cookies() == []
    context.close()


def join_as(phone, name):
    phone.locator("#name").fill(name)
    phone.locator("form .primary").click()
    expect(phone.locator("#me")).to_have_text(name)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


@pytest.mark.big_screen
def test_the_link_alone_plays_and_watches_both_games(server, blocked):
    room = server.open_room("insider", NAMES[1:])
    board, phone = (
        blocked("projector", room.link("board_url")),
        blocked("phone", room.link("join_url")),
    )
    join_as(phone, "Ada")
    expect_live(board)
    sound = board.get_by_role("button", name="Sound")
    sound.click()
    expect(sound).to_have_attribute("aria-pressed", "false")

    room.get_ready()
    tap(phone, "I'm ready")
    with holding(phone) as card:
        expect(card).to_contain_text("The word")
    phone.reload()
    tap(phone, "I have seen my card")
    room.everyone_plays("confirm")
    expect(board.locator("#title")).to_contain_text("Questions")
    everyone = [*room.players, Player(server, "Ada", phone.url.rpartition("/")[2])]
    insider = next(player for player in everyone if player.view["role"] == "insider")
    room.send("guessed", player=insider.name)
    for step in "end_discussion", "carry_on", "reveal":
        room.send(step)
    for page in board, phone:
        expect(page.locator("#title")).to_contain_text("The reveal")

    room.send("switch_game", game="rozvrat")
    room.send("change_settings", settings={"round_cap": 1})
    room.get_ready()
    tap(phone, "I'm ready")
    expect_round(board, 1)
    save_on(phone)
    room.everyone_plays("save")
    expect(board.locator("#title")).to_contain_text("The reveal")
    room.send("stop_showing")
    expect_chart(board.locator(".heatmap"))
    follow(phone, "What really happened")
    follow(phone, "Back")
    expect(phone.locator("#me")).to_have_text("Ada")


def test_each_way_back_finds_the_seat_until_its_link_ends(server, blocked):
    room = server.open_room("insider")
    phone = blocked("phone", room.link("join_url"))
    follow(phone, "Česky")
    join_as(phone, "Ada")
    for name in "Pravidla", "Jak se hraje":
        follow(phone, name)
        phone.locator("nav .grow a").click()
        expect(phone.locator("#me")).to_have_text("Ada")
    follow(phone, "English")
    tap(phone, "More")
    expect(phone.get_by_text("blocks cookies, so the phone cannot be shared")).to_be_visible()
    expect(phone.get_by_text("Add a player on this phone")).to_be_hidden()
    for label in "Leave the room", "Leave for good":
        tap(phone, label)
    follow(phone, f"Back to the room {room.code}")
    join_as(phone, "Eva")


def test_a_player_whose_tab_has_closed_gets_the_seat_back(server, blocked):
    room = server.open_room("insider", NAMES).start()
    role = room.players[0].view["role"]
    phone = blocked("phone", room.link("join_url"))
    phone.get_by_text("I already have a seat").click()
    tap(phone, "Ada")
    number = int(phone.locator(".number").inner_text())
    follow(phone, "Česky")
    follow(phone, "English")
    expect(phone.locator(".number")).to_have_text(str(number))
    room.send("answer_request", number=number, approve=True)
    with holding(phone) as card:
        expect(card.locator("h2")).to_have_text(role.title())


@pytest.mark.big_screen
def test_the_hosts_page_and_the_console_say_that_they_need_cookies(server, devices, blocked):
    room = server.open_room("rozvrat")
    for url in room.link("host_url"), f"{server.url}/console/{room.code}":
        page = blocked("projector", url)
        expect(page.get_by_text("This browser blocks cookies")).to_be_visible()
        expect(page.get_by_role("button")).to_have_count(0)
    ordinary = devices.open("phone", f"{server.url}/console/{room.code}")
    expect(ordinary.get_by_text("This browser blocks cookies")).to_be_hidden()
    expect(ordinary.get_by_role("button")).to_be_visible()

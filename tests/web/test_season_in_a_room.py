"""The projected standings, a phone's own record, and the name that a returning phone offers."""

import json
import re
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from tests.support.club import SURE_HIT
from tools.evening import expect_live
from tools.pages import next_step, tap
from tools.server import Server, until


@pytest.fixture(scope="module")
def club_server(tmp_path_factory):
    """Of its own, since everyone who has played on a server is in its season."""
    with Server(tmp_path_factory.mktemp("club") / "data") as server:
        yield server
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


def win(room, winner):
    room.start()
    winner.play("rozvrat")
    room.send("carry_on")
    room.send("stop_showing")


@pytest.mark.big_screen
def test_the_host_projects_the_season_and_each_phone_has_its_own_record(club_server, devices):
    earlier = club_server.open_room("rozvrat", ["Zora", "Anna", "Bob"], **SURE_HIT)
    win(earlier, earlier.players[0])
    earlier.send("close")
    room = club_server.open_room("rozvrat", ["Anna", "<b>Cyril", "Dana"], **SURE_HIT)
    anna, cyril, _dana = room.players
    host = devices.open("projector", room.link("host_url"), reduced_motion="reduce")
    phone = devices.open("phone", anna.url)
    expect(phone.locator("#record")).to_contain_text("0/1")
    with club_server.socket(f"/p/{cyril.token}/live") as socket:
        until(
            lambda: "Your record starts" in json.loads(socket.recv(20))["regions"].get("main", "")
        )

    win(room, anna)
    expect(phone.locator("#record")).to_contain_text("1/2")
    expect(phone.locator("#record")).to_contain_text(re.compile(r"\+\d+ tonight"))
    assert "Zora" not in phone.content()
    expect_live(host)
    expect(host.get_by_role("button", name="Show the lobby")).to_be_visible()
    tap(host, "Standings")
    rows = host.locator(".standings li")
    expect(rows.filter(has_text="Anna")).to_contain_text("1/2")
    expect(rows.filter(has_text="<b>Cyril")).to_contain_text("new")
    expect(rows.filter(has_text="someone from another table").first).to_be_visible()
    board = club_server.request("GET", f"/notebook/rooms/{room.code}", None, room.bearer).text
    assert "someone from another table" in board
    assert "Zora" not in board

    tap(host, "The season's start")
    host.get_by_label("Or from this day:").fill("2020-09-01")
    tap(host, "Count from it")
    expect(host.locator(".standings")).to_contain_text("Since 2020-09-01 · 2 matches · 5 people")
    expect(phone.locator("#record")).to_contain_text("Since 2020-09-01")
    with next_step(host):
        room.start()
    expect(host.locator(".standings")).to_have_count(0)
    expect(phone.locator("#record")).to_have_count(0)


def test_a_phone_offers_its_last_name_in_another_room_after_a_rename(server, devices):
    first, second = server.open_room("insider"), server.open_room("rozvrat")
    phone = devices.open("phone", first.link("join_url"))
    phone.get_by_label("Your nickname").fill("Anna")
    tap(phone, "Join")
    tap(phone, "More")
    phone.get_by_label("A new nickname").fill('Anička; "|:')
    with phone.expect_response("**/renamed"):
        tap(phone, "Rename")
    phone.goto("about:blank")
    first.send("close")
    phone.goto(second.link("join_url"))
    expect(phone.get_by_label("Your nickname")).to_have_value('Anička; "|:')
    tap(phone, "Join")
    expect(phone.locator("#me")).to_have_text('Anička; "|:')


class PlainPhone:
    def __init__(self, server):
        self.origin = f"http://127.0.0.1:{server.port}"
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def page(self, room, query="", **form):
        body = urlencode(form).encode() or None
        with self.opener.open(f"{self.origin}/j/{room.code}{query}", body) as reply:
            return reply.read().decode()

    def offers(self, room, query=""):
        """What its field holds, and the names on its buttons."""
        page = self.page(room, query)
        field, *buttons = (part.partition('"')[0] for part in page.split('name="name" value="')[1:])
        return field, buttons


def test_a_shared_phone_offers_its_owner_first_and_its_guests_beside(server):
    phone, rooms = PlainPhone(server), [server.open_room("insider") for _ in range(4)]
    assert phone.offers(rooms[0]) == ("", [])
    phone.page(rooms[0], name="Anna")
    assert phone.offers(rooms[0], "?add=1") == ("", [])
    phone.page(rooms[0], "?add=1", name="Bob")

    assert phone.offers(rooms[1]) == ("Anna", ["Bob"])
    phone.page(rooms[1], name="Anča")
    assert phone.offers(rooms[1], "?add=1") == ("", ["Bob"])
    assert phone.offers(rooms[2]) == ("Anča", ["Bob"])
    rooms[3].join("anča")
    assert phone.offers(rooms[3]) == ("", ["Bob"])


def test_a_damaged_cookie_offers_nothing(server):
    room = server.open_room("insider")
    reply = server.request(
        "GET", f"/j/{room.code}", None, {"Cookie": "names=|:|a:%00|b:" + "x" * 99}
    )
    assert reply.status == 200
    assert 'name="name" value=""' in reply.text

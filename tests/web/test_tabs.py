"""A room's title on its pages and in their tabs, and closing it from the big screens."""

import re

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES, expect_live
from tools.pages import tap
from tools.server import HOST_KEY, Room

TITLE = "7.B </title> $& {{x}}"


@pytest.mark.big_screen
def test_a_title_reaches_every_tab_and_closing_warns_of_a_match_begun_meanwhile(server, devices):
    host = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    expect(host).to_have_title("All rooms · hiddenroles")
    host.get_by_label("The room's title").fill("Friday")
    host.get_by_role("button", name="Party").click()
    expect(host).to_have_title("Friday · Rozvrat · Dashboard")
    room = Room(server, {"code": host.url.rpartition("=")[2]})
    for name in NAMES:
        room.join(name)
    room.start().send("end_match")
    pages = {
        "Rozvrat · Dashboard": host,
        "Rozvrat": devices.open("phone", room.players[0].url),
        "Rozvrat · Join": devices.open("phone", f"{server.url}/j/{room.code}"),
        "Rozvrat · Debrief": devices.open("phone", f"{server.url}/debrief/{room.code}"),
    }
    expect(pages["Rozvrat · Debrief"]).to_have_title("Friday · Rozvrat · Debrief")
    expect_live(host)
    tap(host, "Room")
    host.get_by_label("The room's title").fill(TITLE)
    host.keyboard.press("Enter")
    for rest, page in pages.items():
        expect(page).to_have_title(f"{TITLE} · {rest}")

    tap(host, "Close the room")
    expect(host.locator("#confirm[open]")).to_contain_text("Close this room?")
    room.start()
    expect(host.locator("#title")).to_contain_text("Round 1")
    tap(host, "Confirm")
    expect(host.locator("#confirm[open]")).to_contain_text("count as abandoned")
    assert room.call().json["phase"] == "choosing"

    host.goto(f"{server.url}/host")
    listed = host.locator(f".rooms [data-key='{room.code}']")
    expect(listed).to_contain_text(TITLE)
    listed.get_by_role("button", name="Close").click()
    expect(host.locator("#confirm[open]")).to_contain_text("count as abandoned")
    tap(host, "Confirm")
    expect(listed).to_have_count(0)


def test_each_page_names_its_tab_before_any_script_runs(server):
    def tab(path):
        return re.search("<title[^>]*>(.*?)</title>", server.request("GET", path).text)[1]

    room = server.open_room("rozvrat", NAMES)
    assert tab("/") == "Join a game · hiddenroles"
    assert tab("/rules/rozvrat") == "Rules · Rozvrat"
    assert tab(f"/j/{room.code}") == f"{room.code} · Rozvrat · Join"
    room.send("change_room", title="<b>7.B")
    assert tab(f"/host?board={room.code}") == "&lt;b&gt;7.B · Rozvrat · Board"
    assert tab(f"/p/{room.players[0].token}") == "&lt;b&gt;7.B · Rozvrat"
    assert tab(f"/slides/current?room={room.code}") == "&lt;b&gt;7.B · Rozvrat · How to play"

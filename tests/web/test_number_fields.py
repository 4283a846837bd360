"""No field drops a decimal point or a comma, and so takes another number than was typed."""

import pytest
from playwright.sync_api import expect

from tools.evening import open_screens
from tools.pages import next_step, tap
from tools.server import HOST_KEY

pytestmark = pytest.mark.big_screen


def type_into(field, keys):
    field.select_text()
    field.press_sequentially(keys)
    field.blur()


def test_the_lab_refuses_a_fraction(server, devices):
    page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    page.goto(f"{server.url}/analysis?tab=lab")
    for typed in "2.5", "1,5":
        type_into(page.get_by_label("Round limit"), typed)
        expect(page.get_by_label("Round limit")).to_have_value(typed)
    tap(page, "Simulate")
    expect(page.get_by_text("“Round limit” takes a whole number, not “1,5”.")).to_be_visible()


def test_the_lobby_refuses_a_fraction_and_keeps_its_setting(server, devices):
    room = server.open_room("rozvrat", round_cap=30)
    page = devices.open("projector", room.link("host_url"))
    tap(page, "Game and settings")
    type_into(page.get_by_label("Round limit"), "2.5")
    expect(page.get_by_text("“Round limit” takes a whole number, not “2.5”.")).to_be_visible()
    expect(page.get_by_label("Round limit")).to_have_value("30")
    assert room.call().json["settings"]["round_cap"] == 30


def test_the_console_takes_no_fraction_for_a_die(server, devices):
    room = server.open_room("rozvrat", ["Ada", "Bob", "Cyril"], mode="table")
    console = open_screens(devices, room, server.url, ["console"])["console"]
    with next_step(console):
        tap(console, "Start the match")
    for seat, names in enumerate([("6 ", "Bob"), ("3 ",), ("3 ",)]):
        for name in names:
            with next_step(console):
                console.locator(".entry").nth(seat).get_by_role("button", name=name).click()
    type_into(console.locator("[name=dice]"), "1,5")
    expect(console.locator("[name=dice]:invalid")).to_have_value("1,5")
    type_into(console.locator("[name=dice]"), "15")
    with next_step(console):
        tap(console, "Enter")
    expect(console.locator("form .signal")).to_have_text("Failure")

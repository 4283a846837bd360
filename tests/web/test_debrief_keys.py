import pytest
from playwright.sync_api import expect

from tests.support.debrief_keys import (
    expect_keys_to_turn,
    expect_keys_to_turn_and_close_the_debrief,
)
from tools.pages import tap
from tools.server import HOST_KEY

pytestmark = pytest.mark.big_screen


def test_the_arrows_turn_the_debrief_and_escape_closes_it_wherever_it_opens(server, devices):
    room = server.open_room("rozvrat", ["Anna", "Bára", "Cyril"], round_cap=1).start()
    room.everyone_plays("save")
    page = devices.open("projector", room.link("host_url"))
    tap(page, "What really happened")
    expect_keys_to_turn_and_close_the_debrief(page)
    page.keyboard.press("d")  # The dashboard has the keys again.
    expect(page.locator("#debrief iframe")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#debrief[open], #debrief iframe")).to_have_count(0)

    page.goto(f"{server.url}/enter?key={HOST_KEY}")
    page.get_by_role("link", name="Analysis").click()
    tap(page, "Debrief")
    expect_keys_to_turn_and_close_the_debrief(page)

    page.goto(f"{server.url}/debrief/{room.code}?back=1")
    expect_keys_to_turn(page, page)
    page.keyboard.press("Escape")
    page.wait_for_url(f"**/j/{room.code}")

"""The red border of a big screen's last seconds."""

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES, open_screens
from tools.server import until

pytestmark = pytest.mark.big_screen

BORDER = "(glass) => getComputedStyle(glass.parentElement, '::after').animationName"


def test_the_red_border_goes_with_the_hourglass(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=30)
    glass = open_screens(devices, room, server.url, ["board"])["board"].locator("#hourglass")
    room.start()
    until(lambda: glass.evaluate(BORDER) == "glow")
    room.send("end_match")
    expect(glass).to_be_hidden()
    assert glass.evaluate(BORDER) == "none"

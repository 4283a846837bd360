"""A browser that is too old gets one sentence. Chromium plays it, with features taken away."""

import re

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES
from tools.pages import tap
from tools.server import HOST_KEY

ON_A_PHONE = re.compile(r"^This browser is too old for the game: .* share a friend's phone\.$")
ON_A_BIG_SCREEN = re.compile(r"^This browser is too old for this page: .* in another one\.$")
NO_DIALOG = "delete window.HTMLDialogElement;"
NO_ADOPTED_SHEETS = "delete Document.prototype.adoptedStyleSheets;"
NEWER_SYNTAX = r"=>|`|\?\.|\?\?|\.\.\.|\b(let|const|class|async|await|of)\b|,\s*\)|\(\s*[{[]"


def without_style(feature):
    return f"CSS.supports = (condition) => !condition.includes('{feature}');"


def open_with(devices, screen, lack, url):
    page = devices.open(screen)
    page.add_init_script(lack)
    page.goto(url)
    return page


def expect_only(page, sentence):
    expect(page.locator("body")).to_have_text(sentence, use_inner_text=True)
    expect(page.locator("button:visible, input:visible, a:visible")).to_have_count(0)
    assert not page.evaluate("document.body.inert")  # A screen reader would skip it.


@pytest.mark.parametrize("lack", [NO_DIALOG, without_style(":is"), "delete window.CSS;"])
def test_an_old_phone_is_told_before_it_takes_a_seat(server, devices, lack):
    room = server.open_room("insider", NAMES)
    phone = open_with(devices, "phone", lack, f"{server.url}/j/{room.code}")
    expect_only(phone, ON_A_PHONE)
    phone.goto(room.players[0].url)
    expect_only(phone, ON_A_PHONE)


def test_a_phone_needs_less_than_a_big_screen(server, devices):
    room = server.open_room("insider", NAMES)
    lack = NO_ADOPTED_SHEETS + without_style(":has")
    phone = open_with(devices, "phone", lack, room.players[0].url)
    tap(phone, "I'm ready")
    expect(phone.get_by_role("button", name="Wait, not yet")).to_be_visible()
    expect(phone.locator("#too-old")).to_be_hidden()


@pytest.mark.big_screen
@pytest.mark.parametrize("lack", [NO_ADOPTED_SHEETS, without_style("dvh"), without_style(":has")])
def test_an_old_big_screen_is_told(server, devices, lack):
    page = devices.open("projector")
    page.add_init_script(lack)
    page.route("**/*.js*", lambda route: route.fulfill(body=""))  # As if it could not read them.
    page.goto(f"{server.url}/enter?key={HOST_KEY}")
    expect_only(page, ON_A_BIG_SCREEN)
    devices.script_errors[:] = [error for error in devices.script_errors if "Bokeh" not in error]


def test_the_debrief_tells_an_old_browser_too(server, devices):
    room = server.open_room("rozvrat", NAMES, round_cap=1).start()
    room.everyone_plays("save")
    url = f"{server.url}/debrief/{room.code}"
    expect(devices.open("projector", url).locator("#too-old")).to_be_hidden()
    for lack in NO_ADOPTED_SHEETS, without_style(":has"):
        expect_only(open_with(devices, "projector", lack, url), ON_A_BIG_SCREEN)


@pytest.mark.parametrize(("lack", "probes"), [(NO_DIALOG, False), ("", True)], ids=["old", "new"])
def test_only_a_new_browser_tries_again_when_its_script_fails(server, devices, lack, probes):
    phone = devices.open("phone")
    phone.clock.install()
    # A reload begins with a probe of the server, which is noted here and never answered.
    phone.add_init_script(lack + "window.fetch = () => new Promise(() => (window.probed = true));")
    phone.route("**/assets/phone.js", lambda route: route.abort())
    phone.goto(server.url)
    phone.clock.run_for("01:00")
    assert phone.evaluate("'probed' in window") == probes


def test_the_check_has_no_syntax_from_after_2009(server):
    script = re.search(r"<script>(.*?)</script>", server.request("GET", "/").text, re.DOTALL)[1]
    assert "tooOld" in script
    assert not re.search(NEWER_SYNTAX, re.sub(r"// .*", "", script))

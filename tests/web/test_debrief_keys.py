import pytest
from playwright.sync_api import expect

from tests.support.debrief_keys import (
    expect_keys_to_turn,
    expect_keys_to_turn_and_close_the_debrief,
)
from tools.pages import finish_drawing, tap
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


@pytest.fixture(scope="module")
def ended(shared_server):
    room = shared_server.open_room("rozvrat", ["Anna", "Bára", "Cyril"], round_cap=1).start()
    room.everyone_plays("save")
    return room


def test_back_closes_the_debrief_and_leaves_no_step_behind(server, devices, ended):
    page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    rooms, opened = page.url, page.locator("#debrief[open]")
    step = "navigation.currentEntry.index"

    for url, label in (
        (f"{server.url}/analysis", "Debrief"),
        (ended.link("host_url"), "What really happened"),
    ):
        page.goto(url)
        for close in page.go_back, lambda: tap(page, "Close"), page.go_back:
            before = page.evaluate(step)
            tap(page, label)
            expect(page.frame_locator("#debrief iframe").get_by_role("tab").first).to_be_visible()
            close()
            expect(opened).to_have_count(0)
            page.wait_for_function(f"{step} === {before}")
            expect(page.locator("#debrief iframe")).to_have_count(0)
            finish_drawing(page)
            assert page.text_content("#toast") == ""
        page.go_back()
        page.wait_for_url(rooms)


def test_a_debrief_whose_frame_gets_its_size_late_takes_the_wide_layout(server, devices, ended):
    html = server.request("GET", f"/debrief/{ended.code}?download=1").text
    page = devices.open("projector")
    page.set_content('<iframe style="width:0;height:0"></iframe>')
    grow = "<script>frameElement.style.cssText = 'width:1200px;height:680px'; innerWidth</script>"
    late = html.replace("<body>", f"<body>{grow}<script>compact.matches</script>", 1)
    page.locator("iframe").evaluate("(frame, html) => (frame.srcdoc = html)", late)
    debrief = page.frame_locator("iframe")
    expect(debrief.get_by_role("tab").first).to_be_visible()
    expect(debrief.locator("html")).to_have_class("framed")
    for width, classes in (400, "framed compact"), (1200, "framed"):
        page.locator("iframe").evaluate(f"(frame) => (frame.style.width = '{width}px')")
        expect(debrief.locator("html")).to_have_class(classes)

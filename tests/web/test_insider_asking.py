"""No single tap ends a match of Zasvěcenec or shows a secret, in Chromium."""

import pytest
from playwright.sync_api import expect

from tools.pages import tap
from tools.server import until

NAMES = ["Ada", "Bořek", "Cyril", "Dana"]


def test_a_thumb_on_its_way_to_the_guess_still_finds_it_when_the_sand_runs_out(server, devices):
    places = []
    for seconds, heading in (300, "Questions"), (1, "The sand has run out"):
        room = server.open_room("insider", NAMES, question_seconds=seconds).start()
        room.send("carry_on")
        phone = devices.open("phone", room.with_role("leader").url)
        expect(phone.locator("h1")).to_have_text(heading)
        places.append(phone.get_by_role("button", name="The word is guessed").bounding_box())
    assert places[0] == places[1]


def open_leaders_taps(surface, room, devices):
    """The page, and how to tap one of the Leader's buttons on it."""
    leader = room.with_role("leader")
    if surface == "Leader's phone":
        page = devices.open("phone", leader.url)
        return page, lambda label: tap(page, label)
    if surface == "dashboard":
        page = devices.open("projector", room.link("host_url"))
        return page, lambda label: (tap(page, "Tap for the Leader"), tap(page, label))
    host = room.with_role("civilian")
    page = devices.open("phone", host.url)
    host.post({"type": "ask_to_host"})
    room.send("answer_request", number=int(page.locator(".code").inner_text()), approve=True)
    tap(page, "Host")
    page.get_by_text("Tap for the Leader").click()
    return page, lambda label: tap(page, label)


@pytest.mark.parametrize(
    ("surface", "label"),
    [
        ("Leader's phone", "Not guessed"),
        ("Leader's phone", "Turn all the cards"),
        ("host's phone", "Not guessed"),
        pytest.param("dashboard", "Not guessed", marks=pytest.mark.big_screen),
    ],
)
def test_the_tap_that_ends_a_match_asks_and_says_so(server, devices, surface, label):
    room = server.open_room("insider", NAMES, question_seconds=1).start()
    leader = room.with_role("leader")
    room.send("carry_on")
    until(lambda: leader.phase == "time_up")
    if label == "Turn all the cards":
        leader.play("guessed")
        leader.play("end_discussion")
        leader.play("hands", majority=True)
    page, tap_for_the_leader = open_leaders_taps(surface, room, devices)
    tap_for_the_leader(label)
    expect(page.locator("#confirm[open]")).to_contain_text("ends the match, and cannot be undone")
    assert leader.phase != "finished"
    tap(page, "Confirm")
    until(lambda: leader.phase == "finished")

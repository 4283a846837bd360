"""The most telling question reaches the board and the phones with the reveal, and no sooner."""

import pytest
from playwright.sync_api import expect

from tools.evening import LONG_NAMES, open_screens

FITS = "(stage) => stage.scrollHeight <= stage.clientHeight + 1"


@pytest.mark.big_screen
def test_the_punchline_comes_with_the_reveal(server, devices):
    room = server.open_room("insider", LONG_NAMES, questions="typed", custom_word=True).start()
    leader, insider, civilian = map(room.with_role, ("leader", "insider", "civilian"))
    leader.play("set_word", "dog")
    room.everyone_plays("confirm")
    for asker, move, text in (
        (civilian, "ask", "Is it alive?"),
        (insider, "ask", "Is it a pet?"),
        (civilian, "guess", "dog"),
    ):
        asker.play(move, text)
        leader.play("answer", answer="yes")
    leader.play("end_discussion")
    leader.play("hands", majority=True)
    board = open_screens(devices, room, server.url, ["board"])["board"]
    phone = devices.open("phone", insider.url)
    for page in board, phone:
        expect(page.get_by_text("now turns all the cards").first).to_be_attached()
        expect(page.get_by_text("estimate")).to_have_count(0)

    leader.play("reveal")
    expect(board.locator(".punchline")).to_contain_text("Is it a pet?")
    assert board.locator("#stage").evaluate(FITS)
    for told in "It cut the possible words from", "The most telling question was also your best.":
        expect(phone.get_by_text(told)).to_be_visible()

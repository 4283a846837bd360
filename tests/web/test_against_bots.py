"""One person sets up a match of Zasvěcenec against bots, with a laptop alone."""

from playwright.sync_api import expect

from tools.pages import scrollbars, tap


def test_a_few_taps_lead_from_an_empty_lobby_to_a_match_against_four_bots(server, devices):
    room = server.open_room("insider", custom_word=True)
    host = devices.open("projector", room.link("host_url"))
    tap(host, "Play against bots")
    tap(host, "Normal bot", exact=False)
    expect(host.locator("dialog[open]")).to_have_count(0)
    expect(host.get_by_text("A custom word waits until the bots have left.")).to_be_visible()
    with host.context.expect_page() as opened:
        host.get_by_role("link", name="Play in a new tab").click()
    seat = opened.value
    seat.get_by_role("textbox").fill("Ada")
    seat.keyboard.press("Enter")
    tap(seat, "I'm ready")
    expect(host.get_by_role("button", name="End the match")).to_be_visible()
    assert [player["bot"] for player in room.call().json["players"]] == [*["normal"] * 4, None]


def test_the_settings_that_bots_need_are_fixed_until_they_leave(server, devices):
    room = server.open_room("insider", custom_word=True)
    room.send("add_bot", bot="easy")
    host = devices.open("projector", room.link("host_url"))
    tap(host, "Game and settings")
    questions, custom_word = (
        host.get_by_label("Questions", exact=True),
        host.get_by_label("Custom word"),
    )
    expect(questions).to_be_disabled()
    expect(questions.locator("option:checked")).to_have_text("Typed")
    expect(custom_word).not_to_be_checked()
    assert not scrollbars(host)
    room.send("sit_out", player="easy-1")
    expect(questions).to_be_enabled()
    expect(questions.locator("option:checked")).to_have_text("Out loud")
    expect(custom_word).to_be_checked()

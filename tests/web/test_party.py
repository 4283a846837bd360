"""What makes it a party, in a real browser: the pad, the host's phone, keys, voice and shows."""

import re
import time
from io import BytesIO

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from tools.evening import NAMES, expect_live, expect_round, open_screens, save_on, stored, topple
from tools.pages import tap, tap_and_confirm
from tools.server import HOST_KEY, until

FAKE_VOICES = """
window.said = [];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => VOICES, addEventListener() {}, cancel() {},
  speak: ({ text, voice }) => said.push([voice.name, text]),
} });"""


def test_the_pad_counts_every_tap_hides_and_outlasts_a_drop_and_a_reload(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    ada, phone = room.players[0], devices.open("phone", room.players[0].url)
    tap(phone, "Notes")
    counter = phone.get_by_role("group", name="Bob: I hold")
    plus, number = counter.get_by_role("button", name="+"), counter.locator("output")
    plus.click(click_count=3)
    expect(number).to_have_text("3")
    expect(number).to_have_text("•")

    phone.context.set_offline(True)
    expect(phone.locator("#offline")).to_be_visible()
    tap(phone, "Close")
    save_on(phone)
    tap(phone, "Notes")
    plus.click(click_count=2)
    counter.get_by_role("button", name="−").click()
    phone.context.set_offline(False)
    until(lambda: ada.view["notes"] == [{"player": "Bob", "count": "mine", "secrets": 4}])
    assert ada.view["choice"] == {"type": "save"}

    phone.reload()
    tap(phone, "Notes")
    expect(number).to_have_text("•")
    phone.get_by_text("Hold to see your notes").hover()
    phone.mouse.down()
    expect(phone.locator("#pad output")).to_have_text(["4", "?", "?", "?"])
    phone.mouse.up()
    assert number.text_content() == "•"


def test_a_phone_buzzes_once_for_each_round_and_not_for_a_reload(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    phone = devices.open("phone")
    phone.add_init_script("window.buzzes = 0; navigator.vibrate = () => (buzzes += 1)")
    phone.goto(room.players[0].url)
    for number in 2, 3:
        room.everyone_plays("snoop", risky=False)
        expect_round(phone, number)
    room.players[0].play("save")
    expect(phone.get_by_text("Your choice is in.")).to_be_visible()
    assert phone.evaluate("buzzes") == 2


def test_while_the_dice_roll_the_victims_phone_looks_like_any_other(server, devices):
    room = server.open_room("rozvrat", NAMES, leaks_from=1, news=True).start()
    phone = devices.open("phone", room.players[2].url)
    phone.clock.install()
    phone.clock.pause_at(time.time() + 60)
    topple(room, room.players[0], "Cyril")
    expect(phone.locator("#status")).to_contain_text("Cyril falls, and Ada is behind it.")
    assert phone.evaluate("document.elementFromPoint(180, 150).id") == "suspense"
    phone.clock.run_for(1600)
    expect(phone.locator("#suspense")).to_be_hidden()


def test_whoever_goes_off_to_read_the_slides_is_not_ready(server, devices):
    ada = server.open_room("rozvrat", NAMES).players[0]
    phone = devices.open("phone", ada.url)
    tap(phone, "I'm ready")
    expect(phone.get_by_role("button", name="Wait, not yet")).to_be_visible()
    phone.get_by_role("link", name="How to play").click()
    expect(phone.locator(".art").first).to_be_visible()
    until(lambda: ada.options("ready"))


def test_a_fallen_player_predicts_and_then_looks(server, devices):
    room = server.open_room("rozvrat", NAMES, leaks_from=1, ghosts=True).start()
    topple(room, room.players[0], "Cyril")
    phone = devices.open("phone", room.players[2].url)
    tap(phone, "Will win: Ada")
    expect(phone.get_by_role("button", pressed=True)).to_have_text("Will win")
    tap_and_confirm(phone, "Become a ghost", exact=False)
    expect(phone.get_by_text("You are a ghost.")).to_be_visible()
    expect(phone.locator(".seen")).to_be_hidden()
    room.send("carry_on")
    phone.get_by_text("Hold for the matrix").hover()
    phone.mouse.down()
    expect(phone.locator(".seen:visible td")).to_have_text(["", "·", "21", "21", "·"])
    assert [tip["pick"] for tip in stored(room, "predicted")] == [0]


@pytest.mark.big_screen
def test_the_hosts_phone_runs_the_projector_until_it_is_revoked(server, devices):
    room = server.open_room("rozvrat", NAMES, round_cap=1)
    phone, dashboard = open_screens(devices, room, server.url, ["phone", "dashboard"]).values()
    tap(phone, "More")
    tap(phone, "I am the host")
    expect(dashboard.locator(".request")).to_contain_text(phone.locator(".code").inner_text())
    tap_and_confirm(dashboard, "Approve")
    tap(phone, "Host")
    tap(phone, "How to play")
    expect(dashboard.locator(".slide")).to_be_visible()
    tap(phone, "Next")
    expect(dashboard.locator(".slide")).to_have_attribute("data-key", "slide-2")
    tap(phone, "Enough, let's play")
    tap_and_confirm(phone, "Start now")
    expect_round(dashboard, 1)
    expect(phone.locator("#hosting")).not_to_contain_text("Uncover")
    tap_and_confirm(phone, "Carry on")

    phone.get_by_text("The debrief on the big screen").click()
    offered = phone.locator("#hosting details[open] button").all_inner_texts()
    debrief = dashboard.frame_locator(".debrief-page")
    for name in "Tactics", "Evening":
        tap(phone, name)
        expect(debrief.get_by_role("tab", selected=True)).to_have_text(name)
    assert debrief.get_by_role("tab").all_inner_texts() == offered
    tap(phone, "Close the debrief")
    expect(dashboard.locator(".debrief-page")).to_have_count(0)

    tap(dashboard, "Room")
    tap(dashboard, "Revoke the host's phone")
    expect(phone.locator("#host-menu")).to_have_count(0)
    phone.get_by_role("link", name="What really happened").click()
    phone.get_by_role("link", name="Back").click()
    expect(phone.get_by_role("button", name="Play again")).to_be_visible()


@pytest.mark.big_screen
def test_a_room_opens_by_the_book_or_as_a_party_and_keys_run_it(server, devices):
    dashboard = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    options = dashboard.locator(".invite ~ .summary p").first
    tap(dashboard, "By the book", exact=False)
    expect(options).to_have_text("By the book")
    dashboard.goto(f"{server.url}/host")
    tap(dashboard, "Party", exact=False)
    expect(options).to_have_text("Party · First strike · Leaks from round: 15 · News house rules")
    expect_live(dashboard)
    press = dashboard.keyboard.press
    press("t")
    expect(dashboard.locator(".slide")).to_be_visible()
    press("PageDown")
    expect(dashboard.locator(".slide")).to_have_attribute("data-key", "slide-2")
    press("Escape")
    expect(dashboard.locator(".invite")).to_be_visible()
    press("?")
    expect(dashboard.locator("dialog[open]")).to_contain_text("Practice round")
    press("Escape")
    press("g")
    limit = dashboard.get_by_label("Round limit")
    limit.click()
    press("h")  # Typing is no shortcut.
    expect(limit).to_have_value("h")
    expect(dashboard.get_by_role("button", name="Allow the start")).to_have_count(0)

    room = server.open_room("rozvrat", NAMES).start()
    dashboard.goto(room.link("host_url"))
    expect_live(dashboard)
    press("c")
    expect(
        dashboard.locator("#confirm[open]").get_by_role("button", name="Confirm")
    ).to_be_visible()
    press("y")
    expect_round(dashboard, 2)


@pytest.mark.big_screen
def test_the_board_speaks_only_when_asked_and_only_with_a_local_voice(server, devices):
    room = server.open_room("rozvrat", NAMES)
    online = '{name: "cloud", lang: "en-GB", localService: false}'
    local = '{name: "laptop", lang: "en-US", localService: true}'
    board = devices.open("projector")
    czech = local.replace("en-US", "cs-CZ")
    voices = f"window.VOICES = sessionStorage.all ? [{online}, {local}] : [{online}, {czech}];"
    board.add_init_script(voices + FAKE_VOICES)
    board.goto(room.link("board_url"))
    expect(board.get_by_role("button", name="Full screen")).to_be_visible()
    expect(board.get_by_role("button", name="Read aloud")).to_be_hidden()

    board.evaluate("sessionStorage.all = 'yes'")
    board.reload()
    expect_live(board)
    assert board.evaluate("said") == []
    tap(board, "Read aloud")
    sentence = board.locator(".now").inner_text()
    until(lambda: board.evaluate("said") == [["laptop", sentence]])
    room.start()
    first_round = "Round 1. Everyone picks one action on their phone, in secret."
    until(lambda: board.evaluate("said")[-1] == ["laptop", first_round])


@pytest.mark.big_screen
def test_the_news_and_the_finale_play_can_be_skipped_and_stand_still_if_asked(server, devices):
    room = server.open_room("rozvrat", NAMES, leaks_from=1, news=True).start()
    ada = room.players[0]
    dashboard = open_screens(devices, room, server.url, ["dashboard"])["dashboard"]
    board = open_screens(devices, room, server.url, ["board"])["board"]
    ada.play("snoop", target="Bob", risky=False)  # Into a Save: a miscount.
    topple(room, ada, "Cyril")
    flash = board.locator(".bulletin .flash")
    expect(flash).to_contain_text(re.compile(r"Cyril\s+\d+\s+The state falls! Behind it: Ada"))
    assert "tumble" in flash.locator("svg").evaluate("(die) => getComputedStyle(die).animationName")

    topple(room, ada, "Bob")
    expect(board.locator(".finale .bulletin")).to_contain_text("Victory: Ada")
    board.emulate_media(reduced_motion="reduce")
    expect(board.locator(".finale")).to_be_hidden()
    expect(board.locator(".miscount")).to_contain_text("target: Bob. Ada counts 21 ST")
    board.emulate_media(reduced_motion="no-preference")
    tap(board, "Skip the show")
    expect(board.locator(".finale")).to_be_hidden()
    expect(dashboard.locator(".finale")).to_be_visible()
    tap(dashboard, "Skip the show")
    expect(dashboard.locator(".finale")).to_have_count(0, timeout=5000)


STOP_AT = """(stage, seconds) => {
  // Start it all anew, since a finished animation cannot be found.
  for (const display of ["none", ""]) { stage.style.display = display; stage.offsetWidth; }
  for (const each of stage.getRootNode().getAnimations()) {
    each.pause();
    each.currentTime = 1000 * seconds;
  }
}"""


@pytest.mark.big_screen
@pytest.mark.parametrize("link", ["host_url", "board_url"])
def test_while_the_dice_roll_the_finale_looks_like_any_news(server, devices, link):
    screen, pictures = devices.open("projector"), []
    for first_strike in False, True:
        settings = {"base_faces": 20, "news": True, "round_seconds": 600}
        room = server.open_room("rozvrat", NAMES, first_strike=first_strike, **settings).start()
        screen.goto(room.link(link))
        expect_live(screen)
        room.players[0].play("rozvrat", target="Cyril")
        room.send("carry_on")
        expect(screen.locator(".bulletin")).to_be_attached()
        screen.locator("#stage").evaluate(STOP_AT, 1)
        pictures.append(Image.open(BytesIO(screen.screenshot())).convert("L"))
    assert ImageChops.difference(*pictures).getextrema()[1] < 10
    screen.locator("#stage").evaluate(STOP_AT, 2)
    screen.get_by_role("button", name="Skip the show").click(timeout=10_000)
    expect(screen.locator(".finale")).to_be_hidden()


def test_while_the_dice_roll_the_hosts_open_menu_is_covered_too(server, devices):
    room = server.open_room("rozvrat", NAMES, base_faces=20, news=True, first_strike=True).start()
    phone = devices.open("phone", room.players[0].url)
    room.players[0].post({"type": "ask_to_host"})
    room.send("answer_request", number=int(phone.locator(".code").inner_text()), approve=True)
    tap(phone, "Host")
    expect(phone.locator("#hosting")).to_contain_text("Carry on")
    phone.clock.install()
    phone.clock.pause_at(time.time() + 60)
    room.players[1].play("rozvrat", target="Cyril")
    room.send("carry_on")
    expect(phone.locator("#hosting")).to_contain_text("Skip the show")
    expect(phone.locator("#host-menu")).to_have_css("opacity", "0")
    phone.clock.run_for(1600)
    expect(phone.locator("#host-menu")).to_have_css("opacity", "1")


def test_a_player_who_was_about_to_confirm_is_told_that_the_time_ran_out(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=600).start()
    phone = devices.open("phone", room.players[0].url)
    tap(phone, "Steal", exact=False)
    tap(phone, "Bob")
    expect(phone.locator("#confirm")).to_be_visible()
    room.send("carry_on")
    notice = phone.get_by_text("Round 1: your choice did not arrive in time, so you played Save.")
    expect(notice).to_be_in_viewport()
    room.everyone_plays("save")
    expect_round(phone, 3)
    expect(phone.locator(".missed")).to_have_count(0)


NUMBERS_ON_TOP = """(scene, seconds) => {
  const root = scene.getRootNode();
  // Start the scene anew, since a finished animation cannot be found.
  for (const display of ["none", ""]) { scene.style.display = display; scene.offsetWidth; }
  for (const each of root.getAnimations()) { each.pause(); each.currentTime = 1000 * seconds; }
  return [...scene.querySelectorAll(".cell")].map((cell) => {
    const { x, y, width, height } = cell.getBoundingClientRect();
    return root.elementFromPoint(x + width / 2, y + height / 2).textContent;
  }).join(" ");
}"""


@pytest.mark.big_screen
def test_the_finales_matrix_fills_round_by_round_with_a_column_for_each_holder(server, devices):
    room = server.open_room("rozvrat", NAMES, round_cap=2).start()
    ada, bob, cyril = room.players
    board = open_screens(devices, room, server.url, ["board"])["board"]
    for _ in range(2):
        ada.play("snoop", target="Bob", risky=False)
        bob.play("snoop", target="Cyril", risky=False)
        cyril.play("save")
    scene = board.locator(".finale .filling")
    # Rows: Ada's secrets with Bob and Cyril, Bob's with Ada and Cyril, Cyril's with Ada and Bob.
    seen = [scene.evaluate(NUMBERS_ON_TOP, seconds) for seconds in (0.5, 1, 2)]
    assert seen == ["0 0 0 0 0 0", "0 0 1 0 0 0", "0 0 2 0 0 0"]

"""Running the room from the dashboard."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.evening import stored
from tools.pages import expect_chart, holding, next_step, scrollbars, tap, tap_and_confirm, two_taps
from tools.server import HOST_KEY, until

pytestmark = pytest.mark.big_screen

NAMES = ["Ada", "Bořek", "Cyril", "Dana"]
LISTS = Path(__file__).parents[1] / "words" / "lists"


def test_the_host_runs_the_clock_and_carries_on_for_a_silent_leader(server, devices):
    room = server.open_room("insider", NAMES).start()
    dashboard = devices.open("projector", room.link("host_url"))
    player = room.with_role("insider")
    with next_step(dashboard):
        tap_and_confirm(dashboard, "Carry on")
    with next_step(dashboard):
        tap(dashboard, "Pause")
    expect(dashboard.locator("#hourglass")).to_have_class("paused")
    left = player.seconds_left
    with next_step(dashboard):
        tap(dashboard, "+30 s")
    until(lambda: round(player.seconds_left - left) == 30)
    with next_step(dashboard):
        tap(dashboard, "Resume")
    until(lambda: player.seconds_left < left + 29.8)
    tap(dashboard, "Tap for the Leader")
    dashboard.get_by_label("Who asked").select_option(player.name)
    for answer in "No", "Yes":
        with next_step(dashboard):
            tap(dashboard, answer)
    until(lambda: len(stored(room, "answered")) == 2)
    tally = [(event["answer"], event["asker"]) for event in stored(room, "answered")]
    assert tally == [("no", room.players.index(player)), ("yes", None)]
    tap(dashboard, "The word is guessed")
    with next_step(dashboard):
        tap_and_confirm(dashboard, player.name)
    expect(dashboard.locator("h1")).to_have_text("Discussion")
    tap_and_confirm(dashboard, "End the match")
    expect(dashboard.locator("#stage h2")).to_have_text("The match is abandoned")


def test_the_host_renames_removes_and_locks_in_mid_match(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    ada, borek, _, dana = room.players
    dashboard, phone = (
        devices.open("projector", room.link("host_url")),
        devices.open("phone", borek.url),
    )
    expect(dashboard.locator("#roster").get_by_role("img", name="offline")).to_have_count(3)
    tap(dashboard, "Players")
    dashboard.get_by_label("Nickname").first.fill("Adéla")
    dashboard.keyboard.press("Enter")
    until(lambda: ada.view["name"] == "Adéla")
    dashboard.get_by_role("button", name="Remove").nth(1).click()
    tap(dashboard, "Confirm")
    expect(phone.get_by_role("alert")).to_contain_text("This link no longer works")
    assert dana.view["alive"] == ["Adéla", "Cyril", "Dana"]
    tap(dashboard, "Close")
    tap(dashboard, "Room")
    tap(dashboard, "Lock the room")
    expect(dashboard.locator("#title")).to_contain_text("locked")
    reply = server.request("POST", f"/api/rooms/{room.code}/players", {"name": "Emil"})
    assert reply.json["error"] == "room_locked"


def test_a_seat_moves_to_a_new_phone_once_the_host_approves(server, devices):
    room = server.open_room("insider", NAMES).start()
    owner, witness = room.with_role("insider"), room.with_role("leader")
    dashboard = devices.open("projector", room.link("host_url"))
    other, new = devices.open("phone", witness.url), devices.open("phone", room.link("join_url"))
    new.get_by_text("I already have a seat").click()
    tap(new, owner.name)
    number = new.locator(".number").inner_text()
    expect(dashboard.locator(".requests")).to_contain_text(
        f"{number} asks for this seat: {owner.name}"
    )
    assert owner.view["role"] == "insider"
    tap_and_confirm(dashboard, "Approve")
    with holding(new) as secret:
        expect(secret.locator("h2")).to_have_text("Insider")
    assert server.request("GET", owner.path).status == 404
    expect(other.locator("#status")).to_contain_text(f"{owner.name} now plays on another phone.")


def test_own_words_are_pasted_uploaded_or_dropped_in_and_never_shown(server, devices):
    (server.folder / "packs").mkdir(exist_ok=True)
    shutil.copy(LISTS / "title-and-blank-rows.csv", server.folder / "packs" / "pátek.csv")
    room = server.open_room("insider", NAMES)
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Words")
    deck, report = dashboard.locator("#words [role=status]"), dashboard.locator("#word-report")
    whole = deck.inner_text()
    dashboard.get_by_label("Animals").uncheck()
    expect(deck).not_to_have_text(whole)
    dashboard.get_by_label("Fit for school").check()
    expect(dashboard.locator("#stage")).to_contain_text("English words (fit for school)")
    expect(dashboard.locator("#words")).to_contain_text("Model-labelled")

    paste = dashboard.get_by_label("Paste words here")
    paste.fill("kolotoč\nKOLOTOČ\nmaják\nstan")
    expect(paste).to_have_css("color", "rgba(0, 0, 0, 0)")
    tap(dashboard, "Use these words")
    expect(report).to_contain_text("3 words are ready.")
    expect(report).to_contain_text("Line 2")
    dashboard.locator("[type=file]").set_input_files(
        {"name": "big.txt", "mimeType": "text/plain", "buffer": b"word\n" * 600_000}
    )
    expect(dashboard.locator("#toast")).to_contain_text("too large")
    expect(deck).to_contain_text("3 words")
    dashboard.locator("[type=file]").set_input_files(LISTS / "excel-czech-windows.csv")
    expect(deck).to_contain_text("8 words")
    dashboard.get_by_label("Packs in the data folder").select_option("pátek.csv")
    tap(dashboard, "Use this pack")
    expect(deck).to_contain_text("pátek.csv")

    words = (LISTS / "expected.txt").read_text("utf-8").splitlines()
    assert [word for word in [*words, "kolotoč"] if word in dashboard.content()] == []
    assert room.start().with_role("leader").view["word"] in words


def test_bots_fill_a_short_game_whose_length_the_lobby_estimates(server, devices):
    room = server.open_room("rozvrat", ["Ada"])
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Players")
    tap(dashboard, "Normal bot", exact=False)
    levels = dashboard.get_by_role("button", name=re.compile("^(Easy|Normal|Hard) bot"))
    boxes = [level.bounding_box() for level in levels.all()]
    assert [(box["y"], box["width"]) for box in boxes] == [
        pytest.approx((boxes[0]["y"], boxes[0]["width"]), abs=1)
    ] * 3
    tap(dashboard, "Hard bot", exact=False)
    expect(dashboard.locator("#roster .tag")).to_have_text(["bot", "bot"])
    tap(dashboard, "Close")
    estimate = dashboard.locator("#stage p", has_text="simulated with bots")
    by_the_book = estimate.inner_text()
    tap(dashboard, "Game and settings")
    tap(dashboard, "Short game")
    expect(estimate).not_to_have_text(by_the_book)
    ada = room.start().players[0]
    ada.play("save")
    until(lambda: ada.view["round"] == 2)


def test_the_matrix_opens_for_the_host_alone_or_for_all_at_an_open_table(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    room.everyone_plays("save")
    dashboard = devices.open("projector", room.link("host_url"))
    board, phone = (
        devices.open("projector", room.link("board_url")),
        devices.open("phone", room.players[0].url),
    )
    tap_and_confirm(dashboard, "Uncover")
    expect(dashboard.locator(".steps li")).to_have_count(4)
    expect(phone.locator("#status")).to_contain_text("uncovers the matrix")
    expect(board.locator(".feed")).to_contain_text("uncovers the matrix")
    expect(board.locator(".steps, .heatmap canvas")).to_have_count(0)
    tap(dashboard, "Cover")
    expect(dashboard.locator(".steps, .heatmap canvas")).to_have_count(0)

    room = server.open_room("rozvrat", NAMES, open_table=True).start()
    board.goto(room.link("board_url"))
    room.everyone_plays("save")
    expect(board.locator(".steps li")).to_have_count(4)
    expect_chart(board.locator(".heatmap"))


def test_a_teacher_sees_every_table_and_closes_one(server, devices):
    playing, old = server.open_room("rozvrat", NAMES).start(), server.open_room("insider", ["Emil"])
    overview = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    row = overview.locator(".rooms li", has_text=playing.code)
    expect(row).to_contain_text("Rozvrat · Round 1 · 4 players")
    expect(row.get_by_role("link", name="Board", exact=True)).to_have_attribute(
        "href", playing.link("board_url")
    )
    overview.locator(".rooms li", has_text=old.code).get_by_role("button", name="Close").click()
    tap(overview, "Confirm")
    expect(overview.locator(".rooms")).not_to_contain_text(old.code)
    assert server.request("GET", old.players[0].path).status == 404


def test_the_rules_are_one_tap_away_in_each_players_own_language(server, devices):
    room = server.open_room("insider", NAMES, traitor=True)
    phone = devices.open("phone", room.players[0].url, locale="cs-CZ")
    phone.get_by_role("link", name="Pravidla").click()
    expect(phone.locator("section.card").first).to_contain_text("Zrádce")
    phone.get_by_role("link", name="English").click()
    expect(phone.locator("section.card").first).to_contain_text("Traitor")
    phone.get_by_role("link", name="Back").click()
    tap(phone, "I'm ready")
    until(lambda: not room.players[0].options("ready"))


def test_a_refused_setting_or_nickname_says_why_and_goes_back(server, devices):
    room = server.open_room("insider", NAMES)
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Game and settings")
    dashboard.get_by_label("False trail").check()
    seconds = dashboard.get_by_label("Time for questions")
    seconds.fill("5000")
    seconds.press("Enter")
    expect(dashboard.locator("#toast")).to_contain_text("1–3600")
    expect(seconds).to_have_value("300")
    settings = room.players[0].view["settings"]
    assert (settings["question_seconds"], settings["false_trail"]) == (300, True)

    room.send("change_settings", settings={"question_seconds": 90})
    expect(seconds).to_have_value("90")
    tap(dashboard, "7 min")
    expect(seconds).to_have_value("420")
    expect(dashboard.locator("#stage")).to_contain_text("Time for questions: 7 minutes")
    expect(dashboard.locator(".quick .on button")).to_have_text(["7 min", "5 min"])
    assert scrollbars(dashboard) == []
    tap(dashboard, "Rozvrat")
    expect(dashboard.get_by_label("Time for a round")).to_be_visible()
    assert scrollbars(dashboard) == []
    tap(dashboard, "Close")
    tap(dashboard, "Players")
    nickname = dashboard.get_by_label("Nickname").first
    nickname.fill("cyril")
    nickname.press("Enter")
    expect(dashboard.locator("#toast")).to_contain_text("Pick another")
    expect(nickname).to_have_value("Ada")


def test_a_double_click_on_the_dashboard_acts_once(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=600).start()
    dashboard = devices.open("projector", room.link("host_url"))
    pause = dashboard.get_by_role("button", name="Pause")
    with next_step(dashboard), two_taps(pause, gap_ms=150):
        expect(dashboard.get_by_role("button", name="Resume")).to_be_visible()
    tap(dashboard, "Carry on")
    dashboard.get_by_role("button", name="Confirm").dblclick()
    expect(dashboard.locator("h1")).to_have_text("Round 2")
    assert (len(stored(room, "paused")), stored(room, "resumed")) == (1, [])
    assert room.players[0].view["round"] == 2


def test_the_heatmap_keeps_its_figure_while_its_numbers_change(server, devices):
    room = server.open_room("rozvrat", NAMES, open_table=True).start()
    board = devices.open("projector", room.link("board_url"))
    cells = """[...Bokeh.documents[0].all_models].filter((model) => model.data?.number)
        .map((source) => [source.id, source.data.number.reduce((a, b) => a + b)])"""
    expect_chart(board.locator(".heatmap"))
    ((source, secrets),) = board.evaluate(cells)
    room.everyone_plays("snoop", risky=False)
    until(lambda: board.evaluate(cells) == [[source, secrets + len(NAMES)]])

"""Wrong taps, quick taps and changed minds, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tools.evening import LONG_NAMES, open_screens, query, stored
from tools.pages import holding, next_step, tap, tap_and_confirm, two_taps
from tools.server import until

NAMES = ["Ada", "Bořek", "Cyril", "Dana"]
big_screen = pytest.mark.big_screen


def test_back_in_a_choice_goes_one_step_back(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    phone = devices.open("phone", room.players[0].url)
    for label in "5 Sabotage", "Bořek", "4 See", "Standard", "Back", "Back":
        tap(phone, label, exact=False)
    expect(phone.locator(".trail:visible")).to_have_text("Sabotage · Bořek")
    phone.go_back()
    expect(phone.locator(".trail:visible")).to_have_text("Sabotage")
    for label in "Dana", "3 Save", "Risky", "Confirm":
        tap(phone, label, exact=False)
    choice = {"type": "sabotage", "target": "Dana", "risky": True, "blocks": "save"}
    assert until(lambda: room.players[0].view["choice"]) == choice


@pytest.mark.parametrize(("gap_ms", "counts"), [(150, False), (300, True)])
def test_a_second_tap_at_one_spot_counts_only_if_it_is_deliberate(server, devices, gap_ms, counts):
    room = server.open_room("rozvrat", LONG_NAMES).start()
    phone = devices.open("phone", room.players[0].url)
    with two_taps(phone.get_by_role("button", name="2 Steal"), gap_ms):
        expect(phone.get_by_text("Who is the target?")).to_be_visible()
    expect(phone.locator("#confirm[open]")).to_have_count(int(counts))


def test_the_leader_undoes_a_wrong_guesser_and_a_custom_word_is_shown_before_it_counts(
    server, devices
):
    room = server.open_room("insider", NAMES, custom_word=True).start()
    leader, insider, civilian = map(room.with_role, ["leader", "insider", "civilian"])
    phone = devices.open("phone", leader.url)
    phone.get_by_label("The secret word").fill("papírový drak")
    tap(phone, "Use this word")
    expect(phone.locator("#confirm p")).to_have_text("papírový drak")
    tap(phone, "Confirm")
    until(lambda: leader.phase == "word")
    room.send("carry_on")
    tap(phone, "The word is guessed")
    tap_and_confirm(phone, civilian.name)
    tap_and_confirm(phone, "Undo the guesser")
    expect(phone.locator("h1")).to_have_text("Who guessed it?")
    tap_and_confirm(phone, insider.name)
    until(lambda: leader.view["guesser"] == insider.name)


def test_a_refused_nickname_stays_and_the_question_of_leaving_outlasts_a_round(server, devices):
    room = server.open_room("rozvrat", NAMES)
    ada = room.players[0]
    phone = devices.open("phone", ada.url)
    tap(phone, "More")
    tap(phone, "Rename")
    tap(phone, "Change my nickname")
    phone.get_by_label("A new nickname").fill("dana")
    tap(phone, "Rename")
    expect(phone.locator("#toast")).to_contain_text("“dana”")
    expect(phone.get_by_label("A new nickname")).to_have_value("dana")
    room.start()
    expect(phone.get_by_role("button", name="Rename")).to_be_disabled()
    for label in "Back", "More", "Leave the room":
        tap(phone, label)
    expect(phone.locator("#leaving")).to_contain_text("counts as being out")
    room.send("carry_on")
    expect(phone.locator("h1")).to_have_text("Round 2")
    tap(phone, "Sit out for a while")
    until(lambda: room.call().json["players"][0]["away"])
    tap(phone, "I'm back")
    until(lambda: not room.call().json["players"][0]["away"])
    for label in "More", "Leave the room", "Leave for good":
        tap(phone, label)
    expect(phone.get_by_role("alert")).to_contain_text("you have left the room")


@pytest.mark.parametrize(("height", "text_size"), [(560, "100%"), (640, "150%")])
def test_a_role_card_keeps_its_name_and_its_end_in_view(server, devices, height, text_size):
    room = server.open_room("insider", NAMES, custom_word=True).start()
    room.with_role("leader").play("set_word", text="papírový drak")
    phone = devices.open(
        "phone",
        room.with_role("insider").url,
        locale="cs-CZ",
        viewport={"width": 360, "height": height},
    )
    phone.add_style_tag(content=f"html {{ font-size: {text_size} }}")
    with holding(phone) as card:
        expect(card.locator("h2")).to_be_in_viewport(ratio=1)
        assert card.evaluate("card => card.scrollHeight <= card.clientHeight")


@big_screen
def test_quick_clicks_on_more_time_all_count(server, devices):
    room = server.open_room("rozvrat", NAMES, round_seconds=600).start()
    dashboard = devices.open("projector", room.link("host_url"))
    with two_taps(dashboard.get_by_role("button", name="+30 s"), gap_ms=80):
        pass
    until(lambda: room.players[0].view["hourglass"]["seconds"] == 660)


@big_screen
def test_a_question_waits_for_its_answer_while_the_rounds_go_by(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    dashboard = devices.open("projector", room.link("host_url"))
    for label, event in ("Uncover", "uncovered"), ("End the match", "ended"):
        tap(dashboard, label)
        expect(dashboard.locator("#confirm[open]")).to_be_visible()
        with next_step(dashboard):
            room.everyone_plays("save")
        with next_step(dashboard):
            tap(dashboard, "Confirm")
        assert len(stored(room, event)) == 1
    expect(dashboard.locator("#stage")).to_contain_text("The host has ended the match.")


@big_screen
def test_the_host_sits_a_player_out_undoes_and_is_warned_only_of_a_real_cost(server, devices):
    room = server.open_room("insider", NAMES).start()
    room.join("Zora")
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Players")
    for row, warns in (4, False), (0, True):
        dashboard.get_by_role("button", name="Remove").nth(row).click()
        expect(dashboard.locator("#confirm[open] h2")).to_contain_text("Remove this player?")
        assert ("void" in dashboard.locator("#confirm[open] h2").inner_text()) == warns
        tap(dashboard, "Back")
        expect(dashboard.locator("#confirm[open]")).to_have_count(0)
    tap(dashboard, "Sit out")
    expect(dashboard.locator("#roster .away")).to_contain_text("Ada")
    tap(dashboard, "Bring back")
    expect(dashboard.locator("#roster .away")).to_have_count(0)
    tap(dashboard, "Close")
    with next_step(dashboard):
        room.send("carry_on")
    with next_step(dashboard):
        room.with_role("leader").play("guessed")
    tap_and_confirm(dashboard, "Undo the guesser")
    expect(dashboard.locator("#stage")).to_contain_text("The guesser is taken back.")


@big_screen
def test_a_pasted_list_and_refused_names_stay(server, devices):
    room = server.open_room("insider")
    dashboard = devices.open("projector", room.link("host_url"))
    expect(dashboard.locator("#stage")).to_contain_text("English words")
    tap(dashboard, "Words")
    dashboard.get_by_label("Paste words here").fill("kolotoč\nmaják\nstan")
    tap(dashboard, "Close")
    tap(dashboard, "Words")
    expect(dashboard.get_by_label("Paste words here")).to_have_value("kolotoč\nmaják\nstan")
    tap(dashboard, "Use these words")
    expect(dashboard.locator("#word-report")).to_contain_text("3 words are ready.")
    dashboard.get_by_label("Hard").uncheck()
    dashboard.get_by_label("Czech words").check()
    until(lambda: '"language":"cs"' in query_lobby(server, room).partition('"deck"')[2])
    expect(dashboard.locator("#stage")).to_contain_text("3 words from the host's list")
    tap(dashboard, "Use the built-in deck")
    expect(dashboard.locator("#stage")).to_contain_text("Czech words")
    expect(dashboard.locator("#word-report")).to_have_text("")
    tap(dashboard, "Close")

    room.send("switch_game", game="rozvrat")
    room.send("change_settings", settings={"mode": "table"})
    expect(dashboard.locator("#stage")).to_contain_text("Nobody needs a phone")
    tap(dashboard, "Players")
    names = dashboard.get_by_label("Names, separated by commas")
    names.fill("Adam, Bára, Cyril, adam")
    tap(dashboard, "Add")
    expect(dashboard.locator("#toast")).to_contain_text("“adam”")
    expect(names).to_have_value("Adam, Bára, Cyril, adam")


@big_screen
def test_changes_to_the_deck_that_arrive_together_all_count(server, devices):
    room = server.open_room("insider")
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Words")
    labels = "Hard", "Czech words", "Animals", "Fit for school"
    inputs = [dashboard.get_by_label(label).element_handle() for label in labels]
    dashboard.evaluate("inputs => inputs.forEach((input) => input.click())", inputs)

    def deck():
        return json.loads(query_lobby(server, room))["deck"]

    until(lambda: deck()["school"])
    assert (deck()["language"], deck()["difficulties"]) == ("cs", ["easy", "medium"])
    assert "animals" not in deck()["categories"]

    dashboard.get_by_label("Medium").uncheck()
    until(lambda: deck()["difficulties"] == ["easy"])
    dashboard.get_by_label("Easy").click()
    expect(dashboard.locator("#toast")).to_contain_text("Keep at least one")
    expect(dashboard.get_by_label("Easy")).to_be_checked()


@big_screen
def test_a_variant_that_is_picked_right_after_a_setting_counts(server, devices, saved_variants):
    saved_variants.save("Friday", {"max_dice": 2})
    room = server.open_room("rozvrat")
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Game and settings")
    # The server reads the variants every two seconds.
    expect(dashboard.get_by_label("Saved variants")).to_contain_text("Friday")
    inputs = [
        dashboard.get_by_label(each).element_handle() for each in ("Ghosts", "Saved variants")
    ]
    tick_and_pick = """([tick, list]) => {
        tick.click();
        list.value = "Friday";
        list.dispatchEvent(new Event("change"));
    }"""
    dashboard.evaluate(tick_and_pick, inputs)
    until(lambda: room.call().json["settings"]["max_dice"] == 2)


def query_lobby(server, room):
    return query(server, "SELECT lobby FROM rooms WHERE instr(lobby, ?)", room.code)[0][0]


@big_screen
def test_one_refusal_after_another_is_told_in_the_dialogs_own_words(server, devices):
    room = server.open_room("insider", NAMES)
    dashboard = devices.open("projector", room.link("host_url"))
    tap(dashboard, "Game and settings")
    for label, typed, told in [
        ("Time for questions", "", "“Time for questions” takes 1–3600 s."),
        ("Word changes", "21", "“Word changes” takes 0–20."),
    ]:
        field = dashboard.get_by_label(label)
        saved = field.input_value()
        field.fill(typed)
        field.press("Enter")
        expect(dashboard.locator("#toast")).to_have_text(told)
        expect(field).to_have_value(saved)
    dashboard.get_by_label("Traitor").check()
    until(lambda: room.call().json["settings"]["traitor"])


@big_screen
def test_the_console_keeps_an_entry_announces_a_leak_and_keeps_resolve_in_view(server, devices):
    room = server.open_room("rozvrat", NAMES, mode="table", leaks_from=1)
    console = open_screens(devices, room, server.url, ["console"])["console"]
    with next_step(console):
        tap(console, "Start the match")
    expect(console.locator("#stage")).to_contain_text("Tell everyone: a leak")
    for seat, (face, target) in enumerate([(6, "Dana"), (6, "Dana"), (1, "Ada"), (3, None)]):
        entry = console.locator(".entry").nth(seat)
        for name in filter(None, [f"{face} ", target]):
            with next_step(console):
                entry.get_by_role("button", name=name).click()
    console.locator(".entry").nth(2).get_by_role("button", name="1 Snoop").click()
    for attacker in range(2):
        console.locator("[name=dice]").nth(attacker).fill("2")
        with next_step(console):
            console.keyboard.press("Enter")
    for last in console.locator(".finish"), console.locator("[name=dice]").last:
        expect(last).to_be_in_viewport(ratio=0.95)
    assert [e["choice"] for e in stored(room, "entered") if e["seat"] == 2][-1]["target"] == 0


@big_screen
def test_with_twelve_long_names_the_winning_attack_comes_first_and_all_fits(server, devices):
    settings = {"open_table": True, "first_strike": True, "leaks_from": 1}
    room = server.open_room("rozvrat", LONG_NAMES, **settings).start()
    board = devices.open("projector", room.link("board_url"), reduced_motion="reduce")
    expect(board.locator("#stage")).to_contain_text("This round began with a leak")
    *others, attacker = room.players
    for _ in range(18):
        room.send("carry_on")
    for player in others:
        player.play("snoop", risky=False)
    attacker.play("rozvrat", target=others[5].name)
    first = board.locator(".steps > li").first
    expect(first).to_contain_text(f"{attacker.name} → {others[5].name} out")
    expect(board.locator(".steps summary")).to_have_text("The rest: 7× Snoop")
    assert board.locator(".steps").evaluate("list => list.scrollHeight <= list.clientHeight")


@big_screen
def test_a_second_board_does_not_call_an_uncovered_matrix_covered(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    board = devices.open("projector", room.link("board_url"))
    room.send("uncover", uncovered=True)
    expect(board.locator(".covered")).to_contain_text("uncovered, on the host's screen alone")


def test_the_join_page_names_the_rooms_own_goal(server):
    room = server.open_room("rozvrat", first_strike=True)
    assert "first successful Rozvrat wins" in server.request("GET", f"/j/{room.code}").text

"""Whole matches in Chromium, as a host and a table of friends play them."""

from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

import hiddenroles
from tools.pages import expect_chart, holding, tap, tap_and_confirm
from tools.server import HOST_KEY

NAMES = ["Ada", "Bořek", "Cyril", "Dana"]


def scan(dashboard):
    picture = Image.open(BytesIO(dashboard.locator("#stage .qr").screenshot()))
    return zxingcpp.read_barcode(picture).text


def join(devices, url, name):
    phone = devices.open("phone", url)
    phone.get_by_label("Your nickname").fill(name)
    tap(phone, "Join")
    phone.wait_for_url("**/p/*")
    return phone


def card(phone):
    with holding(phone) as secret:
        return secret.locator("h2").inner_text(), secret.locator(".word").inner_text()


def choose(phone, action, *picks):
    tap(phone, action, exact=False)
    for pick in picks:
        tap(phone, pick, exact=False)
    tap(phone, "Confirm")


def test_the_qr_code_seats_a_phone_and_brings_it_back(server, devices):
    room = server.open_room("insider")
    dashboard = devices.open("projector", room.link("host_url"))
    url = scan(dashboard)
    assert url == f"{server.url}/j/{room.code}"
    phone = join(devices, url, "Šárka")
    link = phone.url
    expect(dashboard.locator("#roster")).to_contain_text("Šárka")
    phone.goto(url)
    assert phone.url == link
    phone.goto(server.url)
    phone.get_by_role("textbox").fill(f" {room.code.lower()} ")
    tap(phone, "Continue")
    phone.wait_for_url(link)


@pytest.mark.big_screen
def test_an_evening_of_both_games(server, devices):
    dashboard = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    tap(dashboard, "Zasvěcenec", exact=False)
    dashboard.wait_for_url("**/host?room=*")
    code, url = dashboard.url[-4:], scan(dashboard)
    phones = {name: join(devices, url, name) for name in NAMES}
    for phone in phones.values():
        tap(phone, "I'm ready")

    cards = {name: card(phone) for name, phone in phones.items()}
    assert sorted(role for role, _ in cards.values()) == [
        "Civilian",
        "Civilian",
        "Insider",
        "Leader",
    ]
    who = {role: name for name, (role, _) in cards.items()}
    leader = phones[who["Leader"]]
    expect(leader.locator(".secret")).to_be_hidden()
    tap_and_confirm(leader, "Change the word (2 left)")
    for phone in phones.values():
        expect(phone.locator("main")).to_contain_text("The word has changed")
    word = card(leader)[1]
    assert card(phones[who["Insider"]])[1] == word != cards[who["Leader"]][1]
    assert card(phones[who["Civilian"]])[1] == "The word: ?"
    for phone in phones.values():
        tap(phone, "I have seen my card")

    expect(dashboard.locator("#digits")).to_contain_text("4:")
    leader.get_by_role("radiogroup", name="who asked?").get_by_text(who["Insider"]).click()
    tap(leader, "No")
    expect(dashboard.locator(".tally b")).to_have_text(["0", "1", "0"])
    tap(leader, "The word is guessed")
    tap_and_confirm(leader, who["Civilian"])
    tap_and_confirm(leader, "Go to the vote")
    tap_and_confirm(leader, "No majority")
    expect(dashboard.locator("#stage")).to_contain_text(f"{who['Civilian']} is a Civilian")
    tap_and_confirm(leader, who["Insider"])
    tap_and_confirm(leader, "Turn all the cards")
    expect(dashboard.locator("#stage h2")).to_have_text("The group wins")
    expect(dashboard.locator(".cards b")).to_have_text([cards[name][0] for name in NAMES])
    expect(leader.locator("main")).to_contain_text("The group wins")

    tap(dashboard, "Game and settings")
    tap(dashboard, "Rozvrat")
    dashboard.get_by_label("Round limit").fill("2")
    dashboard.keyboard.press("Tab")
    expect(dashboard.locator("#stage")).to_contain_text("Round limit: 2")
    tap(dashboard, "Close")
    tap(dashboard, "The last match")
    expect(dashboard.frame_locator("#debrief iframe").locator("body")).to_contain_text(word)
    tap(dashboard, "Close")
    for phone in phones.values():
        tap(phone, "I'm ready")
    ada, borek, cyril, dana = phones.values()
    choose(ada, "3 Save")
    tap(ada, "Change my choice")
    choose(ada, "1 Snoop", "Bořek", "Standard")
    choose(borek, "4 See", "Ada", "My ST that they hold")
    choose(cyril, "5 Sabotage", "Dana", "4 See", "Standard")
    expect(dashboard.locator("#roster .waited .name")).to_have_text(["Dana"])
    choose(dana, "2 Steal", "Ada")
    for phone in phones.values():
        expect(phone.locator("h1")).to_have_text("Round 2")
    with holding(borek) as secret:
        expect(secret).to_contain_text("Answer: 1 ST")
    tap(borek, "History")
    with holding(borek) as secret:
        expect(secret).to_contain_text("See → Ada")
    borek.get_by_role("link", name="Back").click()
    choose(dana, "4 See", "Ada", "Their ST that I hold")
    for phone in (ada, borek, cyril):
        choose(phone, "3 Save")

    expect(dashboard.locator("#stage h2")).to_have_text("The round limit is reached")
    expect(dashboard.locator(".steps")).to_contain_text("See · Blocked")
    expect_chart(dashboard.locator(".heatmap"))
    wins = ["0" if name == who["Insider"] else "1" for name in NAMES]
    expect(dashboard.locator("#roster .wins")).to_have_text(wins)
    tap(dashboard, "What really happened")
    expect(dashboard.frame_locator("#debrief iframe").locator("body")).to_contain_text("Bořek")
    with dashboard.expect_download() as download:
        dashboard.get_by_role("link", name="Download").click()
    assert "/static/js/" not in download.value.path().read_text()

    archive = hiddenroles.load(server.folder).filter(room=code)
    assert archive.matches["ending"].tolist() == ["won", "capped"]
    assert archive.answers[["asker", "answer"]].to_numpy().tolist() == [[who["Insider"], "no"]]


def test_a_custom_word_sealed_ballots_and_a_tie(server, devices):
    settings = {"custom_word": True, "traitor": True, "voting": "phones", "question_seconds": 1}
    room = server.open_room("insider", NAMES, **settings).start()
    board = devices.open("projector", room.link("board_url"))
    leader, traitor, insider, civilian = map(
        room.with_role, ["leader", "traitor", "insider", "civilian"]
    )
    phone = devices.open("phone", leader.url)
    phone.get_by_label("The secret word").fill(" horská  dráha ")
    tap_and_confirm(phone, "Use this word")
    expect(phone.locator("main")).to_contain_text("Done.")
    assert traitor.view["word"] == "horská dráha"
    room.everyone_plays("confirm")
    tap_and_confirm(phone, "Not guessed")
    tap(phone, "Continue")
    tap_and_confirm(phone, "Go to the vote")
    tap_and_confirm(phone, traitor.name)
    expect(phone.locator("main")).to_contain_text("Done.")
    insider.play("vote", player=traitor.name)
    traitor.play("vote", player=insider.name)
    expect(board.locator("#roster .waited")).to_have_count(1)
    expect(board.locator(".ballots")).to_have_count(0)
    civilian.play("vote", player=insider.name)
    expect(board.locator(".ballots .die")).to_have_text(["2", "2"])
    assert {"vote": "traitor", "player": civilian.name, "choice": insider.name} in leader.view[
        "ballots"
    ]
    expect(phone.locator("h1")).to_have_text("A tie")
    tap_and_confirm(phone, traitor.name)
    tap_and_confirm(phone, "Turn all the cards")
    expect(board.locator("#stage h2")).to_have_text("The group and the Insider win")
    expect(board.locator(".controls button")).to_have_count(0)


def test_the_phone_explains_the_short_game_as_it_goes(server, devices):
    room = server.open_room("rozvrat", NAMES, first_strike=True, leaks_from=2)
    phone = devices.open("phone", room.players[0].url)
    expect(phone.locator("main")).to_contain_text("The first successful Rozvrat wins")
    expect(phone.locator("main")).not_to_contain_text("The last one standing")
    room.start()
    tap(phone, "1 Snoop", exact=False)
    tap(phone, "Bořek", exact=False)
    expect(phone.locator(".trail:visible")).to_have_text("Snoop · Bořek")
    expect(phone.locator("#status")).not_to_contain_text("Leak: +1 ST")
    room.everyone_plays("snoop", risky=True)
    expect(phone.locator("#status")).to_contain_text("Leak: +1 ST")
    with holding(phone) as secret:
        expect(secret).to_contain_text("pay")

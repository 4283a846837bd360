"""Several seats on one phone, and a phone that keeps its own seat."""

import json

import pytest
from playwright.sync_api import expect

from tools.evening import save_on
from tools.pages import holding, tap, tap_and_confirm
from tools.panel_client import cookie_from
from tools.server import until

NAMES = ["Ada", "Bořek", "Cyril"]


def join_as(phone, name):
    phone.get_by_label("Your nickname").fill(name)
    tap(phone, "Join")
    expect(phone.locator("#me")).to_contain_text(name)


def follow(phone, name):
    phone.get_by_role("link", name=name).click()


def add_guest(phone, name):
    tap(phone, "More")
    follow(phone, "Add a player on this phone")
    join_as(phone, name)


def whole_table(devices, room, names=NAMES):
    phone = devices.open("phone", room.link("join_url"))
    join_as(phone, names[0])
    for name in names[1:]:
        add_guest(phone, name)
    return phone


def expect_pass_screen(phone, name):
    expect(phone.locator(".addressee")).to_have_text(name)
    expect(phone.locator("[data-hold], .secret, [data-counter]")).to_have_count(0)


def take_over(phone, name):
    expect_pass_screen(phone, name)
    tap(phone, f"I am {name}")
    expect(phone.locator("#me")).to_contain_text(name)


def pass_on(phone, name):
    follow(phone, f"Pass the phone to: {name}")
    expect(phone.locator(".addressee")).to_have_text(name)
    between = phone.content()
    tap(phone, f"I am {name}")
    expect(phone.locator("#me")).to_contain_text(name)
    return between


def test_one_phone_holds_the_whole_table_and_shows_no_secret_to_the_next(server, devices):
    room = server.open_room("insider")
    phone = whole_table(devices, room)
    tap(phone, "We are all ready")
    take_over(phone, "Cyril")
    cards, pages = {}, {}
    for name in "Cyril", "Ada", "Bořek":
        between = pass_on(phone, name) if cards else ""
        assert "secret" not in between
        with holding(phone) as card:
            cards[card.locator("h2").inner_text()] = name, card.locator(".word").inner_text()
        pages[name] = phone.content()
        tap(phone, "I have seen my card")
    assert set(cards) == {"Leader", "Insider", "Civilian"}
    assert cards["Leader"][1] not in pages[cards["Civilian"][0]]
    assert cards["Leader"][1] in pages[cards["Insider"][0]]
    expect(phone.locator("h1")).to_have_text("Questions")
    if cards["Leader"][0] != "Bořek":
        pass_on(phone, cards["Leader"][0])
    expect(phone.get_by_role("button", name="The word is guessed")).to_be_visible()


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_each_deal_asks_who_has_the_phone_and_the_card_says_whose_it_is(server, devices, game):
    room = server.open_room(game, ["Dana"])
    phone = whole_table(devices, room, NAMES[:2])
    for label in "We are all ready", "Play again":
        room.get_ready()
        tap(phone, label)
        take_over(phone, "Bořek")
        expect(phone.locator("[data-hold]")).to_contain_text("Bořek")
        with holding(phone) as card:
            expect(card.locator(".owner")).to_have_text("Bořek")
            box, button = card.bounding_box(), phone.locator("[data-hold]").bounding_box()
            assert box["y"] + box["height"] <= button["y"]
        room.send("end_match")


def test_a_practice_round_and_each_new_round_ask_too(server, devices):
    room = server.open_room("rozvrat", ["Dana"], round_seconds=300)
    phone = whole_table(devices, room, NAMES[:2])
    room.send("practise")
    take_over(phone, "Bořek")
    room.send("end_match")
    room.send("start")
    expect(phone.locator("#title")).to_have_text("Round 1")
    take_over(phone, "Bořek")
    room.send("carry_on")
    expect_pass_screen(phone, "Bořek")
    expect(phone.locator("#title")).to_have_text("Round 2")
    expect(phone.locator("#hourglass")).to_be_visible()
    room.send("sit_out", player="Bořek")
    take_over(phone, "Ada")
    room.send("carry_on")
    expect_pass_screen(phone, "Ada")
    room.send("end_match")  # Nothing is secret any more.
    expect(phone.get_by_role("button", name="Play again")).to_be_visible()


def test_an_open_history_or_menu_gives_way_to_the_pass_screen(server, devices):
    room = server.open_room("rozvrat", ["Dana"])
    phone = whole_table(devices, room, NAMES[:2])
    room.send("start")
    take_over(phone, "Bořek")
    phone.goto(f"{phone.url}/history")
    expect(phone.locator("[data-hold]")).to_contain_text("Bořek")
    room.send("carry_on")
    take_over(phone, "Bořek")
    tap(phone, "More")
    room.send("carry_on")
    expect_pass_screen(phone, "Bořek")
    expect(phone.locator("dialog[open]")).to_have_count(0)


def test_no_word_reaches_a_shared_phone_until_someone_says_who_they_are(server):
    room = server.open_room("insider", NAMES).start()
    leader = room.with_role("leader")
    seats = f"seats_{room.code}=" + ".".join(player.token for player in room.players)

    def i_am_the_leader():
        reply = server.request("POST", f"/p/{leader.token}", b"", {"Cookie": seats})
        return {"Cookie": f"{seats}; {cookie_from(reply)['Cookie']}"}

    def shows_the_card(cookies):
        """To a phone that wakes and connects again, to a reload, and in the history."""
        with server.socket(f"/p/{leader.token}/live", additional_headers=cookies) as socket:
            on_waking = bool(json.loads(socket.recv(20))["regions"]["secret"])
        paths = f"/p/{leader.token}", f"/p/{leader.token}/history"
        pages = [server.request("GET", path, headers=cookies).text for path in paths]
        return {on_waking, *("Pass the phone to:</h1>" not in page for page in pages)}

    cookies = i_am_the_leader()
    assert shows_the_card(cookies) == {True}
    leader.play("change_word")
    assert shows_the_card(cookies) == {False}
    cookies = i_am_the_leader()
    room.send("carry_on")  # The Leader keeps the phone for the questions.
    assert shows_the_card(cookies) == {True}
    leader.play("guessed")
    room.send("end_match")
    room.start()
    room.send("carry_on")  # The phone has slept through the deal.
    assert shows_the_card(cookies) == {False}


def test_a_guest_who_is_being_added_cannot_go_back_to_the_owners_card(server, devices):
    room = server.open_room("insider", NAMES).start()
    phone = devices.open("phone", room.players[0].url)
    expect(phone.locator("[data-hold]")).to_have_text("Hold to see your card")
    old_tab = phone.context.new_page()
    old_tab.goto(phone.url)
    for go_back in phone.go_back, lambda: follow(phone, "Back"):
        tap(phone, "More")
        follow(phone, "Add a player on this phone")
        expect(phone.locator("h1")).to_have_text("Share this phone")
        expect_pass_screen(old_tab, "Ada")
        go_back()
        take_over(phone, "Ada")


def test_someone_else_on_a_phone_with_one_seat_can_join_or_hand_it_back(server, devices):
    room = server.open_room("insider")
    phone = whole_table(devices, room, NAMES[:1])
    phone.goto(f"{room.link('join_url')}?add=1")
    follow(phone, "Back")
    follow(phone, "Someone else")
    expect(phone.locator("h1")).to_have_text("Who gets the phone?")
    follow(phone, "Ada")
    expect_pass_screen(phone, "Ada")
    follow(phone, "Someone else")
    follow(phone, "Add a player on this phone")
    join_as(phone, "Bořek")


def test_i_am_not_the_guest_keeps_the_guests_seat_on_the_phone(server, devices):
    phone = whole_table(devices, server.open_room("insider"), NAMES[:2])
    tap(phone, "More")
    follow(phone, "I am not Bořek")
    expect(phone.locator("main .pairs a")).to_have_text(NAMES[:2])


def test_the_partner_of_someone_who_sits_out_can_get_ready(server, devices):
    room = server.open_room("insider")
    phone = whole_table(devices, room, NAMES[:2])

    def expect_players(*states):
        until(lambda: [(p["ready"], p["away"]) for p in room.call().json["players"]] == [*states])

    tap(phone, "More")
    tap(phone, "Sit out for a while")
    tap(phone, "Ada is ready")
    expect_players((True, False), (False, True))
    tap(phone, "Wait, not yet")
    expect_players((False, False), (False, True))
    tap(phone, "I'm back, and ready")
    expect_players((True, False), (True, False))
    room.send("sit_out", player="Ada")
    room.send("sit_out", player="Ada", away=False)
    tap(phone, "We are all ready")
    expect_players((True, False), (True, False))
    tap(phone, "Wait, not yet")
    expect_players((False, False), (False, False))


def test_back_another_tab_and_a_new_scan_all_ask_who_has_the_phone(server, devices):
    room = server.open_room("rozvrat")
    phone = whole_table(devices, room)
    board = devices.open("projector", room.link("board_url"))
    tap(phone, "We are all ready")
    expect(board.locator("#roster .waited")).to_have_count(3)
    expect(board.locator("#roster").get_by_role("img", name="offline")).to_have_count(0)
    take_over(phone, "Cyril")
    old_tab = phone.context.new_page()
    old_tab.goto(f"{phone.url}/history")
    expect(old_tab.locator("[data-hold]")).to_contain_text("Cyril")
    save_on(phone)
    cyrils = phone.url
    follow(phone, "Pass the phone to: Ada")
    expect(old_tab.locator(".addressee")).to_have_text("Cyril")
    old_tab.close()
    tap(phone, "I am Ada")
    expect(phone.locator("#me")).to_contain_text("Ada")
    while phone.url != cyrils:
        phone.go_back()
    expect(phone.locator(".addressee")).to_have_text("Cyril")

    phone.goto(room.link("join_url"))
    expect(phone.locator("main .pairs a")).to_have_text(NAMES)
    expect(phone.locator("main .pairs a.primary")).to_have_text(["Ada", "Bořek"])


@pytest.mark.big_screen
def test_a_guest_with_a_flat_battery_moves_onto_a_friends_phone(server, devices):
    room = server.open_room("insider", NAMES).start()
    friend, guest, _ = room.players
    role = guest.view["role"]
    phone, dashboard = (
        devices.open("phone", friend.url),
        devices.open("projector", room.link("host_url")),
    )
    tap(phone, "More")
    follow(phone, "Add a player on this phone")
    phone.get_by_text("I already have a seat").click()
    tap(phone, guest.name)
    tap_and_confirm(dashboard, "Approve")
    tap(phone, f"I am {guest.name}")
    with holding(phone) as card:
        expect(card.locator("h2")).to_have_text(role.title())
    tap(phone, "I have seen my card")
    pass_on(phone, friend.name)
    assert (
        "the seat has moved to another phone" in server.request("GET", guest.path).json["message"]
    )


def test_whoever_leaves_a_shared_phone_does_not_land_in_the_seat_that_stays(server, devices):
    room = server.open_room("rozvrat")
    phone = devices.open("phone", room.link("join_url"))
    join_as(phone, "Ada")
    phone.goto(f"{room.link('join_url')}?add=1")
    join_as(phone, "Bořek")
    for label in "More", "Leave the room", "Leave for good":
        tap(phone, label)
    follow(phone, "Back to the room")
    expect(phone.locator(".addressee")).to_have_text("Ada")


def test_a_friends_link_does_not_take_the_phones_own_seat(server, devices):
    room = server.open_room("insider", ["Bořek"])
    phone = devices.open("phone", room.link("join_url"))
    join_as(phone, "Ada")
    own = phone.url
    phone.goto(room.players[0].url)
    expect(phone.locator("#me")).to_have_text("Bořek")
    phone.goto(room.link("join_url"))
    assert phone.url == own


def test_a_phone_that_only_opened_a_friends_link_can_become_someone_else(server, devices):
    room = server.open_room("insider", ["Bořek"])
    phone = devices.open("phone", room.players[0].url)
    tap(phone, "More")
    follow(phone, "I am not Bořek")
    join_as(phone, "Ada")
    phone.goto(room.link("join_url"))
    expect(phone.locator("#me")).to_have_text("Ada")
    until(lambda: len(room.players[0].view["players"]) == 2)

"""The shortest match of each game, played by clicks in a browser of `tools.other_browsers`."""

from selenium.webdriver import Keys

from tools.server import HOST_KEY

PHONES = {"ada": "Ada", "borek": "Bořek", "cyril": "Cyril"}


def seat_everyone(browser, room):
    """The host's dashboard, and each player's phone by their name."""
    dashboard = browser.open("party", "projector", f"/enter?room={room.code}&key={HOST_KEY}")
    phones = {}
    for device, name in PHONES.items():
        phones[name] = phone = browser.open(device, "phone", f"/j/{room.code}")
        phone.type("Your nickname", name)
        phone.tap("Join")
        phone.read("#me", name)
    dashboard.read("#roster", "Cyril")
    return dashboard, phones


def look_at_secret(phone):
    phone.expect_none(".secret")
    with phone.holding("[data-hold]"):
        secret = phone.read(".secret h2"), phone.read(".secret")
    phone.expect_none(".secret")
    return secret


def play_zasvecenec(server, browser):
    dashboard, phones = seat_everyone(browser, server.open_room("insider"))
    for phone in phones.values():
        phone.tap("I'm ready")
    who, cards = {}, {}
    for name, phone in phones.items():
        role, card = look_at_secret(phone)
        who[role], cards[role] = name, card
        phone.tap("I have seen my card")
    assert sorted(who) == ["Civilian", "Insider", "Leader"]

    leader = phones[who["Leader"]]
    dashboard.read("#digits", ":")
    dashboard.tap("Pause")
    leader.read("#hourglass.paused")
    dashboard.tap("Resume")
    leader.expect_none("#hourglass.paused")
    leader.tap("Yes")
    dashboard.read(".tally b", "1")
    leader.tap("The word is guessed")
    leader.tap_and_confirm(who["Insider"])
    word = dashboard.read("#stage .word")
    assert {role for role in cards if f"The word: {word}" in cards[role]} == {"Insider", "Leader"}
    leader.tap_and_confirm("Go to the vote")
    leader.tap_and_confirm("Majority")
    leader.tap_and_confirm("Turn all the cards")
    dashboard.read("#stage h2", "The group wins")
    leader.read("main", "The group wins")

    dashboard.tap("What really happened")
    with dashboard.in_frame():
        dashboard.read(".headline", word)
        dashboard.tap("Timeline")
        dashboard.expect_chart()


def play_typed_zasvecenec(server, browser):
    dashboard, phones = seat_everyone(browser, server.open_room("insider", questions="typed"))
    for phone in phones.values():
        phone.tap("I'm ready")
    by_role = {look_at_secret(phone)[0]: phone for phone in phones.values()}
    for phone in phones.values():
        phone.tap("I have seen my card")
    leader, asker = by_role["Leader"], by_role["Civilian"]

    asker.type("", "mamm")
    asker.tap("Is it a mammal?")
    leader.read("#oldest", "Is it a mammal?")
    leader.tap("No")
    leader.read("#oldest", "Waiting")
    asker.type("", "is it a wolf" + Keys.ENTER)
    leader.read("#oldest", "a guess")
    leader.tap_and_confirm("Yes")
    dashboard.read("#stage .word")
    dashboard.read(".record", "Is it a mammal?")


def play_rozvrat(server, browser):
    dashboard, phones = seat_everyone(browser, server.open_room("rozvrat"))
    dashboard.tap("Game and settings")
    dashboard.read("label", "Open table")
    dashboard.expect_whole("dialog")
    dashboard.type("Round limit", "1" + Keys.ENTER)
    dashboard.read("#stage", "Round limit: 1")
    dashboard.tap("Close")
    dashboard.expect_none("dialog")
    for phone in phones.values():
        phone.tap("I'm ready")

    ada, borek, cyril = phones.values()
    moves = {ada: ["Snoop", "Bořek", "Standard"], borek: ["See", "Cyril", "My ST"], cyril: ["Save"]}
    for phone, taps in moves.items():
        phone.read("h1", "Round 1")
        assert look_at_secret(phone)[0] == "Your last rounds"
        for label in *taps, "Confirm":
            phone.tap(label)
    dashboard.read("#stage h2", "The round limit is reached")
    dashboard.read(".steps", "Snoop")
    dashboard.expect_chart()
    ada.read("main", "The round limit is reached")

    dashboard.tap("What really happened")
    with dashboard.in_frame():
        dashboard.tap("Rounds")
        dashboard.read("#rounds .list", "Bořek")
        dashboard.expect_chart()


MATCHES = {"insider": play_zasvecenec, "typed": play_typed_zasvecenec, "rozvrat": play_rozvrat}

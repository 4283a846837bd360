"""Every byte that Chromium receives, searched for what that page may not know."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.wiretap import Wiretap
from tools.evening import expect_live, expect_round
from tools.pages import expect_chart, tap, tap_and_confirm
from tools.panel_client import cookie_from, host_cookie
from tools.server import HOST_KEY, until

pytestmark = [pytest.mark.big_screen, pytest.mark.rigged]

DECK = {"markeralpha", "markerbravo", "markercharlie"}
HELD = {"Ada": {"Bob": 2, "Cyril": 5}, "Bob": {"Ada": 3, "Cyril": 4}, "Cyril": {"Ada": 6, "Bob": 1}}


def numbers_in_a_row(*numbers):
    """As JSON, flat or nested, or as the integers of a binary buffer."""
    return r"[][(),. 0\x00]+".join(f"[{number}{chr(number)}]" for number in numbers)


MATRIX_SIGNS = {
    "numbers": f"{numbers_in_a_row(2, 5, 3, 4, 6, 1)}|{numbers_in_a_row(3, 6, 2, 1, 5, 4)}",
    "chart": r'"name": ?"ColumnDataSource"',
    "resolution": r"How round \d+ resolved",
}


@pytest.fixture
def tapped(server, devices, request):
    """Opens a page on a device whose traffic is kept in `page.wire`."""

    def open_page(screen, url):
        wire = Wiretap(server)
        request.addfinalizer(wire.close)
        page = devices.open(screen, wire.link(url))
        page.wire = wire
        expect_live(page)
        return page

    return open_page


def words_given_to(page):
    received = page.wire.received.lower()
    return {word for word in DECK if word in received}


def matrix_signs_in(page):
    received = page.wire.received
    return {sign for sign, pattern in MATRIX_SIGNS.items() if re.search(pattern, received)}


def test_only_those_who_may_know_the_word_ever_receive_it(server, tapped):
    room = server.open_room("insider", ["Ada", "Bob", "Cyril", "Dana"], traitor=True)
    deck = "\n".join(sorted(DECK)).encode()
    assert server.request("POST", f"/words/{room.code}", deck, host_cookie(server)).status == 200
    pages = {player.name: tapped("phone", player.url) for player in room.players}
    pages |= {link: tapped("projector", room.link(link)) for link in ("host_url", "board_url")}

    leader, civilian = room.start().with_role("leader"), room.with_role("civilian")
    knowing = {player.name for player in room.players} - {civilian.name}
    discarded = leader.view["word"]
    word = leader.play("change_word")["view"]["word"]
    room.everyone_plays("confirm")
    pages["latecomer"] = tapped("phone", room.join("Zora").url)
    leader.play("answer", answer="yes")
    for page in pages.values():
        expect(page.locator("#digits")).to_contain_text(":")
    for page in pages[civilian.name], pages["host_url"]:
        page.reload()  # A first load takes another way than an update.
        expect_live(page)
    for path in f"/debrief/{room.code}", f"/rules/current?room={room.code}", civilian.path:
        pages[civilian.name].evaluate("path => fetch(path).then((reply) => reply.text())", path)

    given = {name: words_given_to(page) for name, page in pages.items()}
    assert given == {name: {discarded, word} if name in knowing else set() for name in pages}

    leader.play("guessed", player=civilian.name)
    for name in pages.keys() - knowing:
        expect(pages[name].get_by_role("main")).to_contain_text(word)
        assert words_given_to(pages[name]) == {word}


def test_the_matrix_is_sent_to_the_projector_only_while_it_is_uncovered(server, tapped):
    room = server.open_room("rozvrat", HELD)
    dashboard, board = (tapped("projector", room.link(link)) for link in ("host_url", "board_url"))
    room.start()
    server.request("POST", f"/console/{room.code}", b"", host_cookie(server))  # A grant of its own.
    for round in range(7):
        for player in room.players:
            targets = [name for name, count in HELD[player.name].items() for _ in range(count)]
            player.play("snoop", target=targets[round], risky=False)
    for page in dashboard, board:
        expect_round(page, 8)
    dashboard.reload()
    expect_round(dashboard, 8)
    assert matrix_signs_in(dashboard) == matrix_signs_in(board) == set()

    tap_and_confirm(dashboard, "Uncover")
    expect_chart(dashboard.locator(".heatmap"))
    until(lambda: matrix_signs_in(dashboard) == set(MATRIX_SIGNS))
    board.reload()
    expect_live(board)

    tap(dashboard, "Cover")
    expect(dashboard.locator("#stage .covered")).to_be_visible()
    dashboard.wire.forget()
    room.everyone_plays("save")
    for page in dashboard, board:
        expect_round(page, 9)
    assert matrix_signs_in(dashboard) == matrix_signs_in(board) == set()


def test_no_key_or_token_reaches_the_projected_page(server, tapped):
    room = server.open_room("rozvrat", HELD)
    dashboard = tapped("projector", f"{server.url}/enter?room={room.code}&key={HOST_KEY}")
    phone = tapped("phone", room.players[0].url)
    room.start()
    asking = cookie_from(server.request("POST", f"/ask/{room.code}", b""))
    expect(dashboard.locator(".requests")).to_contain_text("Device")
    tap_and_confirm(dashboard, "Approve")
    expect(phone.locator("#status")).to_contain_text("console is open")
    tap_and_confirm(dashboard, "End the match")
    expect(dashboard.get_by_role("button", name="Show the lobby")).to_be_visible()

    secrets = {
        "host key": HOST_KEY,
        "room key": parse_qs(urlsplit(room.links["host_url"]).query)["key"][0],
        "console": asking["Cookie"].partition("=")[2],
        **{player.name: player.token for player in room.players},
    }
    for page, own in (dashboard, []), (phone, ["Ada"]):
        received = page.wire.received + page.url
        assert [name for name, secret in secrets.items() if secret in received] == own

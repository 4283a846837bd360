"""The review reaches each screen after the rest, and only for a match that has ended."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import hiddenroles
from tests.support.archives import Script
from tests.support.matches import SAVE, attack
from tests.support.rigged import RiggedServer
from tools.evening import NAMES, TWELVE
from tools.pages import expect_chart, tap
from tools.server import HOST_KEY, Server, until

SURE = {"starting_secrets": 19, "first_strike": True}
"""Every Rozvrat wins, so any other move is a costly one."""


def ada_strikes(room):
    """Ada wins in the first round, while Bob saves and Cyril snoops."""
    ada, bob, cyril = room.start().players[:3]
    ada.play("rozvrat", target=bob.name)
    bob.play("save")
    cyril.play("snoop", target=ada.name, risky=False)
    return room


def phone_text(player):
    return player.server.request("GET", f"/p/{player.token}").text


def next_main(socket):
    while "main" not in (regions := json.loads(socket.recv(60)).get("regions", {})):
        pass
    return regions["main"]


def test_each_phone_hears_of_its_own_move_after_the_result(server):
    room = ada_strikes(server.open_room("rozvrat", NAMES, **SURE))
    ada, bob, cyril = room.players
    latecomer = room.join("Dita")
    with server.socket(f"/p/{cyril.token}/live") as socket:
        first = second = next_main(socket)
        while "Bots are weighing" in second:  # Other news may come in between.
            second = next_main(socket)
    assert "What really happened" in first
    assert "Bots are weighing" in first
    assert "Your costliest move: round 1" in second
    assert "Snoop → Ada" in second.partition("You played")[2].partition("Better")[0]
    assert "Rozvrat → " in second.partition("Better")[2]
    assert "estimate by bots" in second
    until(lambda: "<b>Save</b>" in phone_text(bob).partition("You played")[2], 60)
    until(lambda: "found no move of yours" in phone_text(ada), 60)
    assert 'id="advice"' not in phone_text(latecomer)

    room.start()
    assert 'id="advice"' not in phone_text(cyril)
    room.send("end_match")
    assert 'id="advice"' not in phone_text(cyril)  # No round was played.


def test_the_page_comes_first_and_the_review_only_while_no_match_runs(server):
    room = ada_strikes(server.open_room("rozvrat", NAMES, **SURE))

    def get(query):
        return server.request("GET", f"/debrief/{room.code}?{query}")

    for page in get(""), get("download=1&part=rest"):
        assert "Bots are playing the match out" in page.text
        assert "The turning point" not in page.text
    for page in get("part=review&match=1"), get("download=1"):
        assert "The turning point: round 1" in page.text
        assert "Rozvrat Ada → Bob succeeds" in page.text
        assert "bots played the match to its end" in page.text
        assert "Bots are playing the match out" not in page.text
    room.start().everyone_plays("save")
    assert [get(f"part=review&match={number}").status for number in ("", 1, 2)] == [404] * 3
    room.send("end_match")
    assert [get(f"part=review&match={number}").status for number in (1, 2, "x")] == [404, 200, 404]


def test_a_game_with_no_review_has_no_tab_for_it(server):
    room = server.open_room("insider", NAMES).start()
    room.send("end_match")
    assert 'id="review"' not in server.request("GET", f"/debrief/{room.code}").text
    assert server.request("GET", f"/debrief/{room.code}?part=review").text == ""
    assert 'id="advice"' not in phone_text(room.players[0])


def test_a_phone_reads_the_debrief_while_the_review_is_held_up(server, devices):
    room = ada_strikes(server.open_room("rozvrat", NAMES, **SURE))
    page, held = devices.open("phone"), []
    page.route("**/*part=review*", lambda route: held.append(route))
    page.goto(f"{server.url}/debrief/{room.code}")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ada")
    page.get_by_role("tab", name="Review").click()
    expect(page.get_by_role("status")).to_contain_text("Bots are playing")
    held.pop().continue_()
    expect(page.get_by_role("heading", level=1)).to_have_text("The turning point: round 1")
    expect(page.locator("#review .row").first).to_contain_text("→ 100%")

    page.reload()
    page.get_by_role("tab", name="Review").click()
    room.start()
    held.pop().continue_()
    expect(page.get_by_role("status")).to_contain_text("not available")


@pytest.mark.big_screen
def test_the_explorer_and_a_notebook_show_and_save_the_review(tmp_path, devices):
    script = Script("rozvrat", **SURE).round().round(SAVE, attack(0)).save(tmp_path / "data")
    match = hiddenroles.load(tmp_path / "data").match(script.id)
    assert "The turning point: round 2" in match._repr_html_()
    with Server(tmp_path / "data") as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.goto(f"{server.url}/analysis")
        page.get_by_role("button", name="Debrief").click()
        frame = page.frame_locator("iframe")
        frame.get_by_role("tab", name="Review").click()
        with page.expect_download(timeout=60_000) as saved:
            tap(page, "Download")
        assert "The turning point: round 2" in saved.value.path().read_text("utf-8")
        expect(frame.get_by_role("heading", level=1)).to_have_text("The turning point: round 2")
        expect_chart(frame.locator("#review"))
    server.assert_clean_log()


@pytest.mark.slow
def test_when_eleven_full_rooms_end_together_every_phone_gets_advice(tmp_path):
    with RiggedServer(tmp_path / "data") as server, ExitStack() as phones:
        rooms = [server.open_room("rozvrat", TWELVE, **SURE).start() for _ in range(11)]
        for first, *others in (room.players for room in rooms):
            first.play("rozvrat", target=others[0].name)
            for other in others:
                other.play("save")
        players = [player for room in rooms for player in room.players]
        sockets = [phones.enter_context(server.socket(f"/p/{p.token}/live")) for p in players]
        for socket in sockets:
            while "Bots are weighing" in (main := next_main(socket)):
                pass
            assert 'id="advice"' in main
        assert not any("Bots are weighing" in phone_text(player) for player in players)

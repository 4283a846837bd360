"""Taps at once, twice and too late."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import pytest
from playwright.sync_api import expect

from tests.support.rigged import RiggedServer
from tools.evening import NAMES, TWELVE, expect_round, open_screens, save_on, stored
from tools.pages import tap, two_taps
from tools.panel_client import big_screen, host_cookie
from tools.server import until

pytestmark = pytest.mark.rigged


def post_at_once(taps):
    barrier = Barrier(len(taps))

    def post(player, command):
        barrier.wait()
        return player.post(command).status

    with ThreadPoolExecutor(len(taps)) as pool:
        return list(pool.map(post, *zip(*taps, strict=True)))


def questions(server):
    room = server.open_room("insider", TWELVE[:4]).start()
    room.everyone_plays("confirm")
    return room, room.with_role("leader")


def test_twelve_choices_at_once_all_count_once(server):
    room = server.open_room("rozvrat", TWELVE).start()
    for _ in range(3):
        assert post_at_once([(p, p.options("snoop")[0]) for p in room.players]) == [200] * 12
    assert sorted(event["seat"] for event in stored(room, "chose")) == sorted([*range(12)] * 3)
    assert [len(event["steps"]) for event in stored(room, "round_resolved")] == [12, 12, 12]


def test_twelve_sockets_that_each_send_twice_count_once_each(server):
    room = server.open_room("insider", TWELVE).start()
    with ExitStack() as stack:
        sockets = [stack.enter_context(server.socket(f"{p.path}/live")) for p in room.players]
        commands = [json.dumps(p.options("confirm")[0]) for p in room.players]
        for socket, command in [*zip(sockets, commands, strict=True)] * 2:
            socket.send(command)
        for socket in sockets:
            while "error" not in (message := json.loads(socket.recv(20))):
                pass
            assert message["error"] == "stale"
    assert sorted(event["seat"] for event in stored(room, "confirmed")) == [*range(12)]
    assert room.players[0].phase == "questions"


def test_twelve_ready_at_once_deal_one_match(server):
    room = server.open_room("rozvrat", TWELVE)
    assert post_at_once([(p, p.options("ready")[0]) for p in room.players]) == [200] * 12
    until(lambda: room.players[0].phase == "choosing")
    assert room.players[0].view["alive"] == TWELVE
    assert len(stored(room, "round_began")) == 1


def test_a_second_tap_on_start_does_not_call_the_match_off(tmp_path):
    with RiggedServer(tmp_path / "data", countdown=1) as server:
        room = server.open_room("rozvrat", NAMES, mode="table")
        with big_screen(server, f"/host?room={room.code}", host_cookie(server)) as dashboard:
            dashboard.post({"type": "start_at_table"})
            dashboard.post({"type": "start_at_table"})
            until(lambda: room.players[0].phase == "table")


def test_one_command_sent_twelve_times_at_once_acts_once(server):
    room, leader = questions(server)
    assert sorted(post_at_once([(leader, leader.options("answer")[0])] * 12)) == [200] + [409] * 11
    assert len(stored(room, "answered")) == 1


def test_a_resend_does_not_undo_a_changed_choice(server):
    player = server.open_room("rozvrat", NAMES).start().players[0]
    first = player.options("save")[0]
    assert player.post(first).status == 200
    player.play("steal")
    assert player.post(first).json["error"] == "stale"
    assert player.view["choice"]["type"] == "steal"


def test_a_tap_after_its_deadline_does_not_land_in_the_next_round(server):
    room = server.open_room("rozvrat", NAMES, round_seconds=1).start()
    player = room.players[0]
    late, then = player.options("steal")[0], player.view["round"]
    until(lambda: player.view["round"] > then)
    assert player.post(late).json["error"] == "stale"
    assert {event["choice"]["type"] for event in stored(room, "chose")} == {"save"}


def test_a_confirmation_of_the_old_word_does_not_confirm_the_new_one(server):
    room = server.open_room("insider", TWELVE[:4]).start()
    player = room.with_role("civilian")
    late = player.options("confirm")[0]
    room.with_role("leader").play("change_word")
    assert player.post(late).json["error"] == "stale"
    assert stored(room, "confirmed") == []


def test_taps_from_one_match_do_not_land_in_the_next(server):
    room = server.open_room("rozvrat", NAMES, round_cap=1)
    player = room.players[0]
    ready = player.options("ready")[0]
    room.start()
    move = player.options("steal")[0]
    room.everyone_plays("save")
    assert (player.phase, player.post(ready).json["error"]) == ("finished", "stale")
    room.start()
    assert (player.view["round"], player.post(move).json["error"]) == (1, "stale")


def test_a_double_tap_on_a_phone_acts_once_even_if_the_answer_comes_between(server, devices):
    room, leader = questions(server)
    phone = devices.open("phone", leader.url)
    with two_taps(phone.get_by_role("button", name="Yes"), gap_ms=150):
        expect(phone.locator("#status")).to_contain_text("Yes 1")
    tap(phone, "No")
    expect(phone.locator("#status")).to_contain_text("No 1")
    assert [event["answer"] for event in stored(room, "answered")] == ["yes", "no"]


def test_a_half_made_choice_is_dropped_when_its_round_ends(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    phone = open_screens(devices, room, server.url, ["phone"])["phone"]
    tap(phone, "Save", exact=False)
    expect(phone.locator("#confirm")).to_be_visible()
    room.everyone_plays("steal")
    expect_round(phone, 2)
    expect(phone.locator("#confirm")).to_be_hidden()
    assert room.players[0].view["choice"] is None


def test_two_tabs_of_one_link_both_work_and_agree(server, devices):
    room = server.open_room("rozvrat", NAMES).start()
    first = devices.open("phone", room.players[0].url)
    second = first.context.new_page()
    second.goto(room.players[0].url)
    for number, (tapped, other) in enumerate([(first, second), (second, first)], 2):
        save_on(tapped)
        expect(other.get_by_text("Your choice is in")).to_be_visible()
        for player in room.players[1:]:
            player.play("save")
        expect_round(first, number)
        expect_round(second, number)
        assert first.inner_text("main") == second.inner_text("main")
    second.close()
    save_on(first)
    until(lambda: room.players[0].view["choice"])

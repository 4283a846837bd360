"""The slides, the practice round, the hints and the board's sentence."""

import re
from html import unescape

import pytest

import hiddenroles
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import board_prompt, draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.rooms import phone_text

EN = translator("en")


def stage(evening):
    return " ".join(unescape(re.sub("<[^>]*>", "", draw_board(evening.host, EN)[0])).split())


def now(evening):
    sentence = board_prompt(evening.host, EN).now
    assert sentence in stage(evening)
    return sentence


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_the_slides_run_for_ninety_seconds_and_the_start_waits_for_them(evening, game):
    evening.open(game)
    evening.command("show_slides")
    evening.get_ready()
    assert "Watch the big screen" in phone_text(evening.seats[0])
    seen = []
    for _ in range(6):
        seen.append(now(evening))
        assert not evening.host.running
        evening.wait(15)
    assert len(set(seen)) == 6
    if game == "rozvrat":
        evening.command("stop_showing")  # With no practice round.
    assert now(evening) == "Everyone is ready. Here we go!"
    evening.wait(3)
    assert evening.host.running


@pytest.mark.parametrize("ending", ["by themselves", "one past the last", "enough, at the last"])
def test_after_the_slides_a_ready_room_waits_for_the_hosts_word_on_practice(evening, ending):
    evening.open("rozvrat")
    evening.command("show_slides")
    evening.get_ready()
    if ending == "by themselves":
        evening.wait(90)
    else:
        for _ in range(evening.host.showing.count - 1):
            evening.command("turn_scene", by=1)
        if ending == "one past the last":
            evening.command("turn_scene", by=1)
        else:
            evening.command("stop_showing")
    evening.command("change_settings", settings={"news": True})
    evening.wait(60)
    assert not evening.host.running
    assert now(evening) == "A practice round first? The host decides."
    assert now(evening) in phone_text(evening.seats[0])
    menu = {item.label: item for item in evening.host.menu(EN).main}
    assert (menu["Practice round"].style, "Skip the practice" in menu) == ("primary", True)
    assert "Standings" not in menu
    evening.host.submit(menu["Practice round"].command)
    assert evening.host.lobby.is_practice
    evening.command("end_match")
    evening.start()
    assert (evening.host.running, evening.host.lobby.is_practice) == (True, False)


def test_a_host_who_cuts_the_slides_short_can_practise_or_play(evening):
    evening.open("rozvrat")
    evening.command("show_slides")
    evening.get_ready()
    assert {"type": "practise"} in evening.host.menu(EN).commands()
    evening.command("stop_showing")
    evening.wait(3)
    assert evening.host.running


def test_a_step_by_hand_stops_the_slides_until_they_are_let_run(evening):
    evening.open("rozvrat")
    evening.command("show_slides")
    for by in -1, 1, 1:
        evening.command("turn_scene", by=by)
    evening.wait(60)
    assert evening.host.showing.position == 2
    evening.command("run_scenes", running=True)
    evening.wait(15)
    assert evening.host.showing.position == 3
    evening.command("change_settings", settings={"news": True})
    evening.command("turn_scene", by=1)  # A late tap.
    assert "Scan the code, or open" in stage(evening)


def test_nothing_is_presented_over_a_running_match(evening):
    evening.open("rozvrat")
    evening.start()
    for kind, fields in ("show_slides", {}), ("practise", {}), ("show_debrief", {"tab": "result"}):
        with pytest.raises(Refusal):
            evening.command(kind, **fields)


def test_a_practice_round_explains_each_action_and_leaves_no_trace(evening):
    evening.open("rozvrat", "ABCDEF", round_seconds=5)
    evening.command("practise")
    moves = [
        ("snoop", {"target": "B"}), ("save", {}), ("steal", {"target": "A"}),
        ("see", {"target": "A", "see_mode": "mine"}),
        ("sabotage", {"target": "A", "blocks": "snoop"}), ("snoop", {"target": "A"}),
    ]  # fmt: skip
    evening.wait(10)
    for seat, (kind, fields) in zip(evening.seats, moves, strict=True):
        evening.play(seat, kind, **fields)
    evening.get_ready()
    told, matrices = [], []
    while evening.host.showing.teaches:
        told.append(now(evening))
        matrices.append(draw_board(evening.host, EN)[3].numbers)
        assert told[-1] in phone_text(evening.seats[0])
        evening.wait(10)
    assert told == [
        "B is on guard, and stops 1 ST.",
        "B plays Save, so A gains 0 ST instead of 1.",
        "F gains 1 ST, and A loses none.",
        "C takes back 1 ST that A held.",
        "D learns that they hold 1 ST of the target.",
        "A cannot play Snoop through round 2.",
    ]
    assert [held[5][0] for held in matrices] == [1, 1, 2, 2, 2, 2]
    assert {player.played for player in evening.host.lobby.players} == {0}

    evening.wait(3)
    assert evening.host.running
    assert not evening.host.granted
    evening.command("end_match")
    archive = hiddenroles.load(evening.folder)
    assert (len(archive.matches), len(archive.actions)) == (1, 0)
    assert not archive.matches["open_table"].any()


def test_a_tap_of_one_practice_does_not_land_in_the_next(evening):
    evening.open("rozvrat")
    evening.command("practise")
    late = {"type": "save", "stamp": evening.seats[0].stamp}
    evening.command("end_match")
    assert evening.host.phase == "lobby"
    evening.command("practise")
    with pytest.raises(Refusal, match="moved on"):
        evening.seats[0].submit(late)


def test_a_restart_during_practice_finds_the_lobby_and_the_last_real_match(evening):
    evening.open("rozvrat", round_cap=1)
    evening.start()
    evening.command("carry_on")
    evening.command("practise")
    evening.play(evening.seats[0], "save")
    evening.host.join("Zora")
    evening.restart()
    assert (evening.host.phase, evening.rooms.notices) == ("lobby", [])
    assert len(evening.host.lobby.players) == 4
    assert len(hiddenroles.load(evening.folder).actions) == 3


def test_hints_last_for_a_first_match_of_each_game_or_until_they_are_put_away(evening):
    evening.open("rozvrat", round_cap=1)
    evening.start()
    a, b, _c = evening.seats
    evening.play(a, "put_hints_away")
    assert (phone_text(a, "turn"), "Snoop on someone" in phone_text(b, "turn")) == ("", True)
    evening.command("carry_on")
    evening.start()
    assert phone_text(b, "turn") == ""
    evening.command("carry_on")
    evening.command("switch_game", game="insider")
    evening.start()
    assert "Shield your screen" in phone_text(a, "turn")


def test_the_board_says_who_acts_in_every_step(evening):
    evening.open("insider", "AB", voting="phones")
    assert now(evening).startswith("Scan the code")
    evening.tokens += [evening.host.join(name) for name in "CD"]
    assert now(evening) == "Everyone taps “I'm ready” on their phone."
    evening.start()
    assert now(evening) == "Everyone looks at their card in secret, and confirms."
    for seat in evening.seats[:2]:
        evening.play(seat, "confirm")
    assert now(evening) == "Still to move: C, D."
    evening.command("carry_on")
    leader, insider = (evening.with_role(role).player.name for role in ("leader", "insider"))
    assert now(evening).startswith(f"Ask out loud, and {leader} answers")
    evening.command("guessed", player=insider)
    assert now(evening).startswith("Everyone talks it over")
    evening.command("end_discussion")
    assert now(evening) == f"Everyone else votes on their phone: is {insider} the Insider?"
    evening.command("carry_on")
    assert now(evening) == f"{leader} now turns all the cards."
    evening.command("reveal")
    assert board_prompt(evening.host, EN).spoken == (
        f"Victory: {insider}. For another match, everyone taps “Play again”."
    )


def test_only_a_step_that_waits_for_everyone_buzzes_and_it_does_for_every_role(evening):
    def buzzes():
        return [bool(PhoneScreen(seat, "en").frame()["buzz"]) for seat in evening.seats]

    evening.open("insider", "ABCD", traitor=True)
    assert buzzes() == [False] * 4
    evening.start()
    assert buzzes() == [True] * 4
    evening.command("carry_on")
    assert buzzes() == [False] * 4


def test_the_finale_of_a_long_match_takes_under_half_a_minute(evening):
    evening.open("rozvrat", "ABCDEFGHIJKL", leaks_from=1)
    evening.start()
    evening.play(evening.seats[0], "snoop", target="B")  # Into a Save: a miscount.
    while evening.host.public.round < 100:
        evening.command("carry_on")
    for seat, target in zip(evening.seats, "BCDEFGHIJKLA", strict=True):
        evening.play(seat, "rozvrat", target=target)
    shown = stage(evening)
    assert re.search("The deciding roll.*Who holds whose.*Round 100.*The worst miscount", shown)
    evening.wait(29)
    assert "The deciding roll" not in stage(evening)


def test_a_visitor_who_ends_the_bots_practice_sees_the_lobby(evening):
    evening.open("rozvrat", "")
    for _ in range(3):
        evening.command("add_bot", bot="casual")
    evening.command("practise")
    evening.command("carry_on")
    evening.host.join("A")
    assert "Scan the code, or open" in stage(evening)

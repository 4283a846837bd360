"""The host's menu on an approved phone: extra commands, and no extra knowledge."""

import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.kit.screens import commands_in
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.rooms import phone_text


def approve(evening, seat):
    evening.play(seat, "ask_to_host")
    evening.command("answer_request", number=seat.request_number, approve=True)
    return seat


def menu(seat):
    return list(commands_in(seat.host_menu(translator("en"))))


def as_host(seat, kind, **fields):
    seat.submit({"type": "as_host", "command": {"type": kind, "stamp": seat.host_stamp, **fields}})


def refusal_of(seat, kind, **fields):
    with pytest.raises(Refusal) as refusal:
        as_host(seat, kind, **fields)
    return refusal.value.code


def test_asking_grants_nothing_and_the_number_goes_when_it_expires(evening):
    evening.open("rozvrat")
    a = evening.seats[0]
    evening.play(a, "ask_to_host")
    number = a.request_number
    evening.play(a, "ask_to_host")
    assert [request.number for request in evening.host.requests] == [number]
    assert str(number) in phone_text(a, "turn")
    assert (menu(a), refusal_of(a, "start")) == ([], "forbidden")
    with pytest.raises(Refusal):  # “Approve all” is for seats alone.
        evening.command("answer_requests", numbers=[number], approve=True)
    evening.wait(301)
    assert phone_text(a, "turn") == ""


def test_the_host_runs_an_evening_from_the_phone(evening):
    evening.open("rozvrat", "ABCD")
    a, host = approve(evening, evening.seats[0]), evening.host
    party = next(command for command in menu(a) if command["type"] == "change_settings")
    as_host(a, "change_settings", settings=party["settings"])
    assert host.lobby.settings.news
    as_host(a, "switch_game", game="insider")
    as_host(a, "change_room", held=True)
    as_host(a, "sit_out", player="D", away=True)
    as_host(a, "show_slides")
    as_host(a, "turn_scene", by=1)
    assert host.showing.position == 1
    as_host(a, "stop_showing")
    as_host(a, "start")
    evening.wait(3)
    assert host.public.names == ["A", "B", "C"]

    evening.restart()
    a, host = evening.seats[0], evening.host
    as_host(a, "carry_on")
    as_host(a, "pause", paused=True)
    as_host(a, "add_time", seconds=30)
    assert host.time_left == (330, 330, True)
    as_host(a, "guessed", player=evening.with_role("insider").player.name)
    as_host(a, "undo")
    assert host.phase == "guesser"
    as_host(a, "end_match")
    as_host(a, "show_debrief", tab="timeline")
    assert host.showing.tab == "timeline"


def test_the_phone_has_no_command_that_opens_a_secret(evening):
    evening.open("rozvrat")
    a, b, _c = evening.seats
    approve(evening, a)
    number = evening.host.request_of(evening.host.ask(b.player_id)).number
    assert refusal_of(a, "answer_request", number=number, approve=True) == "stale"
    assert refusal_of(a, "change_settings", settings={"open_table": True}) == "stale"
    evening.start()
    assert refusal_of(a, "uncover", uncovered=True) == "stale"
    evening.command("uncover", uncovered=True)
    evening.play(b, "snoop", target="A")
    evening.command("carry_on")
    assert a.view.rounds == []


def test_a_resent_command_acts_once(evening):
    evening.open("rozvrat")
    a = approve(evening, evening.seats[0])
    evening.start()
    tap = {"type": "as_host", "command": {"type": "carry_on", "stamp": a.host_stamp}}
    a.submit(tap)
    with pytest.raises(Refusal):
        a.submit(tap)
    assert evening.host.public.round == 2


@pytest.mark.parametrize("how", ["revoked", "replaced", "moved", "left"])
def test_the_menu_stays_with_the_phone_that_was_approved(evening, how):
    evening.open("rozvrat")
    a, host = approve(evening, evening.seats[0]), evening.host
    if how == "revoked":
        evening.command("revoke_hosts_phone")
    elif how == "replaced":
        approve(evening, evening.seats[1])
    elif how == "moved":
        token = host.ask(a.player_id)
        evening.command("answer_request", number=host.request_of(token).number, approve=True)
        a = evening.rooms.seat(token)
    else:
        evening.play(a, "leave")
        a = evening.rooms.seat(host.join("A"))
    assert (menu(a), refusal_of(a, "start")) == ([], "forbidden")


def test_a_request_dies_with_the_link_that_made_it(evening):
    evening.open("rozvrat")
    a, host = evening.seats[0], evening.host
    evening.play(a, "ask_to_host")
    number, token = a.request_number, host.ask(a.player_id)
    evening.command("answer_request", number=host.request_of(token).number, approve=True)
    with pytest.raises(Refusal, match="expired"):
        evening.command("answer_request", number=number, approve=True)


def test_the_menu_is_sent_only_while_it_is_open(evening):
    evening.open("rozvrat")
    screen = PhoneScreen(approve(evening, evening.seats[0]), "en")
    assert "as_host" not in str(screen.frame())
    screen.wants_host_menu = True
    assert "Hold the start" in screen.frame()["regions"]["hosting"]


def group(seat, label):
    """The entries under one heading of the phone's menu, by their labels."""
    found = [item.items for item in seat.host_menu(translator("en")) if item.label == label]
    return {item.label: item for items in found for item in items}


def choose(seat, label, entry):
    command = dict(group(seat, label)[entry].command)
    as_host(seat, command.pop("type"), **command)


def test_the_phone_removes_bots_and_players_and_locks_the_room(evening):
    evening.open("rozvrat", "ABCD")
    a = approve(evening, evening.seats[0])
    as_host(a, "add_bot", bot="casual")
    (bot,) = group(a, "Remove a bot").values()
    assert not bot.question
    choose(a, "Remove a bot", bot.label)
    people = group(a, "Remove a player")
    assert {name: item.question for name, item in people.items()} == dict.fromkeys(
        "BCD", "Remove this player?"
    )
    choose(a, "Remove a player", "D")
    assert [player.name for player in a.lobby.players] == ["A", "B", "C"]
    choose(a, "Room", "Lock the room")
    choose(a, "Room", "Česky")
    assert (a.lobby.locked, a.lobby.language) == (True, "cs")
    assert refusal_of(a, "close") == "stale"

    as_host(a, "add_bot", bot="casual")
    as_host(a, "start")
    evening.wait(3)
    assert "out of the running match" in group(a, "Remove a bot")[bot.label].question


DEBRIEF = "The debrief on the big screen"


@pytest.mark.parametrize(
    "commands",
    [
        [("change_settings", {"settings": {"news": True}})],
        [
            ("switch_game", {"game": "insider"}),
            ("choose_deck", {"categories": ["animals"], "difficulties": ["easy"]}),
        ],
        [("show_lobby", {})],
        [("show_slides", {}), ("stop_showing", {})],
        [("practise", {}), ("end_match", {})],
        [("practise", {}), ("carry_on", {}), ("stop_showing", {})],
    ],
    ids=["a preset", "another game", "the lobby", "slides", "practice cut short", "practice"],
)
def test_the_debrief_stays_until_the_next_match(evening, commands):
    evening.open("rozvrat", round_cap=1)
    a = approve(evening, evening.seats[0])
    assert not group(a, DEBRIEF)
    evening.start()
    evening.command("carry_on")
    tabs = list(group(a, DEBRIEF))
    for kind, fields in commands:
        evening.command(kind, **fields)
    assert list(group(a, DEBRIEF)) == tabs
    assert "The last match" in phone_text(a)
    choose(a, DEBRIEF, "Rounds")
    evening.get_ready()
    assert (evening.host.showing.kind, evening.host.showing.tab) == ("debrief", "rounds")
    evening.wait(3)
    assert (group(a, DEBRIEF), evening.host.showing.kind) == ({}, "")


def test_the_debrief_outlasts_a_preset_and_a_restart(evening):
    evening.open("rozvrat", round_cap=1)
    a = approve(evening, evening.seats[0])
    evening.start()
    evening.command("carry_on")
    choose(a, "Game and settings", "Party")
    evening.restart()
    choose(evening.seats[0], DEBRIEF, "Result")
    assert evening.host.showing.kind == "debrief"

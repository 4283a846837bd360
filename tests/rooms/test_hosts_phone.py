"""The host's menu on an approved phone: extra commands, and no extra knowledge."""

import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.kit.menu import commands_in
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

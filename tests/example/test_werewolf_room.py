"""What rooms do for a game with secret turns, many seats and a list among its settings."""

from dataclasses import replace

import pytest

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.example import example_game, playable
from tests.support.rooms import Evening, phone_text

NAMES = [f"Hráč {letter}" for letter in "ABCDEFGHIJKLMNOPQRS"]


@pytest.fixture
def evening(tmp_path):
    with playable(example_game()):
        evening = Evening(tmp_path)
        yield evening
        evening.rooms.close()


def dealt(evening, players=8, **settings):
    evening.open("werewolf", NAMES[:players], **settings)
    evening.start()
    return evening.seats


def pick(evening, seat, target=None):
    move = next(each for each in seat.options if target is None or each.target == target.seat)
    evening.play(seat, move.type, target=seat.view.names[move.target])


def living(evening):
    return [seat for seat in evening.seats if seat and seat.seat not in seat.view.graves]


@pytest.mark.parametrize("role", ["werewolf", "seer", "doctor", "villager"])
def test_a_night_move_reaches_no_screen_but_its_players_and_the_packs_cards(evening, role):
    seats, host = dealt(evening), evening.host
    mover = evening.with_role(role)
    evening.command("sit_out", player=mover.player.name)
    evening.restart()  # To end the pause, or the sitting out, would show that someone has moved.
    seats, host, mover = evening.seats, evening.host, evening.with_role(role)
    others = [seat for seat in seats if seat.seat != mover.seat]
    screens = [PhoneScreen(seat, "en") for seat in others]
    for screen in screens:
        screen.frame()

    def public():
        _ = translator("en")
        return draw_board(host, _), host.menu(_), host.stamp, host.waiting_for, host.time_left

    before = public(), [seat.stamp for seat in others]
    evening.play(mover, mover.options[1].type, target=others[0].player.name)
    assert (public(), [seat.stamp for seat in others]) == before
    for seat, screen in zip(others, screens, strict=True):
        if role == seat.view.role == "werewolf":
            frame = screen.frame()
            assert ([*frame["regions"]], "buzz" in frame) == (["secret"], False)
        else:
            assert screen.frame() is None


def test_every_role_has_the_same_screen_and_buzz_at_night(evening):
    looks = set()
    for seat in dealt(evening):
        text = phone_text(seat, "title", "status", "turn", "main")
        for name in NAMES:
            text = text.replace(name, "Name")
        frame = PhoneScreen(seat, "en").frame()
        looks.add((text, frame["buzz"], frame["news"], frame["home"]))
    [(text, buzz, _news, _home)] = looks
    assert (text.count("Name"), buzz) == (7, True)


def test_a_shared_phone_goes_round_all_its_players_at_night(evening):
    first, second, third, *_ = dealt(evening)
    for seat, sharing, due in (first, [second, third], second), (second, [first, third], third):
        pick(evening, seat)
        turn = PhoneScreen(seat, "en", sharing).frame()["regions"]["turn"]
        assert f"Pass the phone to: {due.player.name}" in turn


def test_a_sleeping_werewolf_does_not_make_the_night_quiet(evening):
    dealt(evening, 5, roles=[])
    wolf = evening.with_role("werewolf")
    evening.command("carry_on")
    assert evening.host.phase == "day"
    assert len(living(evening)) == 4
    assert wolf.seat not in wolf.view.graves


def test_nobody_waits_for_a_player_who_sits_out(evening):
    away, *_ = dealt(evening, 12)
    evening.command("sit_out", player=away.player.name)
    for next_phase in "day", "night":
        for seat in living(evening):
            if seat.seat != away.seat:
                pick(evening, seat)
        assert evening.host.phase == next_phase


def test_votes_for_a_leaver_are_cast_again_and_the_last_awaited_leaver_ends_the_day(evening):
    dealt(evening, 12)
    evening.command("carry_on")
    leaver, last, voter, *_ = (seat for seat in living(evening) if seat.view.role == "villager")
    pick(evening, voter, leaver)
    leaver.submit({"type": "leave"})
    assert voter.must_move
    for seat in living(evening):
        if seat.seat != last.seat:
            evening.play(seat, "vote", target=None)
    assert evening.host.phase == "day"
    last.submit({"type": "leave"})
    assert (evening.host.phase, len(living(evening))) == ("night", 9)


def test_the_town_wins_when_its_last_werewolf_leaves(evening):
    dealt(evening, 5)
    evening.with_role("werewolf").submit({"type": "leave"})
    assert [player.wins for player in evening.host.lobby.players] == [1] * 4
    assert "The town wins" in phone_text(living(evening)[0])


def test_the_dead_cannot_move_and_learn_nothing_more(evening):
    seats = dealt(evening)
    victim = evening.with_role("villager")
    pick(evening, evening.with_role("werewolf"), victim)
    evening.command("carry_on")
    assert [*victim.view.roles] == [victim.seat]
    assert "You are dead" in phone_text(victim)
    with pytest.raises(Refusal, match="not open to you"):
        evening.play(victim, "vote", target=seats[victim.seat - 1].player.name)


def test_eighteen_bots_with_a_colour_each_play_a_match_out(evening):
    evening.host = evening.rooms.open_room("werewolf", simulated=True)
    for _ in range(18):
        evening.command("add_bot", bot="sensible")
    with pytest.raises(Refusal, match="it seats 18"):
        evening.host.join("Ada")
    assert len({theme.PLAYER_COLOURS[each.colour] for each in evening.host.lobby.players}) == 18
    for _ in range(200):
        evening.wait(5)
        if evening.host.view and evening.host.view.outcome:
            break
    assert evening.host.view.outcome.ending == "won"


def test_a_game_for_five_to_eight_never_deals_eleven(tmp_path):
    game = example_game()
    with playable(replace(game, rules=replace(game.rules, players=range(5, 9)))):
        evening = Evening(tmp_path)
        evening.open("rozvrat", NAMES[:11])
        evening.command("switch_game", game="werewolf")
        evening.start()
        assert "This game seats 8. 3 players must sit out" in phone_text(evening.seats[0])
        with pytest.raises(Refusal):
            evening.command("start")
        for name in NAMES[:3]:
            assert not evening.host.running
            evening.command("sit_out", player=name)
            evening.wait(3)
        assert evening.host.public.names == NAMES[3:11]
        evening.rooms.close()


@pytest.mark.parametrize("given", [["seer", "werewolf", "seer"], "seer, werewolf,seer"])
def test_a_list_setting_is_kept_sorted_through_a_restart(evening, given):
    evening.open("werewolf", roles=given)
    evening.restart()
    assert evening.host.lobby.settings.roles == ("werewolf", "seer", "seer")


@pytest.mark.parametrize("given", [["witch"], ["seer"] * 9, 2, None, [["seer"]]])
def test_a_wrong_list_is_refused_with_what_it_takes(evening, given):
    with pytest.raises(Refusal, match=r"“roles” takes: 0–8 × \[werewolf, seer, doctor\]"):
        evening.open("werewolf", roles=given)


def test_a_room_outlasts_its_games_absence(tmp_path):
    with playable(example_game()):
        evening = Evening(tmp_path)
        dealt(evening)
        code = evening.host.lobby.code
    with pytest.raises(Refusal, match="No room has that code"):
        evening.restart()
    assert [*map(str, evening.rooms.notices)] == [
        f"The room {code} waits for its game. The game “werewolf” is not installed."
    ]
    with playable(example_game()):
        evening.restart()
        assert evening.host.phase == "night"
        evening.rooms.close()

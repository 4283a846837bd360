"""The house rules `news` and `ghosts`."""

import pytest

from hiddenroles.games.rozvrat.rules.messages import BecomeGhost, Coup
from tests.support.matches import A, B, C, D, E, RozvratPlay, attack, sabotage, see, snoop


def written(play, seat):
    return play.game.rules.write_view(play.seats[seat])


def test_by_the_book_nobody_hears_of_a_failed_attempt():
    play = RozvratPlay(4)
    play.round({A: attack(B)}, dice=[7])
    assert [written(play, seat)["news"] for seat in play.players] == [[]] * 4


def test_news_tells_target_dice_and_outcome_and_names_only_a_successful_attacker():
    play = RozvratPlay(5, news=True)
    play.round({A: attack(B), C: attack(D), E: snoop(A, risky=True)}, dice=[6, 20, 7])
    assert written(play, E)["news"] == [
        {"target": "Dan", "dice": (7,), "success": False, "attacker": None},
        {"target": "Bára", "dice": (20,), "success": True, "attacker": "Anna"},
    ]
    play.round({A: attack(D)}, dice=[20, 3])
    assert play.public.latest_news == (Coup(D, (20, 3), False, None),)
    play.round()
    assert written(play, E)["news"] == []


def test_a_blocked_rozvrat_is_no_news():
    play = RozvratPlay(news=True)
    play.round({B: sabotage(A, "rozvrat")})
    play.round({A: attack(B)})
    assert play.public.news == {}


def test_the_order_of_the_news_does_not_follow_the_attackers_seats():
    def public_facts(choices, dice):
        play = RozvratPlay(5, news=True)
        play.round(choices, dice)
        return [event for audience, event in play.match.facts if audience == "everyone"]

    one = public_facts({A: attack(E), B: attack(D), C: attack(D)}, [3, 9, 5])
    assert one == public_facts({A: attack(D), C: attack(E), E: attack(D)}, [5, 3, 9])


def with_a_fallen_player(**settings):
    play = RozvratPlay(4, **settings)
    play.gather(A, B, 2)
    play.round({A: attack(D)}, dice=[20])
    return play


def test_a_ghost_sees_the_matrix_and_each_resolution_but_no_pending_choice():
    play = with_a_fallen_player(ghosts=True)
    assert (written(play, D)["seen"], play.options(D)) == (None, [BecomeGhost()])
    play.do(D, BecomeGhost())
    assert written(play, A)["ghosts"] == ["Dan"]
    assert written(play, D)["seen"]["held"]["Anna"]["Bára"] == 2
    play.round({A: snoop(B), B: see(A, "theirs")})
    play.do(A, attack(B))
    ghost = play.seats[D]
    assert (ghost.rounds, ghost.held_now()) == (play.referee.rounds, play.held)
    assert (ghost.choices, play.options(D)) == ({}, [])
    assert [play.seats[seat].rounds for seat in (A, B, C)] == [[]] * 3
    assert written(play, A)["seen"] is None


@pytest.mark.parametrize(("ghosts", "seat"), [(False, D), (True, A)])
def test_only_the_fallen_become_ghosts_and_only_under_the_house_rule(ghosts, seat):
    with_a_fallen_player(ghosts=ghosts).refuses(seat, BecomeGhost())

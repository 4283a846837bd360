from itertools import permutations

import pytest

from hiddenroles import rozvrat_chance
from hiddenroles.games.rozvrat.rules import RULES
from hiddenroles.games.rozvrat.rules.rules import chance
from tests.support.matches import (
    SAVE,
    A,
    B,
    C,
    D,
    RozvratPlay,
    attack,
    sabotage,
    see,
    snoop,
    steal,
)  # fmt: skip


def test_the_worked_example():
    play = RozvratPlay()
    printed = {A: {B: 1, C: 2}, B: {A: 3, C: 2}, C: {A: 1, B: 4}}  # Whose, then who holds them.
    for subject, row in printed.items():
        for holder, secrets in row.items():
            play.gather(holder, subject, secrets)
    assert play.held == [[0, 3, 1], [1, 0, 4], [2, 2, 0]]

    play.round({A: snoop(B, risky=True), B: SAVE, C: see(B, "mine")}, dice=[5])
    assert play.held == [[0, 4, 1], [1, 0, 4], [2, 2, 0]]
    told = {"round": 14, "dice": (5,), "answer": None, "blocked": False}
    assert RULES.write_view(play.seats[A])["result"] == told
    assert RULES.write_view(play.seats[C])["result"]["answer"] == 2

    step = play.round({B: attack(C)}, dice=[18])[B]
    assert (step.secrets, step.needed, step.dice, step.success) == (4, 16, (18,), True)
    assert chance(step.needed, len(step.dice)) == 0.25
    assert (play.public.alive, play.outcome) == ((A, B), None)


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(("die", "gain"), [(None, 1), (1, 0), (4, 0), (5, 2), (6, 2)])
def test_a_snoop_gains_and_a_save_weakens_it_down_to_zero(die, gain, saved):
    play = RozvratPlay()
    play.round({A: snoop(B, bool(die)), B: SAVE if saved else see(A)}, dice=[die] if die else [])
    assert play.held == [[0, max(0, gain - saved), 0], [0, 0, 0], [0, 0, 0]]


def test_one_save_weakens_every_snoop_and_steal_aimed_at_its_player():
    play = RozvratPlay(4)
    play.gather(A, D, 1)
    steps = play.round({B: snoop(A), C: snoop(A), D: steal(A)})
    assert [(steps[seat].amount, steps[seat].stopped) for seat in (B, C, D)] == [(0, 1)] * 3
    assert (play.held[B][A], play.held[C][A], play.held[A][D]) == (0, 0, 1)


def test_a_save_stops_no_see_sabotage_or_rozvrat():
    play = RozvratPlay(4)
    play.gather(B, A, 2)
    steps = play.round({B: see(A), C: sabotage(A, "snoop")})
    assert steps[B].answer == 2
    assert play.round({A: snoop(B)})[A].blocked
    play.round({B: attack(A)}, dice=[18])
    assert A not in play.public.alive


def test_a_steal_takes_ones_own_secret_back_down_to_zero_and_gains_nothing():
    play = RozvratPlay()
    play.gather(B, A, 2)
    for left in (1, 0, 0):
        play.round({A: steal(B), B: see(A)})
        assert play.held == [[0, 0, 0], [left, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(("x", "y"), [(A, B), (B, A)])
class TestTheOrderOfResolution:
    def test_a_steal_undoes_a_snoop_of_the_same_round(self, x, y):
        play = RozvratPlay()
        play.round({x: snoop(y), y: steal(x)})
        assert play.held[x][y] == 0

    def test_a_see_shows_the_snoops_and_steals_of_the_same_round(self, x, y):
        play = RozvratPlay()
        assert play.round({x: snoop(y), y: see(x, "theirs")}, times=3)[y].answer == 3
        assert play.round({x: see(y, "mine"), y: steal(x)})[x].answer == 2

    def test_a_steal_weakens_an_attack_of_the_same_round(self, x, y):
        play = RozvratPlay()
        play.gather(x, y, 4)
        assert play.round({x: attack(y), y: steal(x)}, dice=[16])[x].success is False


def test_the_order_of_arrival_does_not_matter():
    choices = {A: snoop(B, risky=True), B: steal(A), C: attack(A)}
    rounds = set()
    for order in permutations(choices):
        play = RozvratPlay()
        play.rng.script = [6, 11]
        for seat in order:
            play.do(seat, choices[seat])
        rounds.add(*play.referee.rounds)
    assert len(rounds) == 1


@pytest.mark.parametrize(
    ("secrets", "die", "success"),
    [(0, 19, False), (0, 20, True), (4, 15, False), (4, 16, True), (18, 1, False), (23, 1, True)],
)
def test_an_attack_needs_twenty_less_the_secrets_and_spends_none(secrets, die, success):
    play = RozvratPlay()
    play.round()
    play.gather(A, B, secrets)
    play.round({A: attack(B)}, dice=[die])
    assert (B not in play.public.alive, play.held[A][B]) == (success, secrets)


def test_the_chance_of_success_follows_the_ruling():
    for secrets in range(25):
        for dice in range(1, 5):
            assert rozvrat_chance(secrets, dice - 1) == pytest.approx(
                (min(secrets + 1, 20) / 20) ** dice
            )


def test_disadvantage_is_the_targets_counts_everyone_stops_at_four_and_never_wears_off():
    play = RozvratPlay()
    play.round({A: attack(C)}, dice=[1])
    play.round({B: attack(C)}, dice=[20, 19])
    play.round({A: attack(B)}, dice=[1])
    play.round(times=10)
    play.round({A: attack(C)}, dice=[19, 20, 20])
    play.round({A: attack(C)}, dice=[1, 1, 1, 1], times=2)
    assert C in play.public.alive
    play.round({B: attack(C)}, dice=[20, 20, 20, 20])
    assert C not in play.public.alive


def test_attacks_of_one_round_use_the_disadvantage_from_its_start():
    play = RozvratPlay()
    play.round({A: attack(C), B: attack(C)}, dice=[1, 1])
    assert len(play.round({A: attack(C)}, dice=[1, 1, 1])[A].dice) == 3


@pytest.mark.parametrize(("die", "rounds"), [(None, 1), (4, 0), (5, 2)])
def test_a_sabotage_blocks_from_the_next_round(die, rounds):
    play = RozvratPlay()
    first = play.round({A: sabotage(B, "see", bool(die)), B: see(A)}, dice=[die] if die else [])
    assert not first[B].blocked
    assert [play.round({B: see(A)})[B].blocked for _ in range(3)] == [n < rounds for n in range(3)]


@pytest.mark.parametrize(
    "choice", [snoop(A, True), steal(A), see(A), sabotage(A, "save", True), attack(A)]
)
def test_a_blocked_action_does_nothing_rolls_nothing_and_is_no_failure(choice):
    play = RozvratPlay()
    play.gather(A, B, 1)
    play.round({C: sabotage(B, choice.type)})
    step = play.round({A: see(B), B: choice})[B]
    assert (step.blocked, step.answer) == (True, None)
    assert play.held == [[0, 1, 0], [0, 0, 0], [0, 0, 0]]
    assert not play.round({C: attack(A)}, dice=[1])[A].blocked


def test_a_blocked_save_defends_nothing():
    play = RozvratPlay()
    play.round({A: sabotage(B, "save")})
    play.round({A: snoop(B)})
    assert play.held[A][B] == 1


def test_a_block_binds_one_player_and_one_action():
    play = RozvratPlay()
    play.round({A: sabotage(B, "see")})
    assert not any(step.blocked for step in play.round({B: snoop(A), C: see(A)}).values())


def test_blocks_run_side_by_side_and_the_later_end_holds():
    play = RozvratPlay(4)
    play.round({A: sabotage(B, "see", True), C: sabotage(B, "see"), D: sabotage(B, "steal")}, [6])
    assert play.round({B: steal(A)})[B].blocked
    assert [play.round({B: see(A)})[B].blocked for _ in range(2)] == [True, False]


def test_a_block_outlives_its_author():
    play = RozvratPlay()
    play.round({A: sabotage(B, "see"), C: attack(A)}, dice=[20])
    assert play.round({B: see(C)})[B].blocked

from itertools import product

import pytest

from hiddenroles import Refusal, best_attack, rozvrat_chance, snoop_gain
from tests.support.matches import SAVE, A, B, RozvratPlay, attack, see, snoop


@pytest.mark.parametrize(
    ("secrets", "disadvantage", "chance"),
    [
        (0, 0, 0.05),
        (4, 0, 0.25),
        (9, 1, 0.25),
        (9, 3, 0.0625),
        (9, 8, 0.0625),
        (19, 3, 1),
        (40, 0, 1),
    ],
)
def test_the_chance_of_a_rozvrat(secrets, disadvantage, chance):
    assert rozvrat_chance(secrets, disadvantage) == pytest.approx(chance)


def test_the_chance_is_the_share_of_rolls_that_succeed_in_a_match():
    successes = 0
    for dice in product(range(1, 21), repeat=2):
        play = RozvratPlay()
        play.round({A: attack(B)}, dice=[1])
        play.gather(A, B, 4)
        successes += play.round({A: attack(B)}, dice=dice)[A].success
    assert rozvrat_chance(4, disadvantage=1) == pytest.approx(successes / 400)


@pytest.mark.parametrize("arguments", [(-1, 0), (3, -1), (2.5, 0), (float("nan"), 0)])
def test_an_impossible_count_is_refused(arguments):
    with pytest.raises(Refusal, match="whole number from 0"):
        rozvrat_chance(*arguments)


@pytest.mark.parametrize(
    ("risky", "saved", "gain"),
    [(False, False, 1), (False, True, 0), (True, False, 2 / 3), (True, True, 1 / 3)],
)
def test_a_snoops_gain_is_its_mean_over_the_dies_faces(risky, saved, gain):
    choices = {A: snoop(B, risky), B: SAVE if saved else see(A)}
    gains = [RozvratPlay().round(choices, [die] * risky)[A].amount for die in range(1, 7)]
    assert snoop_gain(risky=risky, saved=saved) == pytest.approx(gain)
    assert sum(gains) / 6 == pytest.approx(gain)


def test_the_best_moments_to_attack_a_passive_target():
    best = best_attack()
    assert best.secrets == (7, 11, 13, 14)
    assert round(best.rounds, 2) == 13.20

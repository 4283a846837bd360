from functools import partial
from itertools import product
from random import Random

import pytest

from hiddenroles import Refusal, best_attack, rozvrat_chance, snoop_gain
from tests.support.matches import SAVE, A, B, RozvratPlay, attack, see, snoop
from tests.support.numbers import EDGES, ODD, any_numbers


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


@pytest.mark.parametrize(
    ("secrets", "disadvantage", "settings", "chance"),
    [
        (2, 0, ODD, 0.4),
        (2, 20, ODD, 0.4**8),
        (6, 7, ODD, 1),
        (9, 5, {"max_dice": 1}, 0.5),
        (0, 3, {"base_faces": 20}, 1),
    ],
)
def test_the_chance_follows_the_numbers(secrets, disadvantage, settings, chance):
    assert rozvrat_chance(secrets, disadvantage, settings=settings) == pytest.approx(chance)


@pytest.mark.parametrize("numbers", [ODD, *EDGES[8:]], ids=str)
def test_a_snoops_gain_follows_the_numbers(numbers):
    for risky, saved in product([False, True], repeat=2):
        choices = {A: snoop(B, risky), B: SAVE if saved else see(A)}
        rounds = (RozvratPlay(**numbers).round(choices, [die] * risky) for die in range(1, 7))
        mean = sum(steps[A].amount for steps in rounds) / 6
        assert snoop_gain(risky=risky, saved=saved, settings=numbers) == pytest.approx(mean)


def by_value_iteration(numbers):
    """The expected rounds of attacking, and of snooping, by ST and failures."""
    states = list(product(range(19, -1, -1), range(7, -1, -1)))
    left, luck = dict.fromkeys(states, 0.0), (7 - numbers["risky_needs"]) / 6
    while True:
        costs, before = {}, left.copy()
        for held, lost in states:
            faces = min(20, numbers["base_faces"] + numbers["faces_per_secret"] * held)
            chance = (faces / 20) ** min(numbers["max_dice"], lost + 1)
            won = left[min(19, held + numbers["risky_gain"]), lost]
            costs[held, lost] = (
                1 + (1 - chance) * left[held, min(7, lost + 1)],
                1 + min(left[min(19, held + 1), lost], luck * won + (1 - luck) * left[held, lost]),
            )
            left[held, lost] = min(costs[held, lost])
        if all(abs(left[state] - before[state]) < 1e-11 for state in states):
            return costs


@pytest.mark.parametrize("seed", range(25))
def test_the_best_attack_agrees_with_value_iteration(seed):
    numbers = any_numbers(Random(seed))
    costs, best = by_value_iteration(numbers), best_attack(settings=numbers)
    assert best.rounds == pytest.approx(min(costs[numbers["starting_secrets"], 0]))
    assert len(best.secrets) == numbers["max_dice"]
    for lost, secrets in enumerate(best.secrets):
        attacking, snooping = zip(*(costs[held, lost] for held in range(secrets + 1)), strict=True)
        assert attacking[-1] <= snooping[-1] + 1e-6
        assert all(a >= s - 1e-6 for a, s in zip(attacking[:-1], snooping, strict=False))


@pytest.mark.parametrize("odds", [partial(rozvrat_chance, 1), snoop_gain, best_attack])
def test_bad_settings_are_refused_by_name(odds):
    with pytest.raises(Refusal, match="“max_dice” takes: 1–8"):
        odds(settings={"max_dice": 9})

from math import isnan

import pytest

from hiddenroles.intervals import median_interval, wilson
from tools.made_up_evenings import coverage


def test_wilson_agrees_with_known_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)
    assert wilson(0, 0) == (0, 1)


def test_wilson_refuses_more_successes_than_trials():
    with pytest.raises(ValueError, match="not possible"):
        wilson(3, 2)


@pytest.mark.parametrize(("n", "ranks"), [(6, (1, 6)), (10, (2, 9)), (100, (40, 61))])
def test_the_median_lies_between_the_ranks_of_the_sign_test(n, ranks):
    assert median_interval(range(n, 0, -1)) == ranks


@pytest.mark.parametrize("n", [0, 1, 5])
def test_too_few_values_give_no_interval(n):
    assert all(map(isnan, median_interval(range(n))))


@pytest.mark.parametrize(("evenings", "correlation"), [(4, 0.15), (10, 0.05), (30, 0.1)])
def test_the_summaries_hold_the_truth_when_an_evenings_matches_are_alike(evenings, correlation):
    held = coverage(evenings, (3, 15), correlation)
    assert held["unclustered rate"] < 0.91
    assert 0.93 < held["rate"] < 0.985
    assert 0.93 < held["median"] < 0.985


def test_independent_matches_keep_nearly_their_interval():
    assert coverage(30, (3, 15), correlation=0, clubs=200)["times as wide"] < 1.12

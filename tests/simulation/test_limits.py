"""What would use up the memory is refused before anything is played."""

from itertools import count

import pytest

from hiddenroles import Refusal, action_worth, compare_rules, simulate, sweep, tournament

HUGE = 10**12
CALLS = {
    "simulate": lambda **size: simulate("rozvrat", **{"players": 3, "matches": 1} | size),
    "sweep": lambda **size: sweep({"max_dice": [1, 2]}, **size),
    "compare_rules": compare_rules,
    "tournament": tournament,
    "action_worth": action_worth,
}


@pytest.mark.parametrize(
    ("name", "limit"), [("matches", "1 to 1,000,000"), ("jobs", "1 to 256"), ("players", "3 to 12")]
)
@pytest.mark.parametrize("call", CALLS)
def test_a_huge_number_is_refused_with_its_limit(call, name, limit):
    with pytest.raises(Refusal, match=limit):
        CALLS[call](**{name: HUGE})


@pytest.mark.parametrize(
    "ranges",
    [
        {"round_cap": range(1, 10**9)},
        {"round_cap": count(1)},
        {"round_cap": range(1, 10_001), "leaks_from": range(1, 10_001)},
    ],
)
def test_a_sweep_over_too_many_values_is_refused(ranges):
    with pytest.raises(Refusal, match="at most 10,000 values"):
        sweep(ranges)


@pytest.mark.parametrize(
    "call",
    [
        lambda matches: sweep({"starting_secrets": range(11)}, matches=matches),
        lambda matches: compare_rules({str(n): {} for n in range(11)}, matches=matches),
        lambda matches: tournament(matches=matches),
    ],
)
def test_the_trials_of_one_call_count_together(call):
    with pytest.raises(Refusal, match="in all, and one call plays at most 10,000,000"):
        call(1_000_000)

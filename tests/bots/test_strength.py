"""Small samples on fixed seeds. docs/analysis/bots.md has the large ones."""

import pytest

from hiddenroles import simulate

pytestmark = pytest.mark.slow


def wins_by_seat(bots, matches):
    seats = simulate("rozvrat", players=5, matches=matches, bots=bots, seed=4242).seats
    return list(seats.groupby("seat")["won"].sum())


def test_the_strategist_beats_four_racers_nine_times_in_ten():
    wins = 0
    for seat in range(5):
        bots = ["racer"] * 4
        bots.insert(seat, "strategist")
        wins += wins_by_seat(bots, 80)[seat]
    assert wins >= 0.9 * 400


@pytest.mark.parametrize(
    "rivals",
    [["casual"] * 4, ["defender"] * 4, ["random"] * 4, ["racer", "casual", "defender", "random"]],
    ids=["casual", "defender", "random", "one of each"],
)
def test_the_strategist_wins_twice_as_often_as_any_rival(rivals):
    *others, own = wins_by_seat([*rivals, "strategist"], 150)
    assert own >= 2 * max(others) > 0


@pytest.mark.parametrize(
    ("players", "rounds", "draws"), [(3, 15.8, 0.085), (5, 25.3, 0.10), (8, 34.6, 0.08)]
)
def test_racers_agree_with_an_independent_simulation(players, rounds, draws):
    matches = simulate("rozvrat", players=players, matches=600, bots="racer", seed=7).matches
    assert matches["rounds"].mean() == pytest.approx(rounds, rel=0.05)
    assert (matches["ending"] == "draw").mean() == pytest.approx(draws, abs=0.035)

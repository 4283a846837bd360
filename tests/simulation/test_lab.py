import pickle

import pytest

from hiddenroles import Refusal, compare_rules, simulate, tournament
from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.simulation.results import expected_rounds


def test_the_short_preset_ends_in_about_twenty_rounds_and_the_book_does_not():
    table = compare_rules(matches=60)
    assert list(table.index) == ["book", "short"]
    assert table.loc["short", "long"] < 25 < 45 < table.loc["book", "low"]
    assert table.loc["short", "won"] > 0.9


def test_a_row_sums_up_the_matches_that_simulate_plays():
    table = {"players": 4, "bots": "racer", "matches": 80, "seed": 9}
    matches = simulate("rozvrat", settings={"round_cap": 22}, **table).matches
    row = compare_rules({"mine": {"round_cap": 22}}, **table).loc["mine"]
    assert (row["mean"], row["median"]) == (matches["rounds"].mean(), matches["rounds"].median())
    shares = matches["ending"].value_counts(normalize=True)
    assert dict(row[["won", "draw", "capped"]]) == pytest.approx(dict(shares))


def test_a_tournament_seats_each_bot_alone_among_each_other():
    table = tournament(["racer", "strategist"], players=4, matches=30).set_index(["bot", "against"])
    assert len(table) == 4
    row = table.loc["strategist", "racer"]
    assert 0.6 < row["low"] < row["win_rate"] <= row["high"]
    assert row["win_rate"] + 3 * row["rival_rate"] <= 1
    assert table.loc[("racer", "strategist"), "rival_rate"] > 0.2


def test_a_tournament_takes_other_rivals_and_house_rules():
    table = tournament("racer", against="casual,random", settings={"round_cap": 3}, matches=5)
    assert table[["against", "win_rate"]].to_numpy().tolist() == [["casual", 0], ["random", 0]]


def test_a_tournament_seats_the_released_bots_unless_told_otherwise():
    table = tournament(settings={"round_cap": 1}, matches=1)
    assert list(table["bot"].unique()) == ["random", "racer", "casual", "defender", "strategist"]


def test_python_imports_no_bot_by_name():
    with pytest.raises(Refusal, match="There is no bot"):
        tournament("hiddenroles.games.rozvrat.bots.simple:Racer")


def test_a_tournament_without_bots_is_refused():
    with pytest.raises(Refusal, match="at least one bot"):
        tournament([])


def test_the_estimate_is_close_to_a_longer_simulation():
    estimate = expected_rounds(GAMES["rozvrat"], 4, Settings())
    rounds = simulate("rozvrat", players=4, matches=200, bots="casual", seed=5).matches["rounds"]
    assert estimate[:3] == pytest.approx(list(rounds.quantile([0.5, 0.25, 0.75])), rel=0.15)
    assert estimate.capped == 0
    assert pickle.loads(pickle.dumps(estimate)) == estimate


def test_the_estimate_follows_house_rules_and_serves_table_mode():
    assert expected_rounds(GAMES["rozvrat"], 12, Settings(round_cap=3)) == (3, 3, 3, 1)
    at_table = Settings(mode="table", round_seconds=20, first_strike=True)
    assert expected_rounds(GAMES["rozvrat"], 3, at_table) == expected_rounds(
        GAMES["rozvrat"], 3, Settings(first_strike=True)
    )

"""Sweeps, their intervals and their chart."""

from collections import Counter
from functools import reduce
from random import Random

import numpy as np
import pytest
from bokeh.embed import json_item
from bokeh.models import HoverTool

from hiddenroles import Refusal, charts, load, simulate, sweep
from hiddenroles.games.rozvrat import GAME
from hiddenroles.simulation.lab.experiments import sweep_trials
from hiddenroles.simulation.lab.figures import ShareSums, Tally, difference, pooled_share, rate
from hiddenroles.simulation.lab.trials import LabSeating, play_a_while, play_all

QUICK = {"settings": {"first_strike": True, "round_cap": 12}, "players": 3, "seed": 4}


@pytest.fixture(scope="module")
def table():
    ranges = {"starting_secrets": np.array([4, 12]), "leaks_from": [None, 2, 40]}
    return sweep(ranges, matches=20, **QUICK)


def test_a_point_sums_up_the_matches_that_simulate_records(table, tmp_path):
    settings = QUICK["settings"] | {"starting_secrets": 4, "leaks_from": 2}
    given = QUICK | {"settings": settings}
    simulate("rozvrat", matches=20, bots="casual", data_dir=tmp_path, **given)
    archive = load(tmp_path)
    endings = Counter(archive.matches.ending)
    expected = {"rounds": archive.matches.rounds.median()}
    expected |= {ending: endings[ending] / 20 for ending in ("draw", "capped")}
    expected |= dict(archive.actions.action.value_counts(normalize=True))
    point = table[(table.starting_secrets == 4) & (table.leaks_from == 2)]
    assert dict(zip(point.measure, point.value, strict=True)) == pytest.approx(expected)
    assert len(table) == 6 * len(expected)
    assert (table.low <= table.value).all()
    assert (table.value <= table.high).all()


def test_it_says_at_which_points_settings_cancel_out(table):
    assert set(table[table.remark.str.contains("Leaks never begin")].leaks_from) == {40}


def test_the_figures_do_not_depend_on_how_the_matches_are_shared_out(capsys):
    trials = sweep_trials(
        LabSeating(GAME, QUICK["players"], "racer", QUICK["seed"]),
        {"max_dice": [1, 2]},
        QUICK["settings"],
    )
    tallies = [Tally()] * 2
    while tallies[1].matches < 60:
        tallies = play_a_while(trials, tallies, 60, seconds=0)
        assert tallies[0].matches - tallies[1].matches in (0, 1)
    assert play_all(trials, 60, jobs=2, progress=True) == tallies
    assert "/120" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ({}, "one or two settings"),
        ("max_dice", "one or two settings"),
        ({"max_dice": [1], "base_faces": [1], "risky_gain": [1]}, "one or two settings"),
        ({"max_dice": 3}, "“max_dice” a list or a range"),
        ({"max_dice": range(3, 1)}, "“max_dice” a list or a range"),
        ({"max_dice": range(1, 10)}, "“max_dice” takes: 1–8"),
        ({"dice": [1]}, "no setting “dice”"),
    ],
)
def test_a_bad_range_is_refused_before_any_match(ranges, cause):
    with pytest.raises(Refusal, match=cause):
        sweep(ranges, matches=10**9)


def test_a_shares_interval_holds_though_the_moves_of_a_match_hang_together():
    rng, held = Random(1), 0
    for _ in range(400):
        # Each match has a taste of its own, from 0 to 40%, and 20 to 200 moves.
        sizes = [rng.randint(20, 200) for _ in range(30)]
        matches = (ShareSums.of_match(round(size * rng.uniform(0, 0.4)), size) for size in sizes)
        share = pooled_share(reduce(ShareSums.plus, matches))
        held += share.low <= 0.2 <= share.high
    assert 0.92 < held / 400 < 0.98


def test_a_difference_has_the_interval_of_newcombes_example():
    assert difference(rate(56, 70), rate(48, 80)) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("show", "measures", "scale"),
    [("length", ["rounds"], 1), ("draws", ["draw", "capped"], 100), ("actions", None, 100)],
)
def test_the_chart_draws_each_figure_with_its_interval(table, show, measures, scale, caplog):
    plot = charts.sweep_curves(table, show)
    rows = table[table.measure.isin(measures or set(table.measure) - {"rounds", "draw", "capped"})]
    (hover,) = plot.select(HoverTool)
    dots = hover.renderers[0].data_source.data
    for column in "value", "low", "high":
        assert sorted(dots[column]) == pytest.approx(sorted(rows[column] * scale))
    assert "Starting ST: 12 · Leaks from round: off" in dots["point"]
    assert "(simulated)" in plot.title.text
    json_item(plot)
    assert not caplog.records  # Bokeh logs what would fail in a browser.


def test_the_chart_takes_a_switch_and_too_few_matches_for_an_interval():
    plot = charts.sweep_curves(sweep({"first_strike": [False, True]}, players=3, matches=1))
    dots = plot.select_one(HoverTool).renderers[0].data_source.data
    assert dots["point"] == ["First strike: off", "First strike: on"]
    assert dots["span"] == ["too few"] * 2


def test_the_chart_refuses_what_it_cannot_draw(table):
    with pytest.raises(Refusal, match="length, draws, actions"):
        charts.sweep_curves(table, "wins")
    with pytest.raises(Refusal, match="table from a sweep"):
        charts.sweep_curves(table[["value"]])

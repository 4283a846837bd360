import re
import subprocess
import sys

import joblib
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from hiddenroles import Bot, Refusal, simulate
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.intervals import wilson


def racers(**changes):
    arguments = {"players": 4, "matches": 120, "bots": "racer", "seed": 1} | changes
    return simulate(arguments.pop("game", "rozvrat"), **arguments)


def assert_same(one, other):
    assert_frame_equal(one.matches, other.matches)
    assert_frame_equal(one.seats, other.seats)


class Saver(Bot):
    def choose(self, view, options, rng):
        return Choice("save")


def test_a_seed_gives_the_same_matches_whatever_the_jobs_even_with_a_local_bot():
    class Eager(Bot):
        def choose(self, view, options, rng):
            return rng.choice([move for move in options if move.type in ("snoop", "rozvrat")])

    assert_same(racers(bots=[Eager, "racer"]), racers(bots=[Eager, "racer"], jobs=2))


def test_a_dask_cluster_plays_the_same_matches():
    from distributed import Client, LocalCluster, get_task_stream

    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **local) as cluster,
        Client(cluster),
        get_task_stream() as tasks,
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = racers(jobs=-1)
    assert tasks.data
    assert_same(on_cluster, racers())


def test_more_matches_extend_a_run_and_another_seed_changes_it():
    rounds = list(racers(matches=60).matches["rounds"])
    assert list(racers(matches=20).matches["rounds"]) == rounds[:20]
    assert list(racers(matches=60, seed=2).matches["rounds"]) != rounds


def test_without_a_seed_a_fresh_one_is_drawn_and_reported():
    first, second = racers(matches=5, seed=None), racers(matches=5, seed=None)
    assert first.seed != second.seed
    assert f"seed {first.seed}" in first.report()
    assert_same(first, racers(matches=5, seed=first.seed))


def test_bots_are_cycled_over_the_seats():
    seats = racers(players=5, matches=1, bots="racer, casual").seats
    assert list(seats["bot"]) == ["racer", "casual", "racer", "casual", "racer"]
    assert seats["player"].is_unique


def test_a_bot_sees_nothing_of_the_others_and_cannot_foresee_the_dice():
    seen = []

    class Spy(Saver):
        def choose(self, view, options, rng):
            ledger = view.ledger
            assert not any([*map(any, ledger.held), *ledger.failures, ledger.blocks, view.rounds])
            assert set(view.choices) <= {view.seat}
            assert all(learned.seat == view.seat for learned in view.learned.values())
            seen.append(view.round)
            rng.seed(0)
            return super().choose(view, options, rng)

    class Idle(Saver):
        name = "spy"

    def lengths(bot):
        settings = {"first_strike": True}
        return racers(matches=10, bots=["casual", "racer", bot], settings=settings).matches

    assert_frame_equal(lengths(Spy), lengths(Idle))
    assert max(seen) > 8


@pytest.mark.parametrize(
    ("settings", "rounds", "ending"),
    [({}, 200, "capped"), ({"round_cap": 7}, 7, "capped"), ({"round_cap": None}, 10_000, "draw")],
)
def test_a_stalled_match_still_ends(settings, rounds, ending):
    (match,) = racers(matches=1, bots=Saver, settings=settings).matches.itertuples()
    assert (match.rounds, match.ending) == (rounds, ending)


@pytest.mark.parametrize(
    ("mistake", "hint"),
    [
        ({"game": "chess"}, "insider, rozvrat"),
        ({"bots": "racer,genius"}, "random, racer, casual, defender, strategist"),
        ({"bots": []}, "1 to 4 bots"),
        ({"bots": ["racer"] * 5}, "1 to 4 bots"),
        ({"bots": Saver()}, "subclass of Bot"),
        ({"bots": Bot}, "with a method “choose”"),
        ({"players": 2}, "3 to 12"),
        ({"game": "insider", "players": 3, "settings": {"traitor": True}}, "4 to 12"),
        ({"settings": {"speed": 2}}, "round_cap, first_strike"),
        ({"settings": {"round_cap": 0}}, "1–10000"),
        ({"settings": {"mode": "table"}}, "mode=phones"),
        ({"matches": 0}, "matches"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_a_mistake_names_what_is_valid_and_writes_nothing(mistake, hint, tmp_path):
    with pytest.raises(Refusal, match=hint):
        racers(**mistake, data_dir=tmp_path / "data")
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("move", [None, "save", ["save"], Choice("snoop", 0), Choice("snoop", 9)])
def test_a_move_that_is_not_on_offer_is_blamed_on_its_bot(move):
    class Cheat(Bot):
        def choose(self, view, options, rng):
            return move

    with pytest.raises(Refusal, match=r"“cheat” chose .* not one of its options"):
        racers(bots=Cheat)


def test_the_report_agrees_with_the_frames():
    run = racers()
    report = re.sub(" +", " ", run.report())
    wins = int(run.seats.query("seat == 1")["won"].sum())
    low, high = wilson(wins, 120)
    assert report.startswith("Simulated")
    assert f"Racer 2 {wins / 120:.1%} ({low:.1%} to {high:.1%})" in report
    assert f"draw {(run.matches['ending'] == 'draw').mean():.1%}" in report
    assert f"mean {run.matches['rounds'].mean():.1f}" in report


def test_zasvecenec_is_reported_by_role_without_the_unrecorded_matches():
    run = racers(game="insider", bots="random")
    insiders = run.seats.query("role == 'insider'")["won"]
    assert insiders.isna().sum() == (run.matches["ending"] == "unrecorded").sum() > 0
    assert re.search(rf"insider +{insiders.mean():.1%}", run.report())
    assert "people will play otherwise" in run.report()


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_a_single_match_has_a_report(game):
    run = racers(game=game, bots="random", matches=1)
    assert "1 match," in run.report()
    assert run.matches["ended_at"][0] - run.matches["started_at"][0] > pd.Timedelta(0)


def test_the_progress_bar_is_drawn_only_on_request(capsys):
    racers(matches=3)
    assert capsys.readouterr().err == ""
    racers(matches=3, progress=True)
    assert "/3" in capsys.readouterr().err


def test_a_report_and_an_estimate_load_no_heavy_library():
    code = """
import sys, hiddenroles.simulation.results
hiddenroles.simulate("rozvrat", players=3, matches=1).report()
print(*{"pandas", "panel", "bokeh", "hiddenroles"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "hiddenroles\n"

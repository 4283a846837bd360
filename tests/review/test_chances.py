"""A recorded match's chances after each round, and its turning point."""

from itertools import islice

import pytest
from joblib import parallel_config

import hiddenroles
from benchmarks.review import PARTY, bands, brier_gain, forecasts, matches
from hiddenroles import Refusal
from hiddenroles.debrief.review import chances
from hiddenroles.debrief.review.chances import Chances, chances_to_draw, turning_point
from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, Abandoned
from hiddenroles.games.rozvrat.rules.messages import UndoRound
from hiddenroles.kit.record import Record
from tests.support.archives import NAMES, Script
from tests.support.matches import SAVE, attack, sabotage, see, snoop

SURE = {"starting_secrets": 19}
"""Every Rozvrat succeeds."""


class Waits(hiddenroles.Bot):
    def choose(self, view, options, rng):
        return SAVE


class Strikes(hiddenroles.Bot):
    def choose(self, view, options, rng):
        return attack(next(seat for seat in view.alive if seat != view.seat))


def stopped(script):
    return script.happen([(EVERYONE, Abandoned())]).abort()


@pytest.fixture
def table(tmp_path):
    def of(script, **arguments):
        if not script.saved:
            script.save(tmp_path)
        frame = hiddenroles.load(tmp_path).match(script.id).win_chances(**arguments)
        assert list(frame) == ["round", "player", "chance"]
        return frame.pivot(index="round", columns="player", values="chance")

    return of


def test_it_runs_from_even_chances_to_the_result(table):
    script = Script("rozvrat", **SURE).round(attack(3)).round().rename(0, "Anna")
    found = table(script.round(attack(1), attack(2)), playouts=2000)
    assert list(found.index) == [0, 1, 2, 3]
    assert found.loc[0].max() - found.loc[0].min() < 0.05
    assert found.Dana[1:].eq(0).all()
    assert found.sum(axis=1).le(1).all()
    assert found.loc[3].to_dict() == {"Anna": 1, "Ben": 0, "Cyril": 0, "Dana": 0}


def test_the_chances_are_calibrated_and_beat_even_ones():
    rows = forecasts(islice(matches(PARTY, seed=7), 120), playouts=100)
    gain, half = brier_gain(rows)
    assert gain > half > 0
    common = bands(rows).query("matches >= 30")
    assert len(common) >= 4
    assert ((common.won - common.said).abs() < 1.5 * common.half).all()


@pytest.mark.parametrize("bots", ["casual", "racer,champion"])
def test_a_seed_fixes_the_result_on_any_number_of_cores(table, bots):
    script = stopped(Script("rozvrat", first_strike=True).round(snoop(1)).round())
    found = table(script, bots=bots, playouts=30, seed=-3)
    with parallel_config(n_jobs=2):
        assert found.equals(table(script, bots=bots, playouts=30, seed=-3))
    assert not found.equals(table(script, bots=bots, playouts=30, seed=3))


def test_an_abandoned_match_ends_on_an_estimate(table):
    script = Script("rozvrat", first_strike=True)
    for _ in range(12):
        script.round(snoop(1), see(0))
    found = table(stopped(script))
    assert 0.8 < found.Ana[12] < 1
    assert list(table(stopped(Script("rozvrat"))).index) == [0]


def test_nobody_wins_a_capped_or_a_drawn_match(table):
    capped = table(Script("rozvrat", round_cap=2).round().round())
    assert capped.eq(0).all().all()
    drawn = table(Script("rozvrat", NAMES[:3], **SURE).round(attack(1), attack(2), attack(0)))
    assert drawn.loc[0].gt(0).all()
    assert drawn.loc[1].eq(0).all()


def test_a_leaver_has_a_chance_until_they_leave(table):
    found = table(Script("rozvrat").round().leave(3).round().round().leave(2).leave(1))
    assert found.Dana.gt(0).tolist() == [True, True, False, False]
    assert found.Ana[3] == 1


def test_blocks_and_the_cap_are_part_of_the_position(table):
    script = Script("rozvrat", NAMES[:3], first_strike=True, round_cap=2, **SURE)
    script.round(SAVE, sabotage(0, "rozvrat")).round()
    assert table(script, bots=[Strikes, Waits, Waits], playouts=3).Ana.tolist() == [1, 0, 0]
    # Each attacks half the time. Ana is left only if the two others put each other out.
    assert table(script, playouts=5000).Ana[1] == pytest.approx(1 / 16, abs=0.01)


def test_a_round_that_was_undone_at_a_table_is_left_out(table):
    undone = Script("rozvrat", mode="table").table_round(attack(1), (20,))
    undone.do(GAME_MASTER, UndoRound()).table_round(snoop(2))
    assert table(stopped(undone)).equals(table(stopped(Script("rozvrat").round(snoop(2)))))


def test_a_stalled_playout_is_nobodys_win(table):
    assert table(stopped(Script("rozvrat")), bots=Waits, playouts=2).eq(0).all().all()


def test_a_racer_keeps_the_count_of_the_person_whose_seat_it_takes(table):
    script = Script("rozvrat", NAMES[:3], first_strike=True, round_cap=22)
    for choice in [snoop(1)] * 18 + [snoop(2), snoop(1), see(2)]:
        script.round(choice, see(0))
    found = table(stopped(script), bots=["racer", Waits, Waits], playouts=3)
    assert found.Ana[21] == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"playouts": 0}, "playouts"),
        ({"playouts": 2.5}, "2.5"),
        ({"playouts": True}, "playouts"),
        ({"bots": "kasual"}, "kasual"),
        ({"bots": []}, "1 to 4"),
        ({"bots": 7}, "neither: 7"),
        ({"seed": "x"}, "seed"),
    ],
)
def test_a_bad_argument_is_named(table, arguments, said):
    with pytest.raises(Refusal, match=said):
        table(stopped(Script("rozvrat")), **arguments)


def test_another_game_and_a_running_match_are_refused(table):
    with pytest.raises(Refusal, match="Zasvěcenec has no review"):
        table(Script("insider").abort())
    running = Script("rozvrat").round()
    record = Record(running.header, running.entries)
    with pytest.raises(Refusal, match="has ended"):
        chances_to_draw(record)
    with pytest.raises(Refusal, match="has ended"):
        running.game.review.costliest_move(record, 0)


def test_the_debrief_thins_a_very_long_match(monkeypatch):
    monkeypatch.setattr(chances, "DRAWN_ROUNDS", 4)
    script = Script("rozvrat", round_cap=11)
    while not script.state.outcome:
        script.round()
    assert chances_to_draw(Record(script.header, script.entries)).rounds == (0, 3, 6, 9, 11)


@pytest.mark.parametrize(
    ("first_seat", "winners", "expected"),
    [
        ([0.5, 0.3, 0.6, 1], [0], (2, 0)),  # The last blow is larger, but was the favourite's.
        ([0.5, 0.1, 0.3, 1], [0], (3, 0)),
        ([0.5, 0.52, 0.55, 1], [0], (3, 0)),
        ([0.5, 0.2, 0.3], [], (1, 0)),
        ([0.5, 0.53, 0.49], [], None),
        ([0.5], [], None),
    ],
)
def test_the_turning_point(first_seat, winners, expected):
    by_round = tuple((chance, round(1 - chance, 2) * 0.99) for chance in first_seat)
    found = turning_point(Chances(tuple(range(len(by_round))), by_round, 1000), winners)
    assert (found and (*found.rounds, found.seat)) == expected


@pytest.mark.parametrize(
    ("settings", "is_flat"), [({}, True), (SURE | {"first_strike": True}, False)]
)
def test_a_flat_chart_says_that_the_bots_matches_have_no_winner(tmp_path, settings, is_flat):
    script = Script("rozvrat", round_cap=3, **settings).round().round().round().save(tmp_path)
    page = hiddenroles.load(tmp_path).match(script.id).debrief()
    assert ("end with no winner" in page) == is_flat

"""A player's costliest move is judged by what they knew, and is left unsaid in the noise."""

import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

import hiddenroles
from benchmarks.review import GAME, PARTY, matches
from hiddenroles.games.rozvrat.review.advice import GROUP_SIZE, GROUPS, is_clear
from hiddenroles.games.rozvrat.review.batch import leaked
from hiddenroles.games.rozvrat.review.positions import guessed_positions, true_positions
from hiddenroles.kit.record import Record
from hiddenroles.kit.stepping import position_after
from tests.stepping.test_branch import released
from tests.support.archives import NAMES, Script
from tests.support.matches import SAVE, Dice, attack, see, snoop


def advice(script, seat=0):
    if not script.state.outcome:
        script.abort()
    return GAME.review.costliest_move(Record(script.header, script.entries), seat)


def hoarding(rivals_do, rounds=14, **settings):
    """Ana snoops on Ben round after round, and never attacks."""
    script = Script("rozvrat", NAMES[:3], first_strike=True, **settings)
    for _ in range(rounds):
        script.round(snoop(1), *rivals_do)
    return script


def test_two_matches_that_look_alike_to_a_player_give_them_the_same_advice():
    rich, empty_handed = hoarding([see(2), snoop(0)]), hoarding([SAVE, see(1)])
    assert (rich.state.ledger.held[0][1], empty_handed.state.ledger.held[0][1]) == (14, 0)
    found = advice(rich)
    assert found == advice(empty_handed)
    assert (found.played, found.better) == (snoop(1), attack(1))
    assert found.better_chance > found.chance


def test_an_open_table_shows_the_truth_and_so_changes_the_advice():
    assert advice(hoarding([see(2), snoop(0)], open_table=True)).better == attack(1)
    found = advice(hoarding([SAVE, see(1)], open_table=True))
    assert not found or found.better != attack(1)


def test_a_see_is_knowledge_from_the_next_round_on():
    def after_a_see(ben_does):
        script = Script("rozvrat", NAMES[:3], first_strike=True, round_cap=16)
        for _ in range(14):
            script.round(snoop(1), ben_does)
        script.round(see(1)).round()
        view = position_after(Record(script.header, script.entries), 16).seats[0]
        return [each.held[:, 0, 1] for each in guessed_positions(view, {15, 16}, 2, 50, [1])]

    (rich_before, rich), (poor_before, poor) = after_a_see(see(2)), after_a_see(SAVE)
    assert rich_before.tolist() == poor_before.tolist()
    assert (set(rich), set(poor)) == ({14}, {0})


def test_a_failed_attack_shows_the_disadvantage_and_that_too_little_was_held():
    script = Script("rozvrat", NAMES[:3])
    for _ in range(14):
        script.round(snoop(1))
    script.moment.rng = dice = Dice()
    dice.script = [1, 15, 16]
    script.round(SAVE, SAVE, attack(1)).round(attack(1)).round().abort()
    view = position_after(Record(script.header, script.entries), 17).seats[0]
    (guessed,) = guessed_positions(view, {17}, 2, 100, [1])
    assert guessed.held[:, 0, 1].max() < 5
    assert guessed.failures[:, 1].min() == 2


@pytest.mark.parametrize("settings", [{}, PARTY | {"first_strike": False}])
def test_the_guessed_positions_are_right_on_average_among_casual_bots(settings):
    errors, spreads = [], []
    for record in islice(matches(settings | {"round_cap": 30}, players=4), 50):
        last = record.match.referee.rounds_played()
        view = next(v for v in position_after(record, last).seats if last in v.plays)
        (guessed,) = guessed_positions(view, {last}, 1, 400, [len(errors)])
        (truth,) = true_positions(record, {last - 1})
        assert (guessed.alive == truth.alive).all()
        assert not settings or (guessed.failures == truth.failures).all()
        for rival in set(np.flatnonzero(truth.alive[0])) - {view.seat}:
            for cell in (view.seat, rival), (rival, view.seat):
                held = guessed.held[:, *cell]
                assert held.min() + leaked(view.settings, last - 1) >= 0
                errors.append(held.mean() - truth.held[0, *cell])
                spreads.append(held.var())
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5
    assert 0.6 < np.mean(np.square(errors)) / np.mean(spreads) < 1.7


def test_nothing_is_said_where_no_move_matters():
    """The best of many moves always seems to gain, until it meets fresh playouts."""
    script = Script("rozvrat", NAMES[:3], first_strike=True, leaks_from=5)
    script.round(snoop(1), snoop(2), snoop(0)).round(snoop(1), snoop(2), snoop(0))
    assert [advice(script, seat) for seat in range(3)] == [None] * 3


def test_equal_moves_rarely_pass_the_test_even_if_the_groups_differ():
    rng, shape = np.random.default_rng(1), (2, GROUPS, GROUP_SIZE)

    def passes(gain):
        chance = 0.4 + rng.normal(0, 0.05, (2, GROUPS, 1)) + np.array([0, gain])[:, None, None]
        return is_clear((rng.random(shape) < chance).astype(int))

    assert sum(passes(0) for _ in range(500)) <= 10
    assert all(passes(0.2) for _ in range(20))


def test_a_save_for_want_of_a_choice_is_nobodys_mistake():
    def after(rounds):
        return advice(rounds(Script("rozvrat", first_strike=True, starting_secrets=19)))

    assert after(lambda script: script.round()).better.type == "rozvrat"
    assert after(lambda script: script.time_up()) is None
    assert after(lambda script: script) is None


@pytest.mark.parametrize("open_table", [False, True])
def test_no_advice_aims_at_someone_who_had_left(open_table):
    script = Script("rozvrat", first_strike=True, starting_secrets=15, open_table=open_table)
    for _ in range(3):
        script.time_up()
    found = advice(script.leave(1).round())
    assert (found.round, found.better.type) == (4, "rozvrat")
    assert found.better.target in (2, 3)


def test_every_released_match_can_be_reviewed(tmp_path):
    archive = hiddenroles.load(released(tmp_path)).filter(game="rozvrat")
    assert len(archive) >= 2
    for match in map(archive.match, archive.matches.match_id):
        state, chances = match.match.referee, match.win_chances(playouts=20)
        assert len(chances) == (len(state.rounds) + 1) * len(state.names)
        found = GAME.review.costliest_move(match, 0)
        assert not found or found.better_chance > found.chance


def test_advice_loads_none_of_the_heavy_libraries(tmp_path):
    """A worker that only gives advice must start quickly, and stay small."""
    script = hoarding([SAVE, SAVE]).abort().save(tmp_path)
    code = f"""
import pathlib, sys
from hiddenroles.background.jobs import weigh
assert weigh(pathlib.Path({str(tmp_path)!r}), {script.id!r}, 0).advice
print(*{{"pandas", "bokeh", "panel"}} & sys.modules.keys())
"""
    assert not subprocess.check_output([sys.executable, "-c", code], text=True).strip()

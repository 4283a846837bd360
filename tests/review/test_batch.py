"""The review's arrays against the real rules and the real casual bot."""

from collections import Counter
from itertools import islice
from random import Random

import numpy as np
import pytest

from benchmarks.review import GAME, matches
from hiddenroles.debrief.review.chances import real_wins
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review import batch as b
from hiddenroles.games.rozvrat.review.casual import choose, draw_lots, play_batch
from hiddenroles.games.rozvrat.review.positions import true_positions
from hiddenroles.games.rozvrat.rules.actions import ROZVRAT, SAVE
from hiddenroles.kit.stepping import position_after

RULES = [
    {},
    {"instant_sabotage": True, "leaks_from": 4, "risky_needs": 2},
    {"first_strike": True, "starting_secrets": 12},
    {"base_faces": 3, "faces_per_secret": 2, "max_dice": 2, "risky_gain": 4, "save_strength": 3},
    {"save_strength": 0, "max_dice": 8, "starting_secrets": 19},
]


def test_every_setting_that_changes_play_is_tried():
    played_by = {name for name, setting in GAME.settings.items() if setting.about.affects_bots}
    assert played_by == {"round_cap"}.union(*RULES)


def what_matters(batch):
    alive = batch.alive[0]
    pairs = np.outer(alive, alive) & ~np.eye(len(alive), dtype=bool)
    own = batch.failures[0][alive], batch.blocks[0][alive], batch.prey[0][alive]
    return [each.tolist() for each in (alive, batch.held[0][pairs], batch.counted[0][pairs], *own)]


@pytest.mark.parametrize("settings", RULES)
@pytest.mark.parametrize("players", [3, 7])
def test_the_same_moves_and_dice_give_the_same_round(settings, players):
    for record in islice(matches(settings | {"round_cap": 60}, "random,casual", players), 8):
        state = record.match.referee
        batch, ended = b.Batch.at_start(state.settings, players), []
        truths = true_positions(record, range(len(state.rounds)))
        for resolved, truth in zip(state.rounds, truths, strict=True):
            assert not len(ended)
            assert what_matters(batch) == what_matters(truth)
            steps = sorted(resolved.steps, key=lambda step: step.seat)
            actors, moves = b.Actors(batch.alive), b.Moves.of([step.choice for step in steps])
            lucky = np.array([max(s.dice, default=0) >= state.settings.risky_needs for s in steps])
            risks = moves.risks(lucky)
            blocked = b.sabotage(batch, resolved.round, actors, moves, risks)
            assert blocked.tolist() == [step.blocked for step in steps]
            attacks = b.act(batch, resolved.round, actors, moves, risks, blocked)
            rolled = [step for step in steps if step.needed]
            assert attacks.needed.tolist() == [step.needed for step in rolled]
            assert attacks.dice.tolist() == [len(step.dice) for step in rolled]
            hit = np.array([step.success for step in rolled], bool)
            ended, winners = b.finish(batch, actors, attacks, hit)
        assert bool(len(ended)) == (state.outcome.ending != "capped")
        assert np.flatnonzero(winners.any(axis=0)).tolist() == sorted(state.outcome.winners)


def test_the_arrays_choose_each_move_as_often_as_the_casual_bot():
    record, tries = next(matches({"leaks_from": 10}, players=4)), 20_000
    after = min(record.match.referee.eliminated.values())
    views = position_after(record, after).seats
    batch = next(true_positions(record, [after])).take(np.zeros(tries, int))
    actors = b.Actors(batch.alive)
    moves = choose(batch, after + 1, actors, draw_lots([1], after + 1, actors.at))

    def counted(moves):
        target = np.where(moves.action == SAVE, 0, moves.target)
        return Counter(zip(*(a.tolist() for a in moves._replace(target=target)), strict=True))

    attacks = 0
    for seat in views[0].alive:
        bot, rng = Casual(), Random(seat)
        real = counted(b.Moves.of([bot.choose(views[seat], (), rng) for _ in range(tries)]))
        quick = counted(moves.take(np.flatnonzero(actors.seat == seat)))
        assert real.keys() == quick.keys()
        assert all(abs(real[m] - quick[m]) < 4 * (real[m] + quick[m]) ** 0.5 for m in real)
        attacks += any(action == ROZVRAT for action, *_ in real)
    assert attacks


@pytest.mark.parametrize(
    "settings", [{"first_strike": True, "leaks_from": 5}, {"starting_secrets": 8, "round_cap": 24}]
)
def test_playouts_give_the_chances_that_the_real_rules_give(settings):
    record, playouts = next(matches(settings, players=3)), 1500
    after = record.match.referee.rounds_played() // 2
    real = np.array(real_wins(record, after, playouts, [Casual] * 3, seed=1)) / playouts
    quick = np.array(GAME.review.wins(record, [after], 20_000, 1, (ended := []).append)[0]) / 20_000
    assert sum(ended) == 20_000
    assert quick == pytest.approx(real, abs=0.04)
    assert quick.sum() == pytest.approx(real.sum(), abs=0.04)


@pytest.mark.parametrize("settings", [{}, {"first_strike": True}, {"round_cap": 50}])
def test_weighing_the_attacks_on_a_seat_gives_the_chance_that_their_dice_give(settings):
    record, tries = next(matches(settings | {"starting_secrets": 5}, players=4)), 20_000
    start, ones = next(true_positions(record, [0])), np.ones(tries, int)
    actors = b.Actors(start.take(ones - 1).alive)
    moves = choose(start.take(ones - 1), 1, actors, draw_lots([1], 1, actors.at))
    rolled, weighed = (
        play_batch(start.take(ones - 1), ones, np.arange(tries), [1], opening)[:, 0]
        for opening in (None, (0, moves.take(actors.seat == 0)))
    )
    assert weighed.mean() == pytest.approx(rolled.mean(), abs=0.01)
    assert weighed.var() < rolled.var()

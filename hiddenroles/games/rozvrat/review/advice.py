"""A player's costliest move: a search that narrows in stages, then a test on fresh playouts."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hiddenroles.games.rozvrat.review.batch import Array, Batch, Moves
from hiddenroles.games.rozvrat.review.casual import Seed, in_batches, play_batch
from hiddenroles.games.rozvrat.review.positions import guessed_positions, true_positions
from hiddenroles.games.rozvrat.rules import SAVING, Choice, Move, RozvratState
from hiddenroles.games.rozvrat.rules.odds import snoop_gain
from hiddenroles.kit import Record
from hiddenroles.kit.stepping import Advice, last_round, position_after

LAST_ROUND = 200
MOST_CHOICES = 40
"""How many of a player's last choices up to `LAST_ROUND` are weighed, to bound the work."""
STAGES = ((48, 24), (300, 4), (1000, 1))
"""The playouts of each move that is still in the search, and how many then stay in."""
GROUPS, GROUP_SIZE = 10, 400
"""The independent groups of guessed positions. The test plays each position with both moves."""
SEARCH_GROUPS = 3
SURE = 2.82
"""The standard errors that a gain must reach: Student's t at 99%, one-sided, for ten groups."""
LEAST_GAIN = 0.02
WORTH_TESTING = 0.015
"""The least gain in the search. Being the best of many flatters a move, so less will not pass."""
FULL_TABLE = 5
"""The most players for all the search's playouts. More get fewer, since each takes longer."""
UNFINISHED = 0.1
"""The most of its playouts that the search does not wait for. The test waits for all."""


class Option(NamedTuple):
    round: int
    choice: Choice


def costliest_move(record: Record, seat: int, seed: int = 0) -> Advice[Move] | None:
    view: RozvratState = position_after(record, last_round(record)).seats[seat]
    chosen = [n for n in view.plays if n <= LAST_ROUND and (n, seat) not in view.defaults]
    if not chosen or not (best := _search(record, view, chosen[-MOST_CHOICES:], seed)):
        return None
    wins = _compare(record, view, best, (seed, len(STAGES) + 1))
    if not is_clear(wins):
        return None
    chance, better_chance = wins.mean(axis=(1, 2)).tolist()
    return Advice(best.round, view.plays[best.round], best.choice, chance, better_chance)


def is_clear(wins: Array) -> bool:
    gains = wins[1] - wins[0]
    between_groups = gains.mean(axis=1).std(ddof=1) / np.sqrt(len(gains))
    error = max(between_groups, gains.std(ddof=1) / np.sqrt(gains.size))
    return bool(gains.mean() >= max(LEAST_GAIN, SURE * error))


def _guess(
    record: Record, view: RozvratState, rounds: Sequence[int], groups: int, seed: Seed
) -> Iterator[Batch]:
    """Groups of a seat's positions for each round. The true ones serve only at an open table."""
    if not view.settings.open_table:
        yield from guessed_positions(view, rounds, groups, GROUP_SIZE, seed)
        return
    positions = true_positions(record, {number - 1 for number in rounds})
    for number, position in zip(rounds, positions, strict=True):
        position.alive[0, [s for s in view.left if view.eliminated[s] == number]] = False
        yield position.take(np.zeros(groups * GROUP_SIZE, np.intp))


def _thinning(view: RozvratState, standing: float) -> int:
    """By how much to divide the playouts.

    Whoever must outlast a crowd meets many attacks. `play_batch` weighs those instead of rolling
    them, so half of the playouts are as exact there as all would be with dice.
    """
    return 1 if view.settings.first_strike or standing <= 3 else 2


def _compare(record: Record, view: RozvratState, option: Option, seed: Seed) -> Array:
    """The player's wins, by move (the played one first), group and position."""
    (guessed,) = _guess(record, view, [option.round], GROUPS, (*seed, 0))
    some = guessed.take(np.arange(0, len(guessed), _thinning(view, guessed.alive[0].sum())))
    both = [Option(option.round, view.plays[option.round]), option]
    return _wins(view, both, {option.round: some}, len(some), (*seed, 1)).reshape(2, GROUPS, -1)


def _search(record: Record, view: RozvratState, rounds: Sequence[int], seed: int) -> Option | None:
    """The move that seems to gain most over the one played, if it is worth testing."""
    some = np.random.default_rng(seed).permutation(SEARCH_GROUPS * GROUP_SIZE)
    guessed = _guess(record, view, rounds, SEARCH_GROUPS, (seed, 0, 0))
    positions = {n: batch.take(some) for n, batch in zip(rounds, guessed, strict=True)}
    options = [Option(n, choice) for n in rounds for choice in _others(view, n, positions[n])]
    standing = fmean(batch.alive[0].sum() for batch in positions.values())
    share = min(1.0, FULL_TABLE / standing) / _thinning(view, standing)
    totals = dict.fromkeys(options, 0.0)
    for stage, (playouts, staying) in enumerate(STAGES, 1):
        played = {n: Option(n, view.plays[n]) for n, _choice in options}
        tried = [*played.values(), *options]
        wins = _wins(view, tried, positions, round(playouts * share), (seed, stage, 1), UNFINISHED)
        won = dict(zip(tried, wins.sum(axis=1), strict=True))
        for option in options:
            totals[option] += won[option] - won[played[option.round]]
        options = sorted(options, key=lambda option: -totals[option])[:staying]
    gain = totals[options[0]] / (share * sum(playouts for playouts, _staying in STAGES))
    return options[0] if gain >= WORTH_TESTING else None


def _others(view: RozvratState, number: int, positions: Batch) -> list[Choice]:
    """The moves worth trying: on the two rivals best known, and on the likeliest threat."""
    rivals = [seat for seat in np.flatnonzero(positions.alive[0]).tolist() if seat != view.seat]
    held = positions.held.mean(axis=0)
    known = sorted(rivals, key=lambda rival: -held[view.seat, rival])[:2]
    threat = max(rivals, key=lambda rival: held[rival, view.seat])
    risky = snoop_gain(risky=True, settings=view.settings) > 1
    choices = [
        *(Choice("snoop", rival, risky) for rival in (*known, threat)),
        *(Choice("rozvrat", rival) for rival in known),
        Choice("see", known[0], see_mode="mine"),
        Choice("steal", threat),
        Choice("sabotage", threat, blocks="rozvrat"),
        SAVING,
    ]
    return [choice for choice in dict.fromkeys(choices) if choice != view.plays[number]]


def _wins(
    view: RozvratState,
    options: Sequence[Option],
    positions: Mapping[int, Batch],
    playouts: int,
    seed: Seed,
    unfinished: float = 0,
) -> Array:
    """The player's win in each option's playouts. All meet the same positions and luck."""
    assert view.seat is not None
    rounds, choices = zip(*options, strict=True)
    distinct, places = np.unique(rounds, return_inverse=True)
    pool = Batch.joined([positions[number].take(np.arange(playouts)) for number in distinct])
    moves, wins = Moves.of(choices), []
    for rows, streams in in_batches(len(options), playouts, pool.players):
        batch, starts = pool.take(places[rows] * playouts + streams), distinct[places[rows]]
        opening = view.seat, moves.take(rows)
        wins.append(play_batch(batch, starts, streams, seed, opening, unfinished)[:, view.seat])
    return np.concatenate(wins).reshape(len(options), playouts)

"""The casual bot in every seat of a batch, and its playouts."""

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review import batch as b
from hiddenroles.games.rozvrat.review.batch import Actors, Array, Batch, Moves, where
from hiddenroles.games.rozvrat.rules import ACTIONS, Settings
from hiddenroles.games.rozvrat.rules import actions as a
from hiddenroles.kit.stepping import LONGEST_PLAYOUT

Seed = Sequence[int]
SEATS_AT_ONCE = 100_000
"""How many seats a batch holds. Larger ones are no quicker."""
SLIM_CHANCE = 0.1
LONG_PLAYOUT = 40

# A lot is all the chance of one seat in one round, and is far quicker looked up than drawn. Its
# numbers are multiples of the roots of primes, less the whole part, which spread evenly together.
_LOT_BITS = 16
_SHUFFLED = np.random.default_rng(0).permutation(2**_LOT_BITS) + 1
_NUMBERS = (np.outer(np.sqrt([2, 3, 5, 7, 11, 13, 17, 19]), _SHUFFLED) % 1).astype(np.float32)
DIE, _URGE, _PREY, _ANYONE = _NUMBERS[:4]
_WANDERS, _RISKS = _NUMBERS[4] < Casual.WANDERS, _NUMBERS[5] < Casual.RISKS
_SIXTH = (_NUMBERS[6] * 6).astype(np.int8)
_MIX = np.array([*map(ACTIONS.index, Casual.BY_PERCENT)], np.int8)
_ACTION = _MIX[(_NUMBERS[7] * len(_MIX)).astype(int)]


def draw_lots(seed: Seed, number: int, tickets: Array) -> Array:
    """A lot for each ticket. The same seed, round and ticket always give the same one."""
    start, step = np.random.SeedSequence([*seed, number]).generate_state(2, np.uint64)
    lots: Array = (tickets.astype(np.uint64) * step + start) >> (64 - _LOT_BITS)
    return lots.view(np.int64)


def risk_works(lots: Array, settings: Settings) -> Array:
    works: Array = DIE.take(lots) >= (settings.risky_needs - 1) / 6
    return works


@lru_cache(maxsize=64)
def _urges(settings: Settings) -> Array:
    """The chance of an attack, by the ST counted."""
    return np.array([*map(Casual.urge, b.numbers_needed(settings).tolist())], np.float32)


def choose(batch: Batch, number: int, actors: Actors, lot: Array) -> Moves:
    """Choose each actor's move, as `Casual.choose` would."""
    settings = batch.settings
    target = batch.prey.take(actors.at)
    is_gone = (target == a.NOBODY) | ~batch.alive.take(actors.seat_0 + target)
    who = where(is_gone | _WANDERS.take(lot))
    target[who] = actors.rivals(who, _PREY.take(lot.take(who)))

    count = batch.counted.take(actors.at * batch.players + target) + b.leaked(settings, number - 1)
    attacks = _URGE.take(lot) < _urges(settings).take(count, mode="clip")
    action = _ACTION.take(lot)
    action += attacks * (a.ROZVRAT - action)

    sabotages = action == a.SABOTAGE
    sixth = _SIXTH.take(lot)
    sees_theirs = (action == a.SEE) & (sixth >= 3)
    who = where(sees_theirs | sabotages | (action == a.STEAL))
    target[who] = actors.rivals(who, _ANYONE.take(lot.take(who)))
    risky = _RISKS.take(lot) & (sabotages | (action == a.SNOOP))
    return Moves(action, target, risky, sixth * sabotages + sees_theirs)


def in_batches(cases: int, playouts: int, players: int) -> Iterator[tuple[Array, Array]]:
    """Split the playouts of some cases into batches. Give each playout's case and its stream."""
    total, at_once = cases * playouts, SEATS_AT_ONCE // players
    for first in range(0, total, at_once):
        yield np.divmod(np.arange(first, min(first + at_once, total)), playouts)


def play_batch(
    batch: Batch,
    starts: Array,
    streams: Array,
    seed: Seed,
    opening: tuple[int, Moves] | None = None,
    unfinished: float = 0,
) -> Array:
    """Play each position to its end, from its round in `starts`, and give each seat's win.

    Positions of one stream meet the same luck, so what differs between them is less often chance.

    `opening` is a seat, and its first move in each position. Only that seat's wins then count.
    Attacks on it all fail, and a win is worth its chance to have survived them, which has the same
    mean and less noise. Below `SLIM_CHANCE` a lot gives a position up, or lets it count that much.

    After `LONG_PLAYOUT` rounds it may leave the share `unfinished` of the positions, with even
    chances for those who stand.
    """
    won, playing = np.zeros(batch.alive.shape), np.zeros_like(batch.alive)
    tickets = (streams[:, None] * batch.players + np.arange(batch.players)).ravel()
    survival, hopeless = np.ones(len(batch)), SLIM_CHANCE * DIE.take(draw_lots(seed, 0, streams))
    beginnings, latest = set(starts.tolist()), starts.max()
    for number in range(min(beginnings), (batch.settings.round_cap or sys.maxsize) + 1):
        if number in beginnings:
            playing[starts == number] = True
        if number - LONGEST_PLAYOUT in beginnings:
            playing[starts == number - LONGEST_PLAYOUT] = False
        actors = Actors(playing & batch.alive)
        may_leave = unfinished * len(batch) if number > latest + LONG_PLAYOUT else 0
        if number > latest and len(actors.at) <= 2 * may_leave:  # Each has two actors or more.
            won.put(actors.at, 1 / actors.standing.take(actors.row))
            break
        lots = draw_lots(seed, number, tickets.take(actors.at))
        moves = choose(batch, number, actors, lots)
        if opening and number in beginnings:
            rows = where(starts == number)
            who = actors.at.searchsorted(rows * batch.players + opening[0])
            moves.put(who, opening[1].take(rows))
        risks = moves.risks(risk_works(lots, batch.settings))
        blocked = b.sabotage(batch, number, actors, moves, risks)
        attacks = b.act(batch, number, actors, moves, risks, blocked)
        hit = DIE.take(lots.take(attacks.actor)) < attacks.chance
        if opening:
            spared = where(moves.target.take(attacks.actor) == opening[0])
            rows = attacks.aim.take(spared) // batch.players
            np.multiply.at(survival, rows, 1 - attacks.chance.take(spared))
            hit[spared] = False
            playing[rows.compress(survival.take(rows) < hopeless.take(rows))] = False
        ended, winners = b.finish(batch, actors, attacks, hit)
        won[ended], playing[ended] = winners, False
    won *= (np.maximum(survival, SLIM_CHANCE) * (survival >= hopeless))[:, None]
    return won

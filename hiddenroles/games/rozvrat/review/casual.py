"""The casual bot in every seat of a batch, and its playouts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review import batch as b
from hiddenroles.games.rozvrat.review.batch import Actors, Array, Batch, Moves, where
from hiddenroles.games.rozvrat.rules import ACTIONS, Settings
from hiddenroles.games.rozvrat.rules import actions as a
from hiddenroles.kit.review import LONGEST_PLAYOUT

Seed = Sequence[int]
SEATS_AT_ONCE = 100_000
"""How many seats a batch holds. Larger ones are no quicker."""
_MIX = np.array([*map(ACTIONS.index, Casual.BY_PERCENT)], np.int8)


class Luck(NamedTuple):
    """All the chance of one round, as lots of eight numbers from 0 up to 1."""

    lot: Array
    """Each actor's lot. Many share one, so what follows from a lot alone is worked out once."""
    wander: Array
    prey: Array
    urge: Array
    action: Array
    risk: Array
    anyone: Array
    detail: Array
    die: Array

    @classmethod
    def draw(cls, seed: Seed, number: int, lots: Array) -> "Luck":
        """The same seed, round and lot always give the same numbers."""
        # As `Generator.random` makes them, but only for the lots in use.
        raw = np.random.PCG64([*seed, number]).random_raw(4 * (lots.max() + 1))
        bits = np.asarray(raw).view(np.uint32).reshape(-1, 8)
        if len(lots) < len(bits):
            bits, lots = bits.take(lots, axis=0), np.arange(len(lots))
        drawn = (bits >> 8).view(np.int32).T.astype(np.float32, order="C")
        drawn *= 2**-24
        return cls(lots, *drawn)

    def risk_works(self, settings: Settings) -> Array:
        return (self.die >= (settings.risky_needs - 1) / 6).take(self.lot)


@lru_cache(maxsize=64)
def _urges(settings: Settings) -> Array:
    """The chance of an attack, by the ST counted."""
    return np.array([*map(Casual.urge, b.numbers_needed(settings).tolist())])


def choose(batch: Batch, number: int, actors: Actors, luck: Luck) -> Moves:
    """Choose each actor's move, as `Casual.choose` would."""
    settings, lot = batch.settings, luck.lot
    target = batch.prey.take(actors.at)
    is_gone = (target == a.NOBODY) | ~batch.alive.take(actors.seat_0 + target)
    who = where(is_gone | (luck.wander < Casual.WANDERS).take(lot))
    target[who] = actors.rivals(who, luck.prey.take(lot.take(who)))

    count = batch.counted.take(actors.at * batch.players + target) + b.leaked(settings, number - 1)
    attacks = luck.urge.take(lot) < _urges(settings).take(count, mode="clip")
    action = _MIX.take((luck.action * len(_MIX)).astype(np.int32), mode="clip").take(lot)
    action += attacks * (a.ROZVRAT - action)

    sabotages = action == a.SABOTAGE
    sixth = (luck.detail.astype(float) * len(ACTIONS)).astype(np.int8).take(lot)
    sees_theirs = (action == a.SEE) & (sixth >= 3)
    who = where(sees_theirs | sabotages | (action == a.STEAL))
    target[who] = actors.rivals(who, luck.anyone.take(lot.take(who)))
    risky = (luck.risk < Casual.RISKS).take(lot) & (sabotages | (action == a.SNOOP))
    return Moves(action, target, risky, sixth * sabotages + sees_theirs)


def play_batch(
    batch: Batch,
    starts: Array,
    streams: Array,
    seed: Seed,
    opening: tuple[int, Moves] | None = None,
) -> Array:
    """Play each position to its end, from its round in `starts`, and say which seats win it.

    Positions of one stream meet the same luck, so what differs between them is less often chance.
    `opening` is a seat, and its first move in each position. Only that seat's wins then count,
    so a position is given up once it is out.
    """
    won, playing = np.zeros_like(batch.alive), np.zeros_like(batch.alive)
    lots = (streams[:, None] * batch.players + np.arange(batch.players)).ravel()
    beginnings = set(np.unique(starts).tolist())
    number, cap = min(beginnings), batch.settings.round_cap
    while not cap or number <= cap:
        if number in beginnings:
            playing[starts == number] = True
        if number - LONGEST_PLAYOUT in beginnings:
            playing[starts == number - LONGEST_PLAYOUT] = False
        actors = Actors(playing & batch.alive)
        if not len(actors.at):
            if number >= max(beginnings):
                break
            number = min(start for start in beginnings if start > number)
            continue
        luck = Luck.draw(seed, number, lots.take(actors.at))
        moves = choose(batch, number, actors, luck)
        if opening and number in beginnings:
            rows = where(starts == number)
            who = actors.at.searchsorted(rows * batch.players + opening[0])
            moves.put(who, opening[1].take(rows))
        risks = moves.risks(luck.risk_works(batch.settings))
        blocked = b.sabotage(batch, number, actors, moves, risks)
        attacks = b.act(batch, number, actors, moves, risks, blocked)
        hit = luck.die.take(luck.lot.take(attacks.actor)) < attacks.chance
        ended, winners = b.finish(batch, actors, attacks, hit)
        won[ended], playing[ended] = winners, False
        if opening:
            rows, fallen = np.divmod(attacks.aim.compress(hit), batch.players)
            playing[rows[fallen == opening[0]]] = False
        number += 1
    return won

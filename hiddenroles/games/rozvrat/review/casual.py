"""The casual bot in every seat of a batch, and its playouts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review import batch as b
from hiddenroles.games.rozvrat.review.batch import Actors, Array, Batch, Moves
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from hiddenroles.kit.review import LONGEST_PLAYOUT

Seed = Sequence[int]
_MIX = np.repeat([ACTIONS.index(action) for action in Casual.MIX], Casual.PERCENTS)


class Luck(NamedTuple):
    """All the chance of one round: numbers from 0 up to 1, with one of each for each actor."""

    wander: Array
    prey: Array
    urge: Array
    action: Array
    risk: Array
    anyone: Array
    detail: Array
    die: Array

    @classmethod
    def draw(cls, seed: Seed, number: int, places: Array) -> "Luck":
        """The same seed, round and place always give the same luck."""
        shape = places.max() + 1, len(cls._fields)
        drawn = np.random.default_rng([*seed, number]).random(shape, np.float32)
        return cls(*drawn.take(places, axis=0).T)

    def risk_works(self, batch: Batch) -> Array:
        return self.die >= (batch.settings.risky_needs - 1) / 6


def choose(batch: Batch, number: int, actors: Actors, luck: Luck) -> Moves:
    """`Casual.choose`, for every actor."""
    settings = batch.settings
    target = batch.prey.ravel()[actors.at].astype(np.intp)
    is_gone = (target == b.NOBODY) | ~batch.alive.ravel()[actors.seat_0 + target]
    who = np.flatnonzero(is_gone | (luck.wander < Casual.WANDERS))
    target[who] = actors.rivals(who, luck.prey[who])

    count = batch.counted.ravel()[actors.at * batch.players + target]
    urges = np.array([Casual.urge(settings.number_needed(secrets)) for secrets in range(21)])
    attacks = luck.urge < urges.take(count + b.leaked(settings, number - 1), mode="clip")
    action = _MIX.take((luck.action * len(_MIX)).astype(np.intp), mode="clip")
    action[np.flatnonzero(attacks)] = b.ROZVRAT

    sees, sabotages = action == b.SEE, action == b.SABOTAGE
    sees_theirs = sees & (luck.detail >= 0.5)
    detail = sees_theirs.astype(np.intp)
    who = np.flatnonzero(sabotages)
    detail[who] = luck.detail[who].astype(float) * len(ACTIONS)
    who = np.flatnonzero(sees_theirs | sabotages | (action == b.STEAL))
    target[who] = actors.rivals(who, luck.anyone[who])
    risky = (luck.risk < Casual.RISKS) & (sabotages | (action == b.SNOOP))
    return Moves(action, target, risky, detail)


def play_out(
    batch: Batch,
    starts: Array,
    streams: Array,
    seed: Seed,
    opening: tuple[int, Moves] | None = None,
) -> Array:
    """Play each position to its end, from its round in `starts`, and say which seats win it.

    Positions of one stream meet the same luck, so what differs between them is less often chance.
    `opening` is a seat, and its first move in each position.
    """
    won, playing = np.zeros_like(batch.alive), np.zeros_like(batch.alive)
    beginnings = set(starts.tolist())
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
        luck = Luck.draw(seed, number, streams[actors.row] * batch.players + actors.seat)
        moves, lucky = choose(batch, number, actors, luck), luck.risk_works(batch)
        if opening and number in beginnings:
            who = np.flatnonzero((actors.seat == opening[0]) & (starts[actors.row] == number))
            moves.put(who, opening[1].take(actors.row[who]))
        blocked = b.sabotage(batch, number, actors, moves, lucky)
        attacks = b.act(batch, number, actors, moves, lucky, blocked)
        ended, winners = b.finish(batch, actors, attacks, luck.die[attacks.actor] < attacks.chance)
        won[ended], playing[ended] = winners, False
        number += 1
    return won

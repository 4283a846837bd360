"""Many positions of one match as arrays, and a round of the rules for all of them at once.

Advice takes millions of turns, far more than `rules.resolve` could play in time. So this is the
one copy of `actions.act`. It reads the same `effects`, and a test compares the two in every round.
Arrays are read with `take`, which is quicker than indexing, and which flattens them first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hiddenroles.games.rozvrat.rules import ACTIONS, Choice, Settings
from hiddenroles.games.rozvrat.rules import actions as a

Array = np.ndarray


def where(mask: Array) -> Array:
    """The indices at which a flat mask is true. It is `np.flatnonzero` without its overhead."""
    return mask.nonzero()[0]


def leaked(settings: Settings, number: int) -> int:
    """The ST that leaks have given everyone, once that round has begun."""
    return max(0, number + 1 - settings.leaks_from) if settings.leaks_from else 0


@lru_cache(maxsize=64)
def numbers_needed(settings: Settings) -> Array:
    """The lowest d20 that wins, by the ST held, from 0 to 20."""
    return np.array([settings.number_needed(secrets) for secrets in range(21)])


@lru_cache(maxsize=256)
def amounts(settings: Settings, field: str) -> dict[int, Array]:
    """One field of `Effect` by action and then by risk, for the actions that have any of it."""
    rows = ([getattr(effect, field) for effect in by_risk] for by_risk in a.effects(settings))
    return {action: np.array(row, np.int16) for action, row in enumerate(rows) if any(row)}


@dataclass
class Batch:
    """Positions between two rounds. The first axis is the position, and the second the seat."""

    settings: Settings
    alive: Array
    held: Array
    """The ST held of each subject, less what has `leaked`, so that a leak changes no array."""
    failures: Array
    blocks: Array
    """By action, the last round in which it is blocked."""
    counted: Array
    """`held`, as its holder counts it."""
    prey: Array
    """Whom each seat last snooped on."""

    @classmethod
    def at_start(cls, settings: Settings, players: int) -> "Batch":
        held = np.full((1, players, players), settings.starting_secrets, np.int16)
        zeros = np.zeros((1, players), np.int16)
        blocks = np.zeros((1, players, len(ACTIONS)), np.int16)
        prey = np.full((1, players), a.NOBODY, np.intp)
        return cls(settings, zeros == 0, held, zeros, blocks, held.copy(), prey)

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        columns = zip(*(batch.arrays for batch in batches), strict=True)
        return cls(batches[0].settings, *map(np.concatenate, columns))

    @property
    def arrays(self) -> tuple[Array, ...]:
        return self.alive, self.held, self.failures, self.blocks, self.counted, self.prey

    @property
    def players(self) -> int:
        return int(self.alive.shape[1])

    def __len__(self) -> int:
        return len(self.alive)

    def take(self, rows: Array) -> "Batch":
        """A copy of these positions, which may repeat."""
        return Batch(self.settings, *(array.take(rows, axis=0) for array in self.arrays))


class Actors:
    """Every seat that plays a round, in one list, position by position."""

    def __init__(self, playing: Array) -> None:
        players = playing.shape[1]
        self.at = where(playing.ravel())
        """Its place in a flattened array of positions and seats."""
        self.row = self.at // players
        self.seat_0 = self.row * players
        """The place of its position's first seat."""
        self.seat = self.at - self.seat_0
        self.standing = np.bincount(self.row)
        """The number of actors in each position."""
        self._ends = self.standing.cumsum()

    def rivals(self, which: Array, luck: Array) -> Array:
        """A living rival for each of these actors, by a number from 0 up to 1."""
        row = self.row.take(which)
        place = self._ends.take(row) - 1 - (luck * (self.standing.take(row) - 1)).astype(np.intp)
        place -= place <= which
        rivals: Array = self.seat.take(place)
        return rivals


class Moves(NamedTuple):
    """A choice for each actor."""

    action: Array
    target: Array
    risky: Array
    detail: Array
    """The action that a Sabotage blocks, or a See's `MINE` or `THEIRS`."""

    @classmethod
    def of(cls, choices: Sequence[Choice]) -> "Moves":
        return cls(
            np.array([a.ACTION_NUMBERS[choice.type] for choice in choices]),
            np.array([choice.target or 0 for choice in choices]),
            np.array([choice.risky for choice in choices]),
            np.array([a.DETAILS[choice.see_mode or choice.blocks or "mine"] for choice in choices]),
        )

    def take(self, which: Array) -> "Moves":
        return Moves(*(array[which] for array in self))

    def put(self, which: Array, moves: "Moves") -> None:
        for array, values in zip(self, moves, strict=True):
            array[which] = values

    def risks(self, lucky: Array) -> Array:
        """`PLAIN`, `LOST` or `WON` for each, given whose risk would work."""
        risks: Array = self.risky.view(np.int8) + (self.risky & lucky).view(np.int8)
        return risks


class Attacks(NamedTuple):
    """The Rozvrats of a round, before their dice."""

    actor: Array
    aim: Array
    """The target's place, like `Actors.at`."""
    needed: Array
    dice: Array
    chance: Array


def sabotage(batch: Batch, number: int, actors: Actors, moves: Moves, risks: Array) -> Array:
    """Note the round's new blocks, and say who is blocked."""
    instant, own = batch.settings.instant_sabotage, actors.at * len(ACTIONS) + moves.action
    blocked: Array = batch.blocks.take(own) >= number
    is_sabotage = moves.action == a.SABOTAGE
    if (lengths := amounts(batch.settings, "blocks").get(a.SABOTAGE)) is not None:
        who = where(is_sabotage & ~blocked)
        until = (lengths + (number - instant)) * (lengths > 0)
        aim = actors.seat_0.take(who) + moves.target.take(who)
        cells = aim * len(ACTIONS) + moves.detail.take(who)
        np.maximum.at(batch.blocks.ravel(), cells, until.take(risks.take(who)))
    if instant:
        blocked |= ~is_sabotage & (batch.blocks.take(own) >= number)
    return blocked


def act(
    batch: Batch, number: int, actors: Actors, moves: Moves, risks: Array, blocked: Array
) -> Attacks:
    """Play all else of the actions, in their order, as far as the attacks' dice."""
    settings, players, leaks = batch.settings, batch.players, leaked(batch.settings, number)
    held, counted, free = batch.held.ravel(), batch.counted.ravel(), ~blocked
    counting = free | ~moves.risky  # Whoever is not told of a block counts a gain all the same.
    gains, takes = amounts(settings, "gains"), amounts(settings, "takes")
    guards = np.zeros(batch.alive.size, np.int8)
    for action, by_risk in amounts(settings, "guards").items():
        guards[actors.at.take(where((moves.action == action) & free))] = by_risk[a.PLAIN]

    for action in a.INSTANT_ORDER if settings.instant_sabotage else a.ORDER:
        if action not in (*gains, *takes, a.SNOOP, a.SEE, a.ROZVRAT):
            continue
        who = where((moves.action == action) & (free if action in a.TOLD else counting))
        at, target = actors.at.take(who), moves.target.take(who)
        aim, mine = actors.seat_0.take(who) + target, at * players + target
        if action in takes:
            theirs = aim * players + actors.seat.take(who)
            taken = np.minimum(takes[action].take(risks.take(who)), held.take(theirs) + leaks)
            taken -= guards.take(aim)
            np.subtract.at(held, theirs, taken * (free.take(who) & (taken > 0)))
        if action in gains:
            gained = gains[action].take(risks.take(who))
            np.add.at(counted, mine, gained)
            gained -= guards.take(aim)
            np.add.at(held, mine, gained * (free.take(who) & (gained > 0)))
        if action == a.SNOOP:
            batch.prey.ravel()[at] = target
        elif action == a.SEE:
            seen = mine.compress(moves.detail.take(who) == a.MINE)
            counted[seen] = held.take(seen)
        elif action == a.ROZVRAT:
            needed = numbers_needed(settings).take(held.take(mine) + leaks, mode="clip")
            dice = np.minimum(settings.max_dice, 1 + batch.failures.take(aim))
            attacks = Attacks(who, aim, needed, dice, ((21 - needed) / 20) ** dice)
    return attacks


def finish(batch: Batch, actors: Actors, attacks: Attacks, hit: Array) -> tuple[Array, Array]:
    """Apply the attacks' results. Give the positions that they end, and who wins each."""
    np.add.at(batch.failures.ravel(), attacks.aim.compress(~hit), np.int16(1))
    batch.alive.put(attacks.aim.compress(hit), False)
    strikers = attacks.actor.compress(hit)
    rows = actors.row.take(strikers)  # A position with two strikers comes twice.
    standing = batch.alive.take(rows, axis=0)
    is_last = standing.sum(axis=1) <= 1
    if not batch.settings.first_strike:
        return rows[is_last], standing[is_last]
    struck = np.zeros_like(batch.alive)
    struck.put(actors.at.take(strikers), True)
    return rows, standing & (struck[rows] | is_last[:, None])

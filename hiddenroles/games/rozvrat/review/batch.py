"""Many positions of one match as arrays, and a round of the rules for all of them at once.

This repeats `rules.resolve`, since weighing moves takes more playouts than that could play in
time. A test holds the two to the same result in every round.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiddenroles.games.rozvrat.rules.messages import ACTIONS, Choice
from hiddenroles.games.rozvrat.rules.settings import Settings

Array = NDArray[Any]
SNOOP, STEAL, SAVE, SEE, SABOTAGE, ROZVRAT = range(len(ACTIONS))
NOTHING = NOBODY = -1
MINE, THEIRS = 0, 1
RISKY_BLOCK_ROUNDS = 2


def leaked(settings: Settings, number: int) -> int:
    """The ST that leaks have given everyone, once that round has begun."""
    return max(0, number + 1 - settings.leaks_from) if settings.leaks_from else 0


def numbers_needed(settings: Settings, secrets: Array) -> Array:
    return np.array([settings.number_needed(each) for each in range(21)]).take(secrets, mode="clip")


@dataclass
class Batch:
    """Positions between two rounds. The first axis is the position, and the second the seat."""

    settings: Settings
    alive: Array
    held: Array
    """By subject, less what has `leaked`, so that a leak changes no array."""
    failures: Array
    blocks: Array
    """By action, the last round in which it is blocked."""
    counted: Array
    """`held`, as its holder counts it."""
    prey: Array
    """Whom each seat last snooped on."""

    @classmethod
    def at_start(cls, settings: Settings, players: int) -> "Batch":
        held = np.full((1, players, players), settings.starting_secrets, np.int32)
        zeros = np.zeros((1, players), np.int32)
        blocks = np.zeros((1, players, len(ACTIONS)), np.int32)
        return cls(settings, zeros == 0, held, zeros, blocks, held.copy(), zeros + NOBODY)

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
        self.at = np.flatnonzero(playing)
        """Its place in a flattened array of positions and seats."""
        self.row = self.at // players
        self.seat_0 = self.row * players
        self.seat = self.at - self.seat_0
        self._standing = np.bincount(self.row)
        self._first = np.cumsum(self._standing) - self._standing

    def rivals(self, which: Array, luck: Array) -> Array:
        """A living rival for each of these actors, by a number from 0 up to 1."""
        row = self.row[which]
        place = self._first[row] + (luck * (self._standing[row] - 1)).astype(np.intp)
        rivals: Array = self.seat[place + (place >= which)]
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
            np.array([ACTIONS.index(choice.type) for choice in choices]),
            np.array([choice.target or 0 for choice in choices]),
            np.array([choice.risky for choice in choices]),
            np.array(
                [ACTIONS.index(c.blocks) if c.blocks else c.see_mode == "theirs" for c in choices],
                np.intp,
            ),
        )

    def take(self, which: Array) -> "Moves":
        return Moves(*(array[which] for array in self))

    def put(self, which: Array, moves: "Moves") -> None:
        for array, values in zip(self, moves, strict=True):
            array[which] = values


class Attacks(NamedTuple):
    """The Rozvrats of a round, before their dice."""

    actor: Array
    aim: Array
    """The target's place, like `Actors.at`."""
    needed: Array
    dice: Array

    @property
    def chance(self) -> Array:
        chance: Array = ((21 - self.needed) / 20) ** self.dice
        return chance


def sabotage(batch: Batch, number: int, actors: Actors, moves: Moves, lucky: Array) -> Array:
    """Note the round's new blocks, and say who is blocked. `lucky` says whose risk would work."""
    blocks, own = batch.blocks.ravel(), actors.at * len(ACTIONS) + moves.action
    blocked: Array = blocks[own] >= number
    is_sabotage = moves.action == SABOTAGE
    who = np.flatnonzero(is_sabotage & ~blocked & (lucky | ~moves.risky))
    first = number if batch.settings.instant_sabotage else number + 1
    until = np.where(moves.risky[who], first + RISKY_BLOCK_ROUNDS - 1, first).astype(blocks.dtype)
    aim = actors.seat_0[who] + moves.target[who]
    np.maximum.at(blocks, aim * len(ACTIONS) + moves.detail[who], until)
    if batch.settings.instant_sabotage:
        blocked |= ~is_sabotage & (blocks[own] >= number)
    return blocked


def act(
    batch: Batch, number: int, actors: Actors, moves: Moves, lucky: Array, blocked: Array
) -> Attacks:
    """Play the other actions, as far as the attacks' dice."""
    settings, players = batch.settings, batch.players
    held, counted, leaks = batch.held.ravel(), batch.counted.ravel(), leaked(settings, number)
    action = np.where(blocked, NOTHING, moves.action)
    aim, cell = actors.seat_0 + moves.target, actors.at * players + moves.target
    guard = np.zeros(batch.alive.size, np.int8)
    guard[actors.at[np.flatnonzero(action == SAVE)]] = settings.save_strength

    # Nobody is told that a plain Snoop was blocked, so it is counted all the same.
    who = np.flatnonzero((moves.action == SNOOP) & ~(blocked & moves.risky))
    gain, cells = np.where(moves.risky[who], lucky[who] * settings.risky_gain, 1), cell[who]
    held[cells] += np.maximum(0, gain - guard[aim[who]]) * ~blocked[who]
    counted[cells] += gain
    batch.prey.ravel()[actors.at[who]] = moves.target[who]

    who = np.flatnonzero(action == STEAL)
    cells = aim[who] * players + actors.seat[who]
    held[cells] -= (held[cells] + leaks > 0) & (guard[aim[who]] == 0)

    cells = cell[np.flatnonzero((action == SEE) & (moves.detail == MINE))]
    counted[cells] = held[cells]

    who = np.flatnonzero(action == ROZVRAT)
    dice = np.minimum(settings.max_dice, 1 + batch.failures.ravel()[aim[who]])
    return Attacks(who, aim[who], numbers_needed(settings, held[cell[who]] + leaks), dice)


def finish(batch: Batch, actors: Actors, attacks: Attacks, hit: Array) -> tuple[Array, Array]:
    """Apply the attacks' results. Give the positions that they end, and who wins each."""
    np.add.at(batch.failures.ravel(), attacks.aim[~hit], np.int32(1))
    batch.alive.ravel()[attacks.aim[hit]] = False
    strikers = attacks.actor[hit]
    rows, nth = np.unique(actors.row[strikers], return_inverse=True)
    standing = batch.alive[rows]
    is_last = standing.sum(axis=1) <= 1
    if not batch.settings.first_strike:
        return rows[is_last], standing[is_last]
    struck = np.zeros_like(standing)
    struck[nth, actors.seat[strikers]] = True
    return rows, standing & (struck | is_last[:, None])

"""A recorded match's true positions, and each player's chance to win from them."""

from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review.batch import Array, Batch, leaked
from hiddenroles.games.rozvrat.review.casual import play_out
from hiddenroles.games.rozvrat.rules.actions import NOBODY
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, RoundBegan
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Record
from hiddenroles.kit.stepping import retelling

SEATS_AT_ONCE = 100_000
"""How many seats a batch holds. Larger ones are no quicker."""
STREAMS_AT_ONCE = 1000


def true_positions(record: Record, rounds: Collection[int]) -> Iterator[Batch]:
    """The position after each of these rounds, in order. Each seat counts from its own view."""
    match, facts = retelling(record, max(rounds))
    bots = [Casual() for _view in match.seats]
    for fact in facts:
        match.adopt([fact])
        if isinstance(fact[1], RoundBegan) and fact[1].round - 1 in rounds:
            for seat in match.referee.alive:
                bots[seat].catch_up(match.seats[seat])
            yield _position(match.referee, bots)


def _position(state: RozvratState, bots: Sequence[Casual]) -> Batch:
    batch = Batch.at_start(state.settings, len(bots))
    leaks = leaked(state.settings, state.round - 1)
    batch.alive[0, list(state.eliminated)] = False
    batch.held[0], batch.failures[0] = np.array(state.ledger.held) - leaks, state.ledger.failures
    for (seat, action), until in state.ledger.blocks.items():
        batch.blocks[0, seat, ACTIONS.index(action)] = until
    for seat in state.alive:
        bot = bots[seat]
        batch.counted[0, seat] = np.array(bot.mine) - leaks
        batch.prey[0, seat] = NOBODY if bot.target is None else bot.target
    return batch


def casual_wins(
    record: Record, rounds: Sequence[int], playouts: int, seed: int, advance: Callable[[int], None]
) -> Array:
    """How many playouts each seat wins, after each of these rounds."""
    positions = Batch.joined(list(true_positions(record, set(rounds))))
    starts, players = np.array(rounds) + 1, positions.players
    wins = np.zeros((len(rounds), players), int)
    for done in range(0, playouts, STREAMS_AT_ONCE):
        streams = np.arange(min(STREAMS_AT_ONCE, playouts - done))
        at_once = max(1, SEATS_AT_ONCE // (players * len(streams)))
        for first in range(0, len(rounds), at_once):
            some = np.arange(first, min(first + at_once, len(rounds)))
            rows, luck = some.repeat(len(streams)), np.tile(streams, len(some))
            won = play_out(positions.take(rows), starts[rows], luck, (seed, done))
            wins[some] += won.reshape(len(some), len(streams), players).sum(axis=1)
            advance(len(rows))
    return wins

"""A recorded match's true positions, as batches."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.review.batch import Batch, leaked
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.rules.actions import NOBODY
from hiddenroles.games.rozvrat.rules.messages import ACTIONS, RoundBegan
from hiddenroles.kit import Record
from hiddenroles.kit.stepping import retelling

PLENTY = 15_000
"""A count that no playout can use up, and that a batch's 16 bits still hold after one."""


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
    batch.held[0] = np.minimum(np.array(state.ledger.held) - leaks, PLENTY)
    batch.failures[0] = np.minimum(state.ledger.failures, PLENTY)
    for (seat, action), until in state.ledger.blocks.items():
        batch.blocks[0, seat, ACTIONS.index(action)] = until
    for seat in state.alive:
        bot = bots[seat]
        batch.counted[0, seat] = np.minimum(np.array(bot.mine) - leaks, PLENTY)
        batch.prey[0, seat] = NOBODY if bot.target is None else bot.target
    return batch

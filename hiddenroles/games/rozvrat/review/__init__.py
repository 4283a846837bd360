"""Rozvrat's review. `docs/analysis/review.md` has the method and its limits."""

from collections.abc import Callable, Sequence

import numpy as np

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.narration.belief import attempts, percent
from hiddenroles.games.rozvrat.review.advice import costliest_move
from hiddenroles.games.rozvrat.review.batch import Batch
from hiddenroles.games.rozvrat.review.casual import in_batches, play_batch
from hiddenroles.games.rozvrat.review.positions import true_positions
from hiddenroles.games.rozvrat.rules import Move, RozvratState
from hiddenroles.kit import N_, Record, Review, Translator

SUCCESS = N_("Rozvrat {attacker} → {target} succeeds, at a chance of {chance}.")
FAILURE = N_("Rozvrat {attacker} → {target} fails, at a chance of {chance}.")


class RozvratReview(Review[RozvratState, Move]):
    bot = Casual
    costliest_move = staticmethod(costliest_move)

    def wins(
        self,
        record: Record,
        rounds: Sequence[int],
        playouts: int,
        seed: int,
        advance: Callable[[int], None],
    ) -> list[list[int]]:
        positions = Batch.joined(list(true_positions(record, set(rounds))))
        starts, wins = np.array(rounds) + 1, np.zeros(positions.alive.shape, int)
        for rows, streams in in_batches(len(rounds), playouts, positions.players):
            won = play_batch(positions.take(rows), starts[rows], streams, [seed])
            np.add.at(wins, rows, won.astype(int))
            advance(len(rows))
        return [row.tolist() for row in wins]

    def rounds_in_words(
        self, state: RozvratState, rounds: range, names: Sequence[str], _: Translator
    ) -> list[str]:
        # Whoever leaves during a round that is never resolved shows in the result.
        last = len(state.rounds)
        left = (seat for seat in sorted(state.left) if min(state.eliminated[seat], last) in rounds)
        tried = (attempt for attempt in attempts(state) if attempt.round in rounds)
        return [_("{name} leaves the match.", name=names[seat]) for seat in left] + [
            _(
                SUCCESS if attempt.step.success else FAILURE,
                attacker=names[attempt.holder],
                target=names[attempt.subject],
                chance=percent(attempt.chance, _),
            )
            for attempt in sorted(tried, key=lambda each: (not each.step.success, -each.chance))
        ]


REVIEW = RozvratReview()

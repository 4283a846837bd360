"""Rozvrat's review. `docs/analysis/review.md` has the method and its limits."""

from collections.abc import Callable, Sequence

from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.narration.belief import attempts, percent
from hiddenroles.games.rozvrat.review.advice import costliest_move
from hiddenroles.games.rozvrat.review.truth import casual_wins
from hiddenroles.games.rozvrat.rules.messages import Move
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import N_, Record, Review, Translator
from hiddenroles.kit.review import Advice

SUCCESS = N_("Rozvrat {attacker} → {target} succeeds, at a chance of {chance}.")
FAILURE = N_("Rozvrat {attacker} → {target} fails, at a chance of {chance}.")


class RozvratReview(Review[RozvratState, Move]):
    bot = Casual

    def wins(
        self,
        record: Record,
        rounds: Sequence[int],
        playouts: int,
        seed: int,
        advance: Callable[[int], None],
    ) -> list[list[int]]:
        wins: list[list[int]] = casual_wins(record, rounds, playouts, seed, advance).tolist()
        return wins

    def costliest_move(self, record: Record, seat: int) -> Advice[Move] | None:
        return costliest_move(record, seat)

    def rounds_in_words(
        self, state: RozvratState, rounds: range, names: Sequence[str], _: Translator
    ) -> list[str]:
        # Whoever leaves during a round that is never resolved shows in the result.
        left = (
            s for s in sorted(state.left) if min(state.eliminated[s], len(state.rounds)) in rounds
        )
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

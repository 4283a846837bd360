"""What a game declares so that its ended matches get a review. `debrief.review` draws it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import M, S, State
from hiddenroles.i18n import Translator
from hiddenroles.kit.bots import AnyBot
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Record

LONGEST_PLAYOUT = 1000
"""The rounds after which a playout has stalled, and nobody wins it."""
Advance = Callable[[int], None]


def has_review(game: AnyGame, ended: State) -> bool:
    """Whether an ended match has anything to review."""
    return "review" in game.parts and bool(ended.rounds_played())


@dataclass(frozen=True)
class Advice(Generic[M]):
    """A player's costliest move and a better one, with their chance to win after each."""

    round: int
    played: M
    better: M
    chance: float
    better_chance: float


class Review(ABC, Generic[S, M]):
    """A game's estimates of who would have won, and of what a player could have done better."""

    bot: ClassVar[type[AnyBot]]
    """The bot that the debrief's estimates assume in every seat."""

    @abstractmethod
    def wins(
        self, record: Record, rounds: Sequence[int], playouts: int, seed: int, advance: Advance
    ) -> list[list[int]]:
        """Count the playouts by `bot` that each seat wins, from after each of the rounds.

        Call `advance` with the number of playouts that have just ended, for the progress bar.
        """

    @abstractmethod
    def costliest_move(self, record: Record, seat: int) -> Advice[M] | None:
        """Return a seat's worst move, judged by what it knew, or None if none is clearly bad."""

    @abstractmethod
    def rounds_in_words(
        self, state: S, rounds: range, names: Sequence[str], _: Translator
    ) -> list[str]:
        """Say what stands out in these rounds of an ended match, as sentences."""


def last_round(record: Record) -> int:
    """Return the number of rounds played. Refuse a running match, and a game with no review."""
    record.header.game.required_review()
    if not record.match.referee.outcome:
        raise Refusal("not_ended", "The debrief opens once the match has ended.")
    return record.match.referee.rounds_played() or 0

"""What a game with a review declares, and what it says of a player's moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.messages import Fact
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import M, S, State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.i18n import Translator
from hiddenroles.kit.bots import AnyBot
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Record

LONGEST_PLAYOUT = 1000
"""The rounds after which a playout has stalled, and nobody wins it."""


def has_review(game: AnyGame, ended: State) -> bool:
    """Whether an ended match has anything to review."""
    return game.has_review and bool(ended.rounds_played())


@dataclass(frozen=True)
class Advice(Generic[M]):
    """A player's costliest move and a better one, with their chance to win after each."""

    round: int
    played: M
    better: M
    chance: float
    better_chance: float


class Review(ABC, Generic[S, M]):
    """A game's own part in it. With `has_review`, its module `review` holds one as `REVIEW`."""

    bot: ClassVar[type[AnyBot]]
    """The bot that the debrief's estimates assume in every seat."""

    @abstractmethod
    def wins(
        self, record: Record, rounds: Sequence[int], playouts: int, seed: int
    ) -> list[list[int]]:
        """How many playouts by `bot` each seat wins, from the position after each of the rounds."""

    @abstractmethod
    def costliest_move(self, record: Record, seat: int) -> Advice[M] | None:
        """Judged by what that seat knew. None if no other move is clearly better."""

    @abstractmethod
    def rounds_in_words(
        self, state: S, rounds: range, names: Sequence[str], _: Translator
    ) -> list[str]:
        """What stands out in these rounds of an ended match, as sentences."""


def last_round(record: Record) -> int:
    """It refuses a game that has no review, and a match that is still running."""
    record.header.game.required_review()
    state: State = record.match.referee
    if not state.outcome:
        raise Refusal("not_ended", "The debrief opens once the match has ended.")
    return state.rounds_played() or 0


def retelling(record: Record, after_round: object) -> tuple[AnyMatch, Iterable[Fact]]:
    """A blank match, and the facts that take it to a recorded one's position after a round."""
    game, ended = record.header.game, record.match
    settings: GameSettings = game.stepping.settings(record.header.settings)
    match = Match(game.rules, ended.referee.names, settings)
    return match, game.stepping.history(ended.referee, ended.facts, after_round)


def position_after(record: Record, after_round: object) -> AnyMatch:
    """A recorded match as it stood after a round. Bots can take over its seats, or a copy's."""
    match, facts = retelling(record, after_round)
    match.adopt(facts)
    return match

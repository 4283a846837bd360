"""What a game declares to be played on from any position: by hand, or by a review's bots."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic

from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.messages import Fact
from hiddenroles.engine.parsing import seat_named, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S, State
from hiddenroles.i18n import N_, Translator
from hiddenroles.kit.bots import AnyBot
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Record

LONGEST_PLAYOUT = 1000
"""The rounds after which a playout has stalled, and nobody wins it."""
Advance = Callable[[int], None]


class Stepping(Generic[S, C]):
    """A game's part of `new_match` and `branch`. `new_match` works with these defaults."""

    dice: ClassVar[tuple[int, ...]] = ()
    """The sides of the dice that its rules roll, each as `rng.randrange(sides) + 1`."""
    time_up_needs_hourglass: ClassVar[bool] = True
    """False if the rules' `time_up` makes sense at every step, timed or not."""

    def settings(self, given: C) -> C:
        """Return the settings under which each seat makes its own moves."""
        return given

    def set_held(self, state: S, given: object) -> Iterable[Fact]:
        """Check the argument `held` of `new_match`, and return the facts that set it up."""
        raise _no_held()

    def held(self, state: S, holder: int, subject: int) -> int:
        """Answer a stepped match's `held`."""
        raise _no_held()

    def history(self, state: S, facts: Iterable[Fact], after_round: object) -> Iterable[Fact]:
        """Return the facts that lead to the position after a round of a recorded match."""
        raise Refusal("wrong_game", "This game has no rounds to branch from.")

    def remarks(self, state: S, seat: int, _: Translator) -> Iterable[str]:
        """Say what the referee knows of a seat, beyond its role and the heatmap."""
        return ()


def read_seat(player: object, names: Sequence[str]) -> int:
    """Return the seat of a nickname. The refusal of an unknown one lists the others."""
    try:
        return seat_named(player, names)
    except Refusal:
        message = N_("There is no player {given}. Choose from: {valid}.")
        valid = ", ".join(names)
        raise Refusal("unknown_player", message, given=shown(player), valid=valid) from None


def retelling(record: Record, after_round: object) -> tuple[AnyMatch, Iterable[Fact]]:
    """Return a blank match, and the facts that take it to a record's position after a round."""
    game, ended = record.header.game, record.match
    match = Match(game.rules, ended.referee.names, game.stepping.settings(record.header.settings))
    return match, game.stepping.history(ended.referee, ended.facts, after_round)


def position_after(record: Record, after_round: object) -> AnyMatch:
    """Return a recorded match as it stood after a round, ready to be played on."""
    match, facts = retelling(record, after_round)
    match.adopt(facts)
    return match


def _no_held() -> Refusal:
    return Refusal("wrong_game", "This game has no “held”.")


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

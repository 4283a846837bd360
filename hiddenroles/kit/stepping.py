"""What stepping through a match asks of a game, beyond its rules."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Generic

from hiddenroles.engine.messages import Fact
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, S
from hiddenroles.i18n import Translator


class Stepping(Generic[S, C]):
    """A game's own part in it. Its module `stepping`, if it has one, holds one as `STEPPING`."""

    dice: ClassVar[tuple[int, ...]] = ()
    """The sides of the dice that its rules roll, each as `rng.randrange(sides) + 1`."""
    time_up_needs_hourglass: ClassVar[bool] = True
    """False if the rules' `time_up` makes sense at every step, timed or not."""

    def settings(self, given: C) -> C:
        """The settings under which each seat makes its own moves."""
        return given

    def set_held(self, state: S, held: Mapping[tuple[int, int], int]) -> Iterable[Fact]:
        """The facts that start a match with these numbers, by holder and subject."""
        raise _no_matrix()

    def held(self, state: S, holder: int, subject: int) -> int:
        raise _no_matrix()

    def history(self, state: S, facts: Iterable[Fact], after_round: object) -> Iterable[Fact]:
        """The facts that lead to the position after a round of a recorded match."""
        raise Refusal("wrong_game", "This game has no rounds to branch from.")

    def remarks(self, state: S, seat: int, _: Translator) -> Iterable[str]:
        """What the referee knows of a seat, beyond its role and the heatmap."""
        return ()


def _no_matrix() -> Refusal:
    return Refusal("wrong_game", "This game has no matrix of secrets, so there is no “held”.")

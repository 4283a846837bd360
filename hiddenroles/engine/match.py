"""A match: an append-only list of facts, and each viewer's state from those that they hear."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic

from hiddenroles.engine import messages as m
from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, HOST, REFEREE, Fact, Signed
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.engine.rules import COMMON_TYPES, C, M, Moment, Rules, S, evolve_common


def hears(seat: int | None, audience: m.Audience) -> bool:
    """Whether an audience includes a seat, or the public if `seat` is None."""
    return audience == EVERYONE or (audience != REFEREE and seat in audience)


class Match(Generic[S, M]):
    """One match in memory: its facts, and the state of every viewer."""

    def __init__(self, rules: Rules[S, M, C], names: Sequence[str], settings: C) -> None:
        def blank(seat: int | None) -> S:
            return rules.state(names=list(names), settings=settings, seat=seat)

        self.rules: Rules[S, M, Any] = rules
        self._dealt = tuple(names), settings
        self.facts: list[Fact] = []
        self.referee = blank(None)
        self.public = blank(None)
        self.seats = [blank(seat) for seat in range(len(names))]
        self.signed: dict[str, tuple[Signed, ...]] = {}
        """The `Signed` events of each player, by their id."""
        self._everyone = [self.referee, self.public, *self.seats]

    def view(self, actor: int) -> S:
        """The state of a seat, of `HOST` (the public's) or of `GAME_MASTER` (the referee's)."""
        if actor > HOST:
            return self.seats[actor]
        return self.referee if actor == GAME_MASTER else self.public

    def options(self, actor: int) -> Sequence[M]:
        """The moves that are open to an actor."""
        view = self.seats[actor] if actor > HOST else self.view(actor)
        options = self.rules.options if actor > HOST else self.rules.host_options
        return () if view.outcome else options(view, actor)

    def to_move(self) -> list[int]:
        """The awaited seats that have a move to make. This can be a secret, so no page may show it.

        The public hears nothing of a secret move, so it goes on awaiting all who might make one.
        """
        return [seat for seat in self.rules.waiting_for(self.public) if self.options(seat)]

    def decide(self, actor: int, move: M, moment: Moment) -> list[Fact]:
        """The facts that follow from a move, or a refusal. Nothing changes until `adopt`."""
        if isinstance(move, m.CarryOn) and move in self.options(actor):
            return list(self.rules.time_up(self.referee, moment))
        view = self.seats[actor] if actor > HOST else self.view(actor)
        if view.outcome or not self.rules.allows(view, actor, move):
            raise not_allowed()
        return list(self.rules.decide(self.referee, actor, move, moment))

    def adopt(self, facts: Iterable[Fact]) -> None:
        """Add facts to the match, and to the state of each viewer who hears them."""
        evolve_own, referee, seats = self.rules.evolve, self.referee, self.seats
        for fact in facts:
            self.facts.append(fact)
            audience, event = fact
            evolve = evolve_common if type(event) in COMMON_TYPES else evolve_own
            if not isinstance(audience, str):
                evolve(referee, event)
                for seat in audience:
                    evolve(seats[seat], event)
            elif audience == EVERYONE:
                for state in self._everyone:
                    evolve(state, event)
            else:
                evolve(referee, event)
                if isinstance(event, Signed):
                    self.signed[event.player_id] = (*self.signed.get(event.player_id, ()), event)

    def copy(self) -> "Match[S, M]":
        """An independent match, folded afresh. The facts are frozen, so the two share them."""
        twin = Match(self.rules, *self._dealt)
        twin.adopt(self.facts)
        return twin

    def drop(self, view: S) -> None:
        """Stop updating a view that nobody will read again, which speeds up a simulation."""
        self._everyone = [state for state in self._everyone if state is not view]

    def latest_public_events(self) -> Iterator[m.Event]:
        return (event for audience, event in reversed(self.facts) if audience == EVERYONE)


AnyMatch = Match[Any, Any]
"""For code that serves every game."""

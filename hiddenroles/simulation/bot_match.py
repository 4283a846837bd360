"""One simulated match. A bot's move is checked as a phone's is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Generic

from msgspec import Struct

from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import EVERYONE, HOST, Abandoned, Ending, Fact
from hiddenroles.engine.parsing import shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import M, Moment, S
from hiddenroles.kit.bots import Bot
from hiddenroles.kit.record import Entry, Header
from hiddenroles.simulation.own_bots import bot_failed
from hiddenroles.words.builtin import draw_word

MOVE_SECONDS = 5
"""The made-up time of a move, in a game that does not say how its bots play."""
MOST_STEPS = 20_000
"""The moves and timeouts after which such a game's match is abandoned, as it may never end."""


class BotMatchResult(Struct, frozen=True, gc=False, array_like=True):
    """All that is kept of a simulated match that is not recorded."""

    ending: Ending
    winners: tuple[int, ...]
    seconds: float
    rounds: int | None
    eliminated: tuple[int | None, ...]
    """The round in which each seat went out. It is empty in a game that counts no rounds."""
    roles: tuple[str | None, ...]
    """Each seat's role. It is empty in a game that deals none."""

    @property
    def unit(self) -> str:
        return "minutes" if self.rounds is None else "rounds"

    @property
    def length(self) -> float:
        return self.seconds / 60 if self.rounds is None else self.rounds

    def shares_won(self, side_of: Callable[[str], str] = str) -> dict[str, Fraction]:
        """The share of each role's, or each side's, seats that won: 0 or 1 for a team."""
        seats = defaultdict(list)
        for seat, role in enumerate(self.roles):
            if role and self.ending != "unrecorded":
                seats[side_of(role)].append(seat in self.winners)
        return {name: Fraction(sum(won), len(won)) for name, won in seats.items()}


class BotMatch(Generic[S, M]):
    """A match between bots. `generators` are the rules' own, and then one for each seat.

    With a `position`, they play on from it and change it. `most_rounds` is as in `BotTable`.
    """

    def __init__(
        self,
        header: Header,
        bots: Sequence[type[Bot[S, M]]],
        generators: Sequence[Random],
        record: bool = False,
        position: Match[S, M] | None = None,
        most_rounds: int | None = None,
    ) -> None:
        self.match: Match[S, M] = position or header.new_match()
        self._has_begun, self.most_rounds = position is not None, most_rounds
        chance, *self._rngs = generators
        self.moment = Moment(chance, partial(draw_word, chance))
        self.seconds = 0.0
        self.entries: list[Entry] = []
        self._header, self.is_recorded = header, record
        self._bots = list(map(_made, bots))
        self._fill_in = header.game.bots.fill_in

    def play(self) -> BotMatchResult:
        game, state, seats = self._header.game, self.match.referee, range(len(self._bots))
        if not self._has_begun:
            self.happen(None, game.rules.begin(state, self.moment))
        (game.bots.play_out or BotMatch._play_in_turn)(self)
        assert state.outcome
        rounds = state.rounds_played()
        return BotMatchResult(
            state.outcome.ending,
            state.outcome.winners,
            self.seconds,
            rounds,
            () if rounds is None else tuple(map(state.round_eliminated, seats)),
            tuple(map(state.role_of, seats)) if game.roles else (),
        )

    def _play_in_turn(self) -> None:
        match = self.match
        for _step in range(MOST_STEPS):
            if match.public.outcome:
                return
            if seats := match.to_move():
                self.seconds += MOVE_SECONDS
                self.move(seats[0], match.options(seats[0]))
            elif seconds := match.rules.hourglass(match.public):
                self.seconds += seconds
                self.happen(None, match.rules.time_up(match.referee, self.moment))
            else:
                raise RuntimeError("The match is stuck: no seat has a move, and no hourglass runs.")
        if not match.public.outcome:
            self.happen(HOST, [(EVERYONE, Abandoned()), *match.rules.abort(match.referee)])

    def move(self, seat: int, options: Sequence[M]) -> None:
        """Let a seat's bot choose among `options`, and play its move."""
        self.make(seat, self.ask(seat, options))

    def ask(self, seat: int, options: Sequence[M]) -> M:
        """Return the checked choice of a seat's bot, without playing it."""
        bot, match = self._bots[seat], self.match
        view = match.seats[seat]
        try:
            move = bot.choose(view, options, self._rngs[seat])
        except (Exception, SystemExit) as error:
            raise bot_failed(bot.name, error) from error
        if self._fill_in:
            move = self._fill_in(move, self.moment.draw_word)
        try:
            if match.rules.allows(view, seat, move):
                return move
        except TypeError:  # It is no move at all.
            pass
        raise self._bad_move(seat, move)

    def make(self, seat: int, move: M) -> None:
        """Play a move that `ask` has given."""
        match = self.match
        try:
            facts = list(match.rules.decide(match.referee, seat, move, self.moment))
        except (Refusal, TypeError) as error:  # Its own text, say, is no word.
            if move in match.options(seat):
                raise
            raise self._bad_move(seat, move) from error
        self.happen(seat, facts)

    def _bad_move(self, seat: int, move: object) -> Refusal:
        return Refusal(
            "bad_bots",
            "The bot “{name}” chose {move}, which is not one of its options.",
            name=self._bots[seat].name,
            move=shown(move),
        )

    def happen(self, actor: int | None, happening: Iterable[Fact]) -> None:
        facts = list(happening)
        self.match.adopt(facts)
        if self.is_recorded:
            at = self._header.started_at + self.seconds
            self.entries += [Entry(at, None if n else actor, *fact) for n, fact in enumerate(facts)]


def _made(bot: type[Bot[S, M]]) -> Bot[S, M]:
    try:
        return bot()
    except (Exception, SystemExit) as error:
        raise bot_failed(bot.name, error) from error

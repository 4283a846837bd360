"""A simulated match, and the plan that fixes it. A bot's move is checked as a phone's is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from hashlib import blake2b
from random import Random, SystemRandom
from typing import Generic

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import EVERYONE, HOST, Abandoned, Ending, Fact
from hiddenroles.engine.parsing import shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import M, Moment, Move, S, State
from hiddenroles.engine.settings import GameSettings, changed_settings
from hiddenroles.engine.text import MAX_LENGTH
from hiddenroles.kit.bots import AnyBot, Bot
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.record import Entry, Header, Participant
from hiddenroles.simulation import arguments
from hiddenroles.simulation.arguments import Bots
from hiddenroles.simulation.own_bots import bot_failed
from hiddenroles.store.rows import to_json
from hiddenroles.words.builtin import draw_word
from hiddenroles.words.knowledge import draw_known_word

MOVE_SECONDS = 5
"""The made-up time of a move, in a game that does not say how its bots play."""
MOST_STEPS = 20_000
"""The moves and timeouts after which such a game's match is abandoned, as it may never end."""
MATCHES_AN_EVENING = 10
# A made-up calendar, so that a seed gives the same record on any day.
FIRST_START = 1_577_901_600  # 2020-01-01 18:00 UTC
SECONDS_APART = 1800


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
        self._levels = [*map(header.game.bots.is_level, bots)]
        draw = draw_known_word if any(self._levels) else draw_word
        self.moment = Moment(chance, partial(draw, chance))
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
        ending, winners, rounds = state.outcome.ending, state.outcome.winners, state.rounds_played()
        eliminated = () if rounds is None else tuple(map(state.round_eliminated, seats))
        roles = tuple(map(state.role_of, seats)) if game.roles else ()
        return BotMatchResult(ending, winners, self.seconds, rounds, eliminated, roles)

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

    def is_level(self, seat: int) -> bool:
        return self._levels[seat]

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


@dataclass(frozen=True)
class Plan:
    """What to simulate. With an index it fixes a whole match, in whichever process."""

    game: AnyGame
    settings: GameSettings
    bots: tuple[type[AnyBot], ...]
    seed: int
    room = "BOTS"

    @cached_property
    def bot_names(self) -> list[str]:
        names = arguments.distinct_names(self.game, self.bots)
        return [names[bot] for bot in self.bots]

    @cached_property
    def key(self) -> str:
        """A hash of the plan, which seeds its matches. A new setting leaves it unchanged."""
        settings = {
            name: value
            for name, setting in self.game.settings.items()
            if (value := getattr(self.settings, name)) != setting.default
            or not setting.about.added_later
        }
        parts = self.game.name, settings, self.bot_names, str(self.seed)
        return blake2b(to_json(parts).encode(), digest_size=6).hexdigest()

    @cached_property
    def players(self) -> tuple[Participant, ...]:
        return tuple(
            Participant(f"{bot[: MAX_LENGTH - 3].capitalize()} {n}", f"{self.key}-p{n}", n - 1, bot)
            for n, bot in enumerate(self.bot_names, 1)
        )

    def generators(self, index: int) -> list[Random]:
        """Make a generator for the rules and one a seat, so that no bot can foresee the dice."""
        first = int(self.key, 16) << 64 | index << 8
        return [Random(first + number) for number in range(1 + len(self.bots))]

    def match_id(self, index: int) -> str:
        return f"{self.key}-{index}"

    def session_id(self, index: int) -> str:
        return f"{self.key}-s{index // MATCHES_AN_EVENING}"

    def started_at(self, index: int) -> float:
        return FIRST_START + index * SECONDS_APART

    def header(self, index: int) -> Header:
        return Header(
            match_id=self.match_id(index),
            session_id=self.session_id(index),
            room=self.room,
            game=self.game,
            settings=self.settings,
            players=self.players,
            simulated=True,
            started_at=self.started_at(index),
        )

    def bot_match(self, index: int, record: bool = False) -> BotMatch[State, Move]:
        simulated = BotMatch(self.header(index), self.bots, self.generators(index), record)
        simulated.moment.due_to_lead = [index % len(self.bots)]
        return simulated


def make_plan(
    game: AnyGame, players: int, bots: Bots, given: Mapping[str, object] | None, seed: int | None
) -> Plan:
    """Check a caller's arguments, and return their plan. With no seed, it draws one."""
    settings = arguments.simulated_settings(game, given)
    if settings.at_table:
        changed = [setting for setting, _value in changed_settings(settings)]
        to_reset = (s for s in changed if not replace(settings, **{s.name: s.default}).at_table)
        raise Refusal(
            "bad_settings",
            "Bots cannot play at a table with a game master. Use {settings}.",
            settings=", ".join(f"{setting.name}={setting.default}" for setting in to_reset),
        )
    lineup = arguments.read_lineup(game, bots, arguments.read_player_count(game, settings, players))
    if any(map(game.bots.is_level, lineup)):
        settings = replace(settings, **game.bots.needs)
    return Plan(game, settings, lineup, SystemRandom().randrange(10**9) if seed is None else seed)

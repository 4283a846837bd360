"""Bots: their base class, a random one, and what a game declares of its bots and their lab."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from random import Random
from typing import Any, ClassVar, Generic, Protocol

from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import Ending, Fact
from hiddenroles.engine.refusal import not_among
from hiddenroles.engine.rules import C, M, Moment, S
from hiddenroles.engine.settings import SettingValue
from hiddenroles.i18n import N_, Translator


class Bot(ABC, Generic[S, M]):
    """A computer player in one match. Its moves are checked as a phone's are."""

    name: ClassVar[str]
    """The class's name in lower case, unless it sets another."""
    pitch: ClassVar[str] = ""
    """How a built-in bot plays, in a few words for the lobby."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @abstractmethod
    def choose(self, view: S, options: Sequence[M], rng: Random) -> M:
        """Return one of `options`. Only read `view`, and take all chance from `rng`."""


class RandomBot(Bot[S, M]):
    """Picks one of the open types of move at random, then one option of that type."""

    name = "random"
    pitch = N_("plays at random")
    _options: tuple[M, ...] = ()
    _by_type: dict[str, list[M]]

    def choose(self, view: S, options: Sequence[M], rng: Random) -> M:
        if options is not self._options:  # Games often give the same long tuple round after round.
            self._options, self._by_type = tuple(options), {}
            for kind, moves in groupby(options, attrgetter("type")):
                self._by_type.setdefault(kind, []).extend(moves)
        return rng.choice(rng.choice(list(self._by_type.values())))


AnyBot = Bot[Any, Any]
"""For code that serves every game."""


class BotTable(Protocol[S, M]):
    """A simulated match, as a game's `play_out` drives it."""

    match: Match[S, M]
    moment: Moment
    seconds: float
    """The made-up time since the deal."""
    is_recorded: bool
    most_rounds: int | None
    """How many more rounds to play at most, before the match is abandoned."""

    def is_level(self, seat: int) -> bool:
        """Whether a seat's bot is one of the game's `levels`."""

    def ask(self, seat: int, options: Sequence[M]) -> M:
        """Return the checked choice of a seat's bot, without playing it."""

    def make(self, seat: int, move: M) -> None:
        """Play a move that `ask` has returned."""

    def move(self, seat: int, options: Sequence[M]) -> None:
        """Ask a seat's bot, and play its move."""

    def happen(self, actor: int | None, happening: Iterable[Fact]) -> None:
        """Add facts that no move has caused, such as those of a timeout."""


class Pace(ABC, Generic[S]):
    """When bots move, in a game where they also speak up unasked.

    It reads the public's view alone, so that no wait can give a secret away.
    """

    @abstractmethod
    def cue(self, public: S, seat: int) -> Hashable | None:
        """What a seat's bot would now respond to, or None. A new cue restarts its wait."""

    @abstractmethod
    def seconds(self, public: S, seat: int, rng: Random) -> float:
        """How long the bot waits from the moment of its cue."""


@dataclass(frozen=True, kw_only=True)
class GameBots(Generic[S, M]):
    """A game's bots, and how they play it."""

    built_in: tuple[type[AnyBot], ...] = (RandomBot,)
    thinking_seconds: tuple[float, float] = (0.8, 2.5)
    """The least and the most time that a bot takes over a move in a live room."""
    pace: Pace[S] | None = None
    """Times the moves of the `levels`, in place of `thinking_seconds`."""
    needs: Mapping[str, SettingValue] = field(default_factory=dict)
    """The settings that any bot turns on in a live room, and the `levels` in a simulation too."""
    needs_notice: str = N_("Some settings are fixed while bots are at the table.")
    """How a lobby tells of the `needs`, in place of listing them."""
    known_words: Callable[[str], Collection[str]] | None = None
    """Gives the only words of a language's deck that bots can play with. A server asks at its
    start, so this is the place to load what they know."""
    demo_lineup: tuple[str, ...] = ()
    """The names of the demo's bots. See `demo_bots` for the default."""
    demo_settings: Mapping[str, SettingValue] = field(default_factory=dict)
    simulation_settings: Mapping[str, SettingValue] = field(default_factory=dict)
    """The settings that a simulation uses unless it is given others."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """The bots that a lobby offers first, by their labels, from the easiest."""
    strongest: str | None = None
    """The bot with which the lab measures what each type of move is worth."""
    without: Mapping[str, type[AnyBot]] = field(default_factory=dict)
    """The strongest bot as it plays when it is denied one type of move, by that type."""
    typical: str | None = None
    """The bot that plays most like people. With one, the lobby estimates a match's length."""
    caveat: str = ""
    """The last line of a simulation's report."""
    play_out: Callable[[BotTable[S, M]], None] | None = None
    """Plays a simulated match to its end. Without it, the awaited bots move in seat order."""
    fill_in: Callable[[M, Callable[[], str]], M] | None = None
    """Completes a move that needs a typed word, with one that it draws."""

    @property
    def pitches(self) -> dict[str, str]:
        return {bot.name: bot.pitch for bot in self.built_in}

    @property
    def usual(self) -> str:
        """The bot that stands in for people: the typical, the middle level or the first."""
        levels = [*self.levels.values()] or [self.built_in[0].name]
        return self.typical or levels[len(levels) // 2]

    def demo_bots(self, counts: range) -> tuple[str, ...]:
        """The demo's lineup: by default four of the first bot, or as near as leaves a seat free."""
        return self.demo_lineup or (self.built_in[0].name,) * min(max(4, counts[0]), counts[-1] - 1)

    def is_level(self, bot: type[AnyBot]) -> bool:
        """Whether a bot is one of the `levels`, or is built on one."""
        return issubclass(bot, tuple(map(self.named, self.levels.values())))

    def stand_in(self, name: str, other: "GameBots[Any, Any]") -> str:
        """The bot that takes the seat of another game's: its level, its namesake or the usual."""
        levels, their_levels = [*self.levels.values()], [*other.levels.values()]
        if levels and name in their_levels:
            return levels[min(their_levels.index(name), len(levels) - 1)]
        return name if name in self.pitches else self.usual

    def named(self, name: str) -> type[AnyBot]:
        for bot in self.built_in:
            if bot.name == name:
                return bot
        raise not_among(
            "unknown_bot", "There is no bot “{name}” for this game.", name[:40], self.pitches
        )


@dataclass(frozen=True, kw_only=True)
class GameLab(Generic[S, C]):
    """What the lab measures and offers for a game. Any game with bots works with the defaults."""

    endings: tuple[Ending, ...] = ("nobody", "draw", "capped")
    """The endings with no winner that the game can reach."""
    actions: Mapping[str, str] = field(default_factory=dict)
    """The label of each type of move that the lab counts."""
    chosen_actions: Callable[[S], Iterable[str]] = lambda referee: ()
    """Gives the type of each move that was chosen in an ended match."""
    remarks: Callable[[C, Translator], Iterable[str]] = lambda settings, _: ()
    """Gives a sentence for each way in which some settings cancel out."""
    footnote: Callable[[Translator], str] = lambda _: ""
    """Gives a sentence to show under the figures, such as a limit of simulated matches."""
    compared_presets: tuple[str, ...] = ()
    """The default rows of `compare_rules`, if not every preset that bots play by."""
    compared_bots: tuple[str, ...] = ()
    """The default bots of `tournament`, if not all the built-in ones."""
    limits: Mapping[str, int] = field(default_factory=dict)
    """The most that the Explorer's lab takes for a setting. `action_worth` plays at these."""
    usual_ranges: Mapping[str, range] = field(default_factory=dict)
    """The range that a sweep first offers for a setting whose whole range is too wide."""

"""A game's declaration: its rules, what it can do, and where its other parts lie."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from hiddenroles import theme
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, Rules, S
from hiddenroles.engine.settings import Setting, SettingValue, declared_settings

if TYPE_CHECKING:
    from hiddenroles.i18n import Translator
    from hiddenroles.kit.bots import GameBots
    from hiddenroles.kit.charts.cast import Cast
    from hiddenroles.kit.habits import Habit
    from hiddenroles.kit.lab import GameLab
    from hiddenroles.kit.narration import Narrator
    from hiddenroles.kit.review import Review
    from hiddenroles.kit.screens import Screens
    from hiddenroles.kit.slides import Slide
    from hiddenroles.kit.stepping import Stepping
    from hiddenroles.kit.summaries import Summary
    from hiddenroles.kit.tables import GameTables

T = TypeVar("T")


class Preset(NamedTuple):
    """A named set of house rules."""

    label: str
    settings: Mapping[str, SettingValue]


@dataclass(frozen=True, eq=False, repr=False)
class Game(Generic[S, M, C]):
    """One game. Its package holds this as `GAME`, and loads each other part on first use."""

    package: str
    title: str
    advice: str
    """How many players it is for, in a line."""
    rules: Rules[S, M, C]
    mood: Mapping[str, str] = field(default_factory=dict)
    """The colours of the theme that it replaces."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The label of each role that it deals."""
    allies: Mapping[str, str] = field(default_factory=dict)
    """For a role that always wins and loses with another, that other role."""
    presets: Mapping[str, Preset] = field(default_factory=dict)
    opening_presets: tuple[str, ...] = ()
    """The names of the presets that the host's page offers to open a room with."""
    practice: Mapping[str, SettingValue] | None = None
    """The settings that make a match into its practice round, if it has one."""
    takes_bots: bool = False
    """Whether bots can fill seats among people."""
    word_event: str | None = None
    """In a game that draws words from a deck, the type of event that holds one as its `word`."""
    has_console: bool = False
    """Whether a game master, or a host who uncovers them, may see the secrets during play."""
    has_review: bool = False
    """Whether bots can estimate the chances and weigh the moves of an ended match."""

    @cached_property
    def name(self) -> str:
        """The name in commands, links and tables, which is its folder's."""
        return self.package.rpartition(".")[2]

    @property
    def settings(self) -> Mapping[str, Setting]:
        return declared_settings(self.rules.settings)

    def whole_preset(self, preset: Preset) -> dict[str, SettingValue]:
        """A preset sets every house rule, those that it does not name too."""
        book = {s.name: s.default for s in self.settings.values() if s.about.in_presets}
        return {**book, **preset.settings}

    def preset_in(self, settings: C) -> Preset | None:
        """The preset that these settings play by. One that has no effect makes no difference."""
        for preset in self.presets.values():
            if replace(settings, **self.whole_preset(preset)).in_force == settings.in_force:
                return preset
        return None

    @property
    def simulated_presets(self) -> Mapping[str, Preset]:
        """The presets that change only what bots play by. The others would repeat their results."""
        return {
            name: preset
            for name, preset in self.presets.items()
            if all(self.settings[setting].about.affects_bots for setting in preset.settings)
        }

    @property
    def uses_deck(self) -> bool:
        return self.word_event is not None

    @property
    def colours(self) -> dict[str, str]:
        return {**theme.COLOURS, **self.mood}

    @cached_property
    def narrator(self) -> "Narrator[S]":
        narrator: Narrator[S] = import_module(f"{self.package}.narration").NARRATOR
        return narrator

    @cached_property
    def screens(self) -> "Screens[S, M]":
        from hiddenroles.kit.screens import Screens

        return self._part("screens", "SCREENS", Screens())

    @cached_property
    def bots(self) -> "GameBots[S, M]":
        from hiddenroles.kit.bots import GameBots

        return self._part("bots", "BOTS", GameBots())

    @cached_property
    def stepping(self) -> "Stepping[S, C]":
        from hiddenroles.kit.stepping import Stepping

        return self._part("stepping", "STEPPING", Stepping())

    @cached_property
    def tables(self) -> "GameTables[S]":
        from hiddenroles.kit.tables import GameTables

        return self._part("tables", "TABLES", GameTables())

    @cached_property
    def lab(self) -> "GameLab[S, C]":
        from hiddenroles.kit.lab import GameLab

        return self._part("lab", "LAB", GameLab())

    @cached_property
    def review(self) -> "Review[S, M]":
        if not self.has_review:
            raise Refusal("wrong_game", "A match of {game} has no review.", game=self.title)
        review: Review[S, M] = import_module(f"{self.package}.review").REVIEW
        return review

    @cached_property
    def summaries(self) -> "Mapping[str, Summary]":
        return self._part("summaries", "SUMMARIES", {})

    @cached_property
    def habits(self) -> "tuple[Habit, ...]":
        return self._part("habits", "HABITS", ())

    @cached_property
    def debrief_context(self) -> "Callable[[Cast[S]], Mapping[str, object]]":
        """Gives what the game's `debrief.html` needs beyond the match itself."""
        return self._part("charts", "for_debrief", lambda cast: {})

    @cached_property
    def slides(self) -> "Callable[[C, Translator], list[Slide]]":
        """Gives the slides that teach the game under some settings."""
        return self._part("slides", "slides", lambda settings, _: [])

    def _part(self, module: str, name: str, default: T) -> T:
        """A value from one of the game's modules, which it may leave out."""
        path = f"{self.package}.{module}"
        part: T = getattr(import_module(path), name) if find_spec(path) else default
        return part

    def asset(self, name: str) -> str:
        """A style sheet or a script from its templates, or nothing if it has none of that name."""
        path = files(self.package) / "templates" / name
        return path.read_text("utf-8") if path.is_file() else ""

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __reduce__(self) -> "tuple[Callable[[str], AnyGame], tuple[str]]":
        # Games go to worker processes, and there is one of each.
        return game_in, (self.package,)


AnyGame = Game[Any, Any, Any]
"""For code that serves every game. A game's own code has the exact types."""


def game_in(package: str) -> AnyGame:
    game: AnyGame = import_module(package).GAME
    return game

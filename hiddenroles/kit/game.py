"""A game's declaration: its rules, what it can do, and where its other parts lie."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from hiddenroles import theme
from hiddenroles.engine.rules import C, M, Rules, S
from hiddenroles.engine.settings import Setting, SettingValue, declared_settings

if TYPE_CHECKING:
    from hiddenroles.kit.bots import GameBots
    from hiddenroles.kit.charts.cast import Cast
    from hiddenroles.kit.narration import Narrator
    from hiddenroles.kit.screens import Screens
    from hiddenroles.kit.summaries import Summary
    from hiddenroles.kit.tables import GameTables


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
    presets: Mapping[str, Preset] = field(default_factory=dict)
    takes_bots: bool = False
    """Whether bots can fill seats among people."""
    uses_deck: bool = False
    """Whether it draws words, so that the host can choose them."""
    has_console: bool = False
    """Whether a game master, or a host who uncovers them, may see the secrets during play."""

    @cached_property
    def name(self) -> str:
        """The name in commands, links and tables, which is its folder's."""
        return self.package.rpartition(".")[2]

    @property
    def settings(self) -> Mapping[str, Setting]:
        return declared_settings(self.rules.settings)

    @property
    def colours(self) -> dict[str, str]:
        return {**theme.COLOURS, **self.mood}

    @cached_property
    def narrator(self) -> "Narrator[S]":
        narrator: Narrator[S] = import_module(f"{self.package}.narration").NARRATOR
        return narrator

    @cached_property
    def screens(self) -> "Screens[S, M]":
        screens: Screens[S, M] = import_module(f"{self.package}.screens").SCREENS
        return screens

    @cached_property
    def bots(self) -> "GameBots[S, M]":
        bots: GameBots[S, M] = import_module(f"{self.package}.bots").BOTS
        return bots

    @cached_property
    def tables(self) -> "GameTables[S]":
        tables: GameTables[S] = import_module(f"{self.package}.tables").TABLES
        return tables

    @cached_property
    def summaries(self) -> "Mapping[str, Summary]":
        """Its own summaries for the Explorer, if it has a module of them."""
        name = f"{self.package}.summaries"
        return import_module(name).SUMMARIES if find_spec(name) else {}

    def debrief_context(self, cast: "Cast[S]") -> Mapping[str, object]:
        """What the game's `debrief.html` needs beyond the match itself."""
        context: Mapping[str, object] = import_module(f"{self.package}.charts").for_debrief(cast)
        return context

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

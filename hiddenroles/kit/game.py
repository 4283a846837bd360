"""A game's declaration: its rules, its labels, and its other parts."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pkgutil import iter_modules, resolve_name
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, SupportsIndex, TypeVar

from msgspec.structs import replace

from hiddenroles import theme
from hiddenroles.engine.declaring import BrokenGame, Declaration, suggestion
from hiddenroles.engine.messages import Event
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, Rules, S
from hiddenroles.engine.settings import Setting, SettingValue, declared_settings
from hiddenroles.i18n import Translator

if TYPE_CHECKING:
    from hiddenroles.kit.bots import GameBots, GameLab
    from hiddenroles.kit.narration import Narrator, Slide
    from hiddenroles.kit.record import Cast
    from hiddenroles.kit.screens import Screens
    from hiddenroles.kit.stepping import Review, Stepping
    from hiddenroles.kit.summaries import Habit, Summary
    from hiddenroles.kit.tables import GameTables

T = TypeVar("T")


class Preset(NamedTuple):
    """A named set of house rules."""

    label: str
    settings: Mapping[str, SettingValue]


class Part(Generic[T]):
    """A field of `Game` that takes a value, or its address, such as `".tables:TABLES"`.

    An address is imported on first use, so that a server does not wait for pandas or Bokeh.
    """

    def __init__(self, kind: str, default: T | EllipsisType = ...) -> None:
        """`kind` is the address of the value's class. With no `default`, that makes one."""
        self._kind, self._default = kind, default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, game: "AnyGame", given: "T | str | None") -> None:
        declared = vars(game).setdefault("parts", {})
        if given is not None:
            declared[self._name] = given

    def __get__(self, game: "AnyGame | None", owner: type) -> T:
        if game is None:  # `dataclass` asks for the field's default.
            return None  # type: ignore[return-value]
        if self._name not in vars(game):
            vars(game)[self._name] = self._load(game)
        part: T = vars(game)[self._name]
        return part

    def _load(self, game: "AnyGame") -> object:
        kind, given = resolve_name(self._kind), game.parts.get(self._name)
        if given is None:
            return kind() if self._default is ... else self._default
        part = given
        if isinstance(given, str):
            path, _, name = given.partition(":")
            module = import_module(path, game.package)
            if not hasattr(module, name):
                public = (each for each in vars(module) if not each.startswith("_"))
                raise BrokenGame(f"{module.__name__} has no {name!r}. {suggestion(name, public)}")
            part = getattr(module, name)
        if not isinstance(part, kind):
            raise BrokenGame(
                f"`{self._name}` of the game {game.name!r} must be an instance of"
                f" {kind.__name__}, not {part!r}."
            )
        return part


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Game(Declaration, Generic[S, M, C]):
    """One game: what the entry point `hiddenroles.games` names."""

    name: str
    """Its name in commands, links and stored matches."""
    module: str
    """The `__name__` of the module that declares it. Its package has `templates/` and `cs.po`."""
    title: str
    rules: Rules[S, M, C]
    players_hint: str = ""
    """How many players it is for, in a line. By default, the range of the rules."""
    theme_colours: Mapping[str, str] = field(default_factory=dict)
    """The colours that it uses in place of the theme's, by their names in `theme.COLOURS`."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The label of each role that it deals."""
    sides: Mapping[str, str] = field(default_factory=dict)
    """The side of each role that wins and loses with others. Other roles are their own side."""
    presets: Mapping[str, Preset] = field(default_factory=dict)
    opening_presets: tuple[str, ...] = ()
    """The names of the presets that the host's page offers to open a room with."""
    practice: Mapping[str, SettingValue] | None = None
    """The settings that make a match into its practice round, if it has one."""
    word_event: str | None = None
    """In a game that draws words from a deck, the type of event that holds one as its `word`."""
    reveals: Callable[[S, int | None, Event | M], bool] = lambda referee, viewer, message: False
    """Whether a move or an event is meant to tell something to a seat, or to the public (None).

    It gets the referee's state afterwards. `check_game` takes every other move, and all chance,
    for a secret. Only one's own role and the ending need no entry.
    """

    narrator: "Part[Narrator[S]]" = Part("hiddenroles.kit.narration:Narrator")
    screens: "Part[Screens[S, M]]" = Part("hiddenroles.kit.screens:Screens")
    bots: "Part[GameBots[S, M]]" = Part("hiddenroles.kit.bots:GameBots")
    stepping: "Part[Stepping[S, C]]" = Part("hiddenroles.kit.stepping:Stepping")
    tables: "Part[GameTables[S]]" = Part("hiddenroles.kit.tables:GameTables")
    lab: "Part[GameLab[S, C]]" = Part("hiddenroles.kit.bots:GameLab")
    review: "Part[Review[S, M] | None]" = Part("hiddenroles.kit.stepping:Review", None)
    suspicion: "Part[Callable[[S], Mapping[int, Sequence[float]]] | None]" = Part(
        "collections.abc:Callable", None
    )
    """Gives each seat's estimated chance of the hidden role, by the numbers of a match's steps."""
    summaries: "Part[Mapping[str, Summary]]" = Part("collections.abc:Mapping", {})
    habits: "Part[tuple[Habit, ...]]" = Part("builtins:tuple")
    slides: "Part[Callable[[C, Translator], list[Slide]]]" = Part(
        "collections.abc:Callable", lambda settings, _: []
    )
    """Gives the slides that teach the game under some settings."""
    debrief_context: "Part[Callable[[Cast[S]], Mapping[str, object]]]" = Part(
        "collections.abc:Callable", lambda cast: {}
    )
    """Gives what the game's `debrief.html` needs beyond the match itself."""

    if TYPE_CHECKING:
        parts: Mapping[str, object] = field(init=False)
        """The parts that the game names, as it gave them. Asking for these imports nothing."""

    def __post_init__(self) -> None:
        if self.module not in sys.modules:
            raise BrokenGame(f"`module` must be `__name__`, not {self.module!r}.")
        for name, given in self.parts.items():
            if isinstance(given, str):
                self._check_address(name, given)

    def _check_address(self, part: str, address: str) -> None:
        path, _, name = address.partition(":")
        if not path or not name or (path.startswith(".") and not self.package):
            raise BrokenGame(
                f"`{part}` takes a value or its address, such as 'package.module:NAME' or, within"
                f" a package, '.module:NAME'. It is {address!r}."
            )
        if not find_spec(path, self.package):
            beside = (f".{each.name}" for each in iter_modules([str(self.folder)]))
            raise BrokenGame(f"`{part}` names no module: {path!r}. {suggestion(path, beside)}")

    @cached_property
    def package(self) -> str | None:
        """The package that declares it, or None for a game that is a single module."""
        return sys.modules[self.module].__package__ or None

    @property
    def folder(self) -> Traversable | None:
        return files(self.package) if self.package else None

    @cached_property
    def has_console(self) -> bool:
        """Whether a game master, or a host who uncovers them, may see the secrets during play."""
        return bool(self.asset("console.html"))

    def required_review(self) -> "Review[S, M]":
        """Its review, or a refusal if it has none."""
        if self.review is None:
            raise Refusal("wrong_game", "A match of {game} has no review.", game=self.title)
        return self.review

    def side_of(self, role: str) -> str:
        return self.sides.get(role, role)

    def players_in_words(self, _: Translator) -> str:
        if self.players_hint:
            return _(self.players_hint)
        counts = self.rules.player_counts(self.rules.settings())
        fewest = f"{counts[0]}–" if len(counts) > 1 else ""
        return fewest + _.plural("{n} player", "{n} players", counts[-1])

    @property
    def settings(self) -> Mapping[str, Setting]:
        return declared_settings(self.rules.settings)

    def whole_preset(self, preset: Preset) -> dict[str, SettingValue]:
        """The settings of a preset, with the default of each house rule that it leaves out."""
        book = {s.name: s.default for s in self.settings.values() if s.about.in_presets}
        return {**book, **preset.settings}

    def preset_in(self, settings: C) -> Preset | None:
        """The preset that these settings match, if any. Settings with no effect are ignored."""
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
        return {**theme.COLOURS, **self.theme_colours}

    def asset(self, name: str) -> str:
        """The text of a file in its `templates/`, or nothing if it has none of that name."""
        path = self.folder and self.folder / "templates" / name
        return path.read_text("utf-8") if path and path.is_file() else ""

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        """Pickle a game by its address, or by value if no other process could import it."""
        for name, value in vars(sys.modules[self.module]).items():
            if value is self and self.module != "__main__":
                return resolve_name, (f"{self.module}:{name}",)
        return super().__reduce_ex__(protocol)


AnyGame = Game[Any, Any, Any]
"""For code that serves every game. A game's own code has the exact types."""

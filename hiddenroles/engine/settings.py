"""Game settings. Each is declared once, as a field with a range and an `About`.

The lobby's and the lab's widgets, the refusals and the columns of `matches` all come from that.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral
from typing import Annotated, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct, inspect

from hiddenroles.engine.parsing import not_a_dict
from hiddenroles.engine.refusal import Refusal, not_among
from hiddenroles.i18n import Translator

Seconds = Annotated[int, Meta(ge=1, le=3600)]
SettingValue = bool | int | str | tuple[str, ...] | None


def between(lowest: int, highest: int) -> Meta:
    """The range of a setting that is a number: `Annotated[int, between(1, 9), About(...)]`."""
    return Meta(ge=lowest, le=highest)


class GameSettings(Struct, frozen=True):
    """The base of each game's settings. The defaults are the rule text's."""

    @property
    def at_table(self) -> bool:
        """Whether a game master runs the match, so that players need no phones."""
        return False

    @property
    def secrets_on_show(self) -> bool:
        """Whether the board shows the referee's state throughout the match."""
        return False

    @property
    def idle(self) -> tuple[str, ...]:
        """The names of the settings that have no effect, given the others. No page lists them."""
        return ()

    @property
    def in_force(self: "T") -> "T":
        """These settings with the idle ones turned off."""
        declared = declared_settings(type(self))
        return msgspec.structs.replace(self, **{name: declared[name].default for name in self.idle})

    @property
    def types_words(self) -> bool:
        """Whether players type the words, in a game that would otherwise draw them."""
        return False


@dataclass(frozen=True, eq=False)
class About:
    """A setting's label and help, and where it is offered. Texts are translated when shown."""

    label: str
    help: str
    house_rule: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    """The label of each value of a `Literal`, also for a list of them."""
    in_seconds: bool = False
    """Whether it is a length of time."""
    quick_values: tuple[int, ...] = ()
    """For `Seconds`, the whole minutes that get a button each, in seconds."""
    affects_bots: bool = True
    """False for a setting that changes nothing in a simulation."""
    in_presets: bool = True
    """False for a setting that presets leave alone, such as where and how fast a room plays."""
    advanced: bool = False
    """True for a number of the rule text, which a lobby keeps under a fold."""
    added_later: bool = False
    """True for a setting that the first release lacked. Its default then changes no seed."""


@dataclass(frozen=True)
class Setting:
    """One declared setting: a number, a choice of texts, a list of such choices, or a switch."""

    name: str
    about: About
    default: SettingValue
    annotation: object
    numbers: range | None
    choices: tuple[str, ...]
    optional: bool
    """Whether None turns it off."""
    lengths: range | None = None
    """For a list, such as of roles, how long it may be. A choice can be in it several times."""

    @property
    def valid_values(self) -> str:
        if self.numbers:
            return f"{self.numbers[0]}–{self.numbers[-1]}" + (", null" if self.optional else "")
        choices = ", ".join(self.choices or ("true", "false"))
        return f"{self.lengths[0]}–{self.lengths[-1]} × [{choices}]" if self.lengths else choices

    def read(self, given: object) -> SettingValue:
        """A checked value. A list may be a text with commas, and is sorted as its choices are."""
        if self.lengths and isinstance(given, str):
            given = _split(given)
        try:
            value: SettingValue = msgspec.convert(given, self.annotation)
        except (msgspec.ValidationError, UnicodeError):
            about = {"name": self.name, "valid": self.valid_values}
            raise Refusal("bad_settings", "The setting “{name}” takes: {valid}.", **about) from None
        return tuple(sorted(value, key=self.choices.index)) if isinstance(value, tuple) else value

    def as_cell(self, value: SettingValue) -> SettingValue:
        """The value for a table's column. A list becomes a text, which `read` takes back."""
        return ",".join(value) if isinstance(value, tuple) else value

    def in_words(self, value: object, _: Translator) -> str:
        label = _(self.about.label)
        if value is True:
            return label
        if self.lengths and isinstance(value, (str, tuple, list)):
            counts = Counter(_split(value) if isinstance(value, str) else value)
            parts = (f"{n}× " * (n > 1) + _(self.about.choices[c]) for c, n in counts.items())
            return f"{label}: {', '.join(parts) or '–'}"
        if self.about.in_seconds and isinstance(value, int):
            return f"{label}: {_.duration(value)}"
        return f"{label}: {_(self.about.choices[value]) if isinstance(value, str) else value}"


T = TypeVar("T", bound=GameSettings)


@cache
def declared_settings(kind: type[GameSettings]) -> Mapping[str, Setting]:
    return {each.name: _describe(each) for each in msgspec.structs.fields(kind)}


def changed_settings(settings: GameSettings) -> list[tuple[Setting, SettingValue]]:
    """The settings that differ from the rule text's, with their values."""
    given = ((s, getattr(settings, s.name)) for s in declared_settings(type(settings)).values())
    return [(setting, value) for setting, value in given if value != setting.default]


def given_settings(given: object) -> dict[str, object]:
    """A caller's settings by name, not yet checked. None is no settings."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise not_a_dict("settings", given)
    # A number from a frame or an array is NumPy's, and no int.
    return {
        str(name): int(value) if type(value) is not bool and isinstance(value, Integral) else value
        for name, value in given.items()
    }


def read_settings(kind: type[T], given: Mapping[str, object] | None) -> T:
    """Checked settings, or a refusal. Their `__post_init__` can refuse a combination too."""
    declared, given = declared_settings(kind), given_settings(given)
    if unknown := [name for name in given if name not in declared]:
        raise not_among("bad_settings", "There is no setting “{name}”.", unknown[0][:40], declared)
    return kind(**{name: declared[name].read(value) for name, value in given.items()})


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _describe(declared: msgspec.structs.FieldInfo) -> Setting:
    (about,) = (note for note in get_args(declared.type) if isinstance(note, About))
    kind, numbers, lengths = inspect.type_info(declared.type), None, None
    optional = isinstance(kind, inspect.UnionType)
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    if isinstance(kind, inspect.VarTupleType):
        if kind.max_length is None or optional:
            raise TypeError(f"The list “{declared.name}” needs a max_length, and cannot be None.")
        lengths = range(kind.min_length or 0, kind.max_length + 1)
        kind = kind.item_type
    if isinstance(kind, inspect.IntType) and kind.ge is not None and kind.le is not None:
        numbers = range(kind.ge, kind.le + 1)
    choices = tuple(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else ()
    name, default = declared.name, declared.default
    if lengths:
        if not choices or set(choices) != set(about.choices):
            raise TypeError(f"The list “{name}” needs a Literal, with a label for each.")
        choices = tuple(about.choices)
        if default != tuple(sorted(default, key=choices.index)):
            raise TypeError(f"The default of “{name}” must be sorted like its choices.")
    return Setting(name, about, default, declared.type, numbers, choices, optional, lengths)

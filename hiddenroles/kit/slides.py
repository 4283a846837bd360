"""How to play, as a few illustrated slides."""

from collections.abc import Mapping
from typing import NamedTuple

from hiddenroles.i18n import Translator


class Slide(NamedTuple):
    """One rule. Its texts are plain, and already translated."""

    title: str
    text: str
    """A short sentence or two, shown large and read aloud."""
    picture: str
    """The name of an SVG template of the game: `slides/NAME.html`."""
    notes: tuple[str, ...] = ()
    """A few smaller lines."""
    facts: Mapping[str, object] = {}
    """The numbers and labels that the picture needs beyond the settings."""


def lines(*texts: str | bool | None) -> tuple[str, ...]:
    """The texts that apply, so that one can be written as `condition and text`."""
    return tuple(text for text in texts if isinstance(text, str))


def time_allowed(seconds: int, _: Translator) -> str:
    """A time limit as a sentence that a voice can read."""
    if seconds % 60:
        return _.plural("You have {n} second.", "You have {n} seconds.", seconds)
    return _.plural("You have {n} minute.", "You have {n} minutes.", seconds // 60)

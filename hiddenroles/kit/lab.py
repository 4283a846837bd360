"""What a game tells the lab: how to count its actions, and which settings cancel out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic

from hiddenroles.engine.rules import C, S
from hiddenroles.i18n import Translator


@dataclass(frozen=True, kw_only=True)
class GameLab(Generic[S, C]):
    """A game's share of the lab. Its module `lab` holds one as `LAB`."""

    actions: Mapping[str, str] = field(default_factory=dict)
    """The name of each type of move, as players know it."""
    chosen_actions: Callable[[S], Iterable[str]] = lambda referee: ()
    """The type of each move that was chosen in an ended match."""
    remarks: Callable[[C, Translator], Iterable[str]] = lambda settings, _: ()
    """A sentence for each way in which some settings cancel out."""
    compared_presets: tuple[str, ...] = ()
    """The default rows of `compare_rules`. They are released, so a new preset does not join."""
    limits: Mapping[str, int] = field(default_factory=dict)
    """The most that the lab's page takes for a setting, and what the strongest bot is given."""
    usual_ranges: Mapping[str, range] = field(default_factory=dict)
    """What a sweep first offers for a number whose whole range is too wide to learn from."""

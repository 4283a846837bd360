"""What a game tells the lab, in which bots try out its house rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic

from hiddenroles.engine.messages import Ending
from hiddenroles.engine.rules import C, S
from hiddenroles.i18n import Translator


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

"""How a game declares the habits that a person's page shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Habit:
    """Something that a player does on a share of their chances."""

    label: str
    out_of: str
    """What counts as a chance, in words that follow the share."""
    tables: tuple[str, ...]
    chances: "Callable[..., pd.DataFrame]"
    """Gives a row for each chance in the `tables`: `match_id`, `player` and whether they `did`."""

"""What a game's tables, settings and summaries are called where several games' stand together."""

from collections.abc import Iterable

from hiddenroles.engine.settings import GameSettings, SettingValue
from hiddenroles.games import GAMES
from hiddenroles.kit.game import AnyGame

RELEASED = ("insider", "rozvrat")
"""The games whose tables and settings were released under their bare names."""


def full_name(game: AnyGame, name: str) -> str:
    """`GAME.NAME`, or the bare name for a released game. It never depends on other games."""
    return name if game.name in RELEASED else f"{game.name}.{name}"


def with_released(played: Iterable[AnyGame]) -> tuple[AnyGame, ...]:
    """The games that have tables and columns: the released ones, and then those played, by name."""
    others = sorted(set(played), key=lambda game: game.name)
    return tuple(dict.fromkeys([*(GAMES[name] for name in RELEASED), *others]))


def setting_cells(game: AnyGame, settings: GameSettings) -> dict[str, SettingValue]:
    """A match's settings by their columns in `matches`."""
    return {
        full_name(game, name): setting.as_cell(getattr(settings, name))
        for name, setting in game.settings.items()
    }

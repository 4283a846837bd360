"""The game, players, bots and presets that the lab takes when a call names none."""

from collections.abc import Mapping

from hiddenroles.engine.settings import SettingValue, read_settings
from hiddenroles.games import GAMES, game_named
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lineup import Bots

USUAL_PLAYERS = 5


def lab_games() -> list[AnyGame]:
    """The games that the Explorer's lab offers. Those that declare a lab come first."""
    games = (game for game in GAMES.values() if game.takes_bots or "lab" in game.parts)
    return sorted(games, key=lambda game: "lab" not in game.parts)


def game_or_default(name: str | None) -> AnyGame:
    """The named game, or else the first that declares a lab.

    The built-in games come first in the registry, so no installed game can change the default.
    """
    return lab_games()[0] if name is None else game_named(name)


def players_or_default(game: AnyGame, players: int | None) -> int:
    """The given number, or else five, or the nearest to five that the game takes."""
    if players is not None:
        return players
    counts = game.rules.player_counts(game.rules.settings())
    return min(counts, key=lambda count: abs(count - USUAL_PLAYERS))


def bots_or_default(game: AnyGame, bots: Bots | None) -> Bots:
    """The given bots, or else the one that plays most like people, or else the game's first."""
    return bots if bots is not None else game.bots.typical or game.bots.built_in[0]


def presets_for(game: AnyGame, players: int) -> dict[str, Mapping[str, SettingValue]]:
    """The settings of each preset that so many bots can play, or else just the game's defaults."""
    presets = {
        name: preset.settings
        for name, preset in game.simulated_presets.items()
        if players in game.rules.player_counts(read_settings(game.rules.settings, preset.settings))
    }
    return presets or {"defaults": {}}

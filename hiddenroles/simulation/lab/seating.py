"""The game, players and bots of a question to the lab, and their defaults."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from hiddenroles.engine.settings import SettingValue, read_settings
from hiddenroles.games import GAMES, game_named
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lineup import Bots
from hiddenroles.simulation.plan import Plan, make_plan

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


class LabSeating(NamedTuple):
    """What the trials of one question share."""

    game: AnyGame
    players: int
    bots: Bots
    seed: int

    @classmethod
    def of(
        cls, name: str | None, players: int | None = None, bots: Bots | None = None, seed: int = 0
    ) -> Self:
        """Fill in five players or the nearest number, and the bot that plays most like people."""
        game = game_or_default(name)
        if players is None:
            counts = game.rules.player_counts(game.rules.settings())
            players = min(counts, key=lambda count: abs(count - USUAL_PLAYERS))
        usual = game.bots.typical or game.bots.built_in[0]
        return cls(game, players, usual if bots is None else bots, seed)

    def plan(self, settings: Mapping[str, object] | None, bots: Bots | None = None) -> Plan:
        lineup = self.bots if bots is None else bots
        return make_plan(self.game, self.players, lineup, settings, self.seed)

    def presets(self) -> dict[str, Mapping[str, SettingValue]]:
        """The settings of each preset that these bots can play, or else the game's defaults."""
        rules = self.game.rules
        presets = {
            name: preset.settings
            for name, preset in self.game.simulated_presets.items()
            if self.players in rules.player_counts(read_settings(rules.settings, preset.settings))
        }
        return presets or {"defaults": {}}

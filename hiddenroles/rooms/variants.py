"""The saved variants that every lobby offers beside its game's presets."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict

from hiddenroles.games import GAMES
from hiddenroles.kit.game import Preset
from hiddenroles.rooms.lobby import Lobby
from hiddenroles.store.variants import Variants


class SavedVariants:
    """Each game's variants as they were last read, so that no tap waits for the disk."""

    def __init__(self) -> None:
        self._by_game: Mapping[str, Sequence[Preset]] = {}

    def of(self, game: str) -> Sequence[Preset]:
        """A game's variants. Their labels are users' text, and not to be translated."""
        return self._by_game.get(game, ())

    def read(self, folder: Path) -> bool:
        """Look at the data folder, and return whether they have changed."""
        before = self._by_game
        self._by_game = {
            name: [variant.preset for variant in Variants(folder, game).all()]
            for name, game in GAMES.items()
        }
        return self._by_game != before


def variant_in_force(lobby: Lobby, variants: Sequence[Preset]) -> Preset | None:
    """The variant with the lobby's rules. Among equals, the host's pick wins, then a preset."""
    game, settings = GAMES[lobby.game], lobby.settings
    values = asdict(settings).items()
    equal = [variant for variant in variants if game.whole_preset(variant).items() <= values]
    picked = next((variant for variant in equal if variant.label == lobby.variant), None)
    return picked or (equal[0] if equal and not game.preset_in(settings) else None)

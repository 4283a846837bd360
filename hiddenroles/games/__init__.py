"""The games, by name."""

from typing import Any

from hiddenroles.engine.game import Game
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.insider import INSIDER
from hiddenroles.games.rozvrat import ROZVRAT

GAMES: dict[str, Game[Any]] = {game.name: game for game in (INSIDER, ROZVRAT)}


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise Refusal(
            "unknown_game",
            "There is no game “{name}”. Choose from: {valid}.",
            name=name[:40],
            valid=", ".join(GAMES),
        )
    return GAMES[name]

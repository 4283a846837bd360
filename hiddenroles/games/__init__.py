"""The registry of games. Nothing outside this folder names one."""

from importlib import import_module

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import add_catalogue
from hiddenroles.kit.game import AnyGame

GAMES: dict[str, AnyGame] = {}


def register(package: str) -> AnyGame:
    game: AnyGame = import_module(package).GAME
    GAMES[game.name] = game
    add_catalogue(game.folder)
    return game


def game_named(name: str) -> AnyGame:
    if not isinstance(name, str) or name not in GAMES:
        raise Refusal(
            "unknown_game",
            "There is no game “{name}”. Choose from: {valid}.",
            name=str(name)[:40],
            valid=", ".join(GAMES),
        )
    return GAMES[name]


register("hiddenroles.games.insider")
register("hiddenroles.games.rozvrat")

BOT_GAME = GAMES["rozvrat"]
"""The game of the lab, and of a demo that names none."""

"""The built-in bots, by game and name."""

from hiddenroles.bots.base import Bot, RandomBot
from hiddenroles.bots.rozvrat import Casual, Defender, Racer
from hiddenroles.bots.strategist import Strategist
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import game_named

__all__ = ["BOTS", "Bot", "bot_named"]

BOTS: dict[str, dict[str, type[Bot]]] = {
    "insider": {RandomBot.name: RandomBot},
    "rozvrat": {bot.name: bot for bot in (RandomBot, Racer, Casual, Defender, Strategist)},
}


def bot_named(game: str, name: str) -> type[Bot]:
    bots = BOTS[game_named(game).name]
    if name not in bots:
        raise Refusal(
            "unknown_bot",
            "There is no bot “{name}” for this game. Choose from: {valid}.",
            name=name[:40],
            valid=", ".join(bots),
        )
    return bots[name]

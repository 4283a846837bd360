"""The bots that a caller names for a table."""

from collections.abc import Sequence
from inspect import isabstract
from itertools import cycle, islice

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.bots import AnyBot, Bot
from hiddenroles.kit.game import AnyGame

BotSpec = str | type[AnyBot]
Bots = BotSpec | Sequence[BotSpec]


def read_lineup(game: AnyGame, bots: Bots, players: int) -> tuple[type[AnyBot], ...]:
    """A bot for each seat. Fewer are cycled."""
    lineup = read_bots(game, bots)
    if not 1 <= len(lineup) <= players:
        raise Refusal("bad_bots", "Name 1 to {most} bots: one a seat at most.", most=players)
    return tuple(islice(cycle(lineup), players))


def read_bots(game: AnyGame, bots: Bots) -> list[type[AnyBot]]:
    if isinstance(bots, str):
        bots = [name.strip() for name in bots.split(",")]
    return [_read_bot(game, bot) for bot in (bots if isinstance(bots, Sequence) else [bots])]


def _read_bot(game: AnyGame, bot: object) -> type[AnyBot]:
    if isinstance(bot, str):
        return game.bots.named(bot)
    if isinstance(bot, type) and issubclass(bot, Bot) and not isabstract(bot):
        return bot
    raise Refusal(
        "bad_bots",
        "A bot is a name, or a subclass of Bot with a method “choose”. This is neither: {bot}.",
        bot=repr(bot)[:80],
    )

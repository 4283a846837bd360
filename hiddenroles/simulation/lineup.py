"""Reads a caller's `bots` into a bot class for each seat."""

from collections.abc import Iterable, Sequence
from inspect import isabstract
from itertools import count, cycle, islice

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.bots import AnyBot, Bot
from hiddenroles.kit.game import AnyGame

BotSpec = str | type[AnyBot]
Bots = BotSpec | Sequence[BotSpec]


def read_lineup(game: AnyGame, bots: Bots, players: int) -> tuple[type[AnyBot], ...]:
    """Return a bot for each seat. A shorter list is repeated."""
    lineup = read_bots(game, bots)
    if not 1 <= len(lineup) <= players:
        raise Refusal("bad_bots", "Name 1 to {most} bots: one a seat at most.", most=players)
    return tuple(islice(cycle(lineup), players))


def read_bots(game: AnyGame, bots: Bots) -> list[type[AnyBot]]:
    if isinstance(bots, str):
        bots = [name.strip() for name in bots.split(",")]
    return [_read_bot(game, bot) for bot in (bots if isinstance(bots, Sequence) else [bots])]


def distinct_names(game: AnyGame, bots: Iterable[type[AnyBot]]) -> dict[type[AnyBot], str]:
    """Give each class a name for reports that no other has, a built-in bot included."""
    names = {bot: bot.name for bot in game.bots.built_in}
    built_in = set(names.values())
    for bot in bots:
        if bot not in names:
            name = f"{bot.name} (own)" if str(bot.name).lower() in built_in else str(bot.name)
            taken = {each.lower() for each in names.values()}
            choices = (f"{name} ({number})" if number > 1 else name for number in count(1))
            names[bot] = next(each for each in choices if each.lower() not in taken)
    return names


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

"""Checks of a caller's bots, settings, players and sizes. Each refusal names what is wrong."""

from collections.abc import Iterable, Sequence, Set
from inspect import isabstract
from itertools import count, cycle, islice
from numbers import Integral
from typing import TypeGuard

from hiddenroles.engine.parsing import is_whole, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S
from hiddenroles.engine.settings import GameSettings, given_settings, read_settings
from hiddenroles.engine.text import identity, short_text
from hiddenroles.kit.bots import AnyBot, Bot
from hiddenroles.kit.game import AnyGame, Game

# The limits of one call. A larger one would run out of memory before it ended.
MOST_MATCHES = 1_000_000
MOST_IN_ALL = 10_000_000
"""Over all the trials of a sweep, a comparison or a tournament."""
MOST_POINTS = 10_000
MOST_JOBS = 256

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


def is_bot(value: object) -> TypeGuard[type[AnyBot]]:
    return isinstance(value, type) and issubclass(value, Bot) and not isabstract(value)


def _read_bot(game: AnyGame, bot: object) -> type[AnyBot]:
    if isinstance(bot, str):
        return game.bots.named(bot)
    if is_bot(bot):
        return bot
    raise Refusal(
        "bad_bots",
        "A bot is a name, or a subclass of Bot with a method “choose”. This is neither: {bot}.",
        bot=repr(bot)[:80],
    )


def simulated_settings(game: Game[S, M, C], given: object) -> C:
    """The given settings, on top of those that the game asks for in a simulation."""
    named = {**game.bots.simulation_settings, **given_settings(given)}
    return read_settings(game.rules.settings, named)


def read_player_count(game: AnyGame, settings: GameSettings, count: object) -> int:
    counts = game.rules.player_counts(settings)
    if not is_whole(count, counts[0], counts[-1]):
        raise Refusal(
            "bad_player_count",
            "With these settings, the game takes {least} to {most} players, not {given}.",
            least=counts[0],
            most=counts[-1],
            given=shown(count),
        )
    return int(count)


def read_names(players: object) -> list[str]:
    """Return the nicknames by seat, checked as a room checks them."""
    if isinstance(players, str | Set) or not isinstance(players, Iterable):
        raise Refusal(
            "bad_request", "“players” is a list of nicknames, not {given}.", given=shown(players)
        )
    names: list[str] = []
    for given in players:
        if not isinstance(given, str):
            raise Refusal("bad_text", "A nickname is a text, not {given}.", given=shown(given))
        try:
            name = short_text(given)
        except Refusal as why:
            raise Refusal(
                "bad_text", "{given} cannot be a nickname. {why}", given=shown(given), why=why
            ) from None
        if identity(name) in map(identity, names):
            raise Refusal("name_taken", "Two players are called “{name}”.", name=name)
        names.append(name)
    return names


def check_size(matches: int, jobs: int, trials: int = 1) -> None:
    if not isinstance(matches, Integral) or not 1 <= matches <= MOST_MATCHES:
        raise Refusal(
            "bad_request",
            "The number of matches must be a whole number from 1 to {most}.",
            most=f"{MOST_MATCHES:,}",
        )
    if (total := int(matches) * trials) > MOST_IN_ALL:
        raise Refusal(
            "bad_request",
            "That would be {total} matches in all, and one call plays at most {most}.",
            total=f"{total:,}",
            most=f"{MOST_IN_ALL:,}",
        )
    if not isinstance(jobs, Integral) or not (1 <= jobs <= MOST_JOBS or jobs == -1):
        raise Refusal(
            "bad_request",
            "The number of jobs must be 1 to {most}, or -1 for every core.",
            most=MOST_JOBS,
        )

"""Checks of the arguments that set a match up. Each refusal names the bad value."""

from collections.abc import Iterable, Mapping, Set

from hiddenroles.engine.parsing import is_whole, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S
from hiddenroles.engine.settings import GameSettings, given_settings, read_settings
from hiddenroles.engine.text import identity, short_text
from hiddenroles.kit.game import AnyGame, Game


def read_game_settings(
    game: Game[S, M, C], given: object, defaults: Mapping[str, object] | None = None
) -> C:
    named = {**(defaults or {}), **given_settings(given)}
    return game.stepping.settings(read_settings(game.rules.settings, named))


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
    for name in map(_nickname, players):
        if identity(name) in map(identity, names):
            raise Refusal("name_taken", "Two players are called “{name}”.", name=name)
        names.append(name)
    return names


def _nickname(given: object) -> str:
    if not isinstance(given, str):
        raise Refusal("bad_text", "A nickname is a text, not {given}.", given=shown(given))
    try:
        return short_text(given)
    except Refusal as why:
        raise Refusal(
            "bad_text", "{given} cannot be a nickname. {why}", given=shown(given), why=why
        ) from None

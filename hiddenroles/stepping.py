"""A new match of any game, to step through with no server."""

from collections.abc import Mapping, Sequence

from hiddenroles.games import game_named
from hiddenroles.kit.stepping.match import SteppedMatch, begin


def new_match(
    game: str,
    players: Sequence[str],
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    held: Mapping[str, Mapping[str, int]] | None = None,
) -> SteppedMatch:
    """Deal a match among these nicknames. The same `seed` gives the same deal and the same dice.

    In a game with a matrix of secrets, `held[holder][subject]` sets cells of it at the start.
    No player is told of them.
    """
    return begin(game_named(str(game)), players, settings, seed, held)

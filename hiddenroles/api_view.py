"""A seat's `view` in the JSON API, for a room's seat and for a match with no server."""

from collections.abc import Iterable, Sequence

from msgspec import Raw, Struct
from msgspec.json import encode

from hiddenroles.engine.parsing import JsonObject
from hiddenroles.engine.rules import State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.kit.game import AnyGame


class ListedPlayer(Struct, frozen=True):
    """One of the view's `players`."""

    name: str
    bot: str | None = None
    ready: bool = False
    moved: bool = False
    wins: int = 0
    away: bool = False


def room_fields(
    game: AnyGame,
    settings: GameSettings,
    name: str,
    players: Iterable[ListedPlayer],
    practice: bool = False,
) -> JsonObject:
    """The fields that no move changes. The long ones are encoded once."""
    return {
        "game": game.name,
        "settings": Raw(encode(settings)),
        "name": name,
        "practice": practice,
        "players": Raw(encode(list(players))),
    }


def match_fields(
    game: AnyGame,
    view: State,
    waiting_for: Sequence[int],
    hourglass: float | None,
    paused: bool = False,
    starting: bool = False,
) -> JsonObject:
    names, outcome = view.names, view.outcome
    return {
        **game.rules.write_view(view),
        "playing": view.seat is not None,
        "waiting_for": [names[waited] for waited in waiting_for],
        "starting": starting,
        # No seconds left: a document changes only when something happens.
        "hourglass": {"seconds": hourglass, "paused": paused} if hourglass else None,
        "ending": outcome and outcome.ending,
        "winners": [names[winner] for winner in outcome.winners] if outcome else [],
    }

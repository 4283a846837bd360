"""What a caller passes to set a match up, checked. Each refusal names the value."""

from collections.abc import Iterable, Mapping, Sequence, Set

from hiddenroles.engine.parsing import is_whole, not_a_dict, seat_named, shown
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S
from hiddenroles.engine.settings import GameSettings, given_settings, read_settings
from hiddenroles.engine.text import identity, short_text
from hiddenroles.kit.game import AnyGame, Game

MOST_HELD = 999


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
    """The nicknames by seat, under a room's rules for them."""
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


def read_seat(player: object, names: Sequence[str]) -> int:
    try:
        return seat_named(player, names)
    except Refusal:
        raise Refusal(
            "unknown_player",
            "There is no player {given}. Choose from: {valid}.",
            given=shown(player),
            valid=", ".join(names),
        ) from None


def read_held(given: object, names: Sequence[str]) -> dict[tuple[int, int], int]:
    """`given[holder][subject]`, by the two seats."""
    cells = {}
    for holder, row in _items("held", given):
        seat = read_seat(holder, names)
        for subject, count in _items(f"held[{holder!r}]", row):
            other, cell = read_seat(subject, names), f"held[{holder!r}][{subject!r}]"
            if not is_whole(count, 0, MOST_HELD):
                raise Refusal(
                    "bad_request",
                    "{name} is a whole number from 0 to {most}, not {given}.",
                    name=cell,
                    most=MOST_HELD,
                    given=shown(count),
                )
            if seat == other and count:
                raise Refusal("bad_request", "{name}: nobody holds their own secrets.", name=cell)
            cells[seat, other] = int(count)
    return cells


def _items(name: str, given: object) -> Iterable[tuple[object, object]]:
    if given is None:
        return ()
    if not isinstance(given, Mapping):
        raise not_a_dict(name, given)
    return given.items()

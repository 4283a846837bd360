"""Which bot holds a seat in a lobby, and under what name, whatever the game."""

from collections.abc import Collection
from itertools import count

from hiddenroles.engine.text import identity, short_text
from hiddenroles.games import GAMES
from hiddenroles.rooms.lobby import Lobby, Player


def bots_nickname(bot: str, taken: Collection[str]) -> str:
    """The first of a bot's numbered names whose identity is not `taken`."""
    return short_text(next(name for n in count(1) if identity(name := f"{bot}-{n}") not in taken))


def switched(old: Lobby, game: str) -> Lobby:
    """The lobby with another game, whose own bots take over the bots' seats."""
    lobby = old.set_up(game, old.settings_by_game.get(game, {}))
    for player in old.players:
        if player.bot:
            were = player.bot_by_game | {old.game: player.bot}
            bot = were.get(game) or GAMES[game].bots.stand_in(player.bot, GAMES[old.game].bots)
            lobby = _recast(lobby.with_player(player.player_id, bot_by_game=were), player, bot)
    return lobby


def with_stand_ins(lobby: Lobby) -> Lobby:
    """The lobby with a stand-in for each stored bot that its game does not have."""
    game = GAMES[lobby.game]
    for player in lobby.players:
        if player.bot and player.bot not in game.bots.pitches:
            lobby = _recast(lobby, player, game.bots.stand_in(player.bot, game.bots))
    return lobby


def _recast(lobby: Lobby, player: Player, bot: str) -> Lobby:
    name = player.name
    if bot != player.bot and not player.named_by_host:
        name = bots_nickname(bot, {identity(other.name) for other in lobby.players})
    return lobby.with_player(player.player_id, bot=bot, name=name)

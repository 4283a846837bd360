"""What anyone in a room may know outside a match. It is stored, so new fields need defaults."""

from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.game import MAX_PLAYERS
from hiddenroles.engine.messages import Ended
from hiddenroles.engine.parsing import read_settings
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, short_text
from hiddenroles.games import GAMES, game_named
from hiddenroles.i18n import Language
from hiddenroles.rooms.deck import Deck
from hiddenroles.store.records import Participant


class Player(Struct, frozen=True):
    player_id: str
    name: str
    colour: int
    bot: str | None = None
    has_phone: bool = False
    ready: bool = False
    moved: bool = False
    """The seat went to another phone since the last deal, which everyone is told."""
    taps: int = 0
    played: int = 0
    wins: int = 0


class Lobby(Struct, frozen=True):
    session_id: str
    code: str
    language: Language
    deck: Deck
    game: str = "insider"
    settings_by_game: dict[str, dict[str, Any]] = {}
    players: tuple[Player, ...] = ()
    locked: bool = False
    held: bool = False
    simulated: bool = False
    address: str | None = None
    """The network address that the host chose for the QR code."""
    has_console: bool = False
    matches: int = 0
    match_id: str | None = None
    """The running match, or the ended one whose result is on show."""

    @property
    def settings(self) -> Any:
        return msgspec.convert(self.settings_by_game.get(self.game, {}), GAMES[self.game].settings)

    @property
    def at_table(self) -> bool:
        return self.settings_by_game.get(self.game, {}).get("mode") == "table"

    @property
    def takes_bots(self) -> bool:
        """Bots can neither talk nor roll real dice."""
        return self.simulated or (self.game == "rozvrat" and not self.at_table)

    @property
    def seated(self) -> list[Player]:
        """Who the next match deals in. The others wait for a game that they can play."""
        return [
            player
            for player in self.players
            if (self.takes_bots if player.bot else player.has_phone or self.at_table)
        ]

    @property
    def missing_players(self) -> int:
        return max(0, GAMES[self.game].player_counts(self.settings).start - len(self.seated))

    @property
    def can_start(self) -> bool:
        seated = self.seated
        return (
            not self.held
            and all(player.ready or player.bot for player in seated)
            and not self.missing_players
            and (self.simulated or not all(player.bot for player in seated))
        )

    def player(self, player_id: str) -> Player:
        for player in self.players:
            if player.player_id == player_id:
                return player
        raise Refusal("unknown_player", "That player is no longer in the room.")

    def free_name(self, text: str, also_taken: Sequence[str] = (), keeper: str = "") -> str:
        name = short_text(text)
        taken = [*also_taken, *(p.name for p in self.players if p.player_id != keeper)]
        if identity(name) in map(identity, taken):
            raise Refusal("name_taken", "Someone here has that nickname. Pick another.")
        return name

    def joined_by(self, name: str, *, has_phone: bool = False, bot: str | None = None) -> "Lobby":
        if len(self.players) >= MAX_PLAYERS:
            raise Refusal(
                "room_full",
                "This room is full: it seats {limit}. Ask the host for another room.",
                limit=MAX_PLAYERS,
            )
        colour = min(set(range(MAX_PLAYERS)) - {player.colour for player in self.players})
        player = Player(token_hex(8), name, colour, bot, has_phone)
        return replace(self, players=(*self.players, player))

    def without(self, player_id: str) -> "Lobby":
        leaver = self.player(player_id)
        return replace(self, players=tuple(p for p in self.players if p is not leaver))

    def with_player(self, player_id: str, **changes: Any) -> "Lobby":
        changed = self.player(player_id)
        players = (replace(p, **changes) if p is changed else p for p in self.players)
        return replace(self, players=tuple(players))

    def with_everyone(self, **changes: Any) -> "Lobby":
        return replace(self, players=tuple(replace(p, **changes) for p in self.players))

    def set_up(self, game: str, settings: Mapping[str, Any]) -> "Lobby":
        """Each game keeps its own settings, so switching back finds them again."""
        checked = msgspec.to_builtins(read_settings(game_named(game).settings, settings))
        return replace(self, game=game, settings_by_game=self.settings_by_game | {game: checked})

    def scored(self, outcome: Ended, cast: Sequence[Participant]) -> "Lobby":
        if outcome.ending in ("void", "unrecorded"):
            return self
        won = {who.player_id: seat in outcome.winners for seat, who in enumerate(cast)}
        players = (
            replace(p, played=p.played + 1, wins=p.wins + won[p.player_id])
            if p.player_id in won
            else p
            for p in self.players
        )
        return replace(self, players=tuple(players))

"""What anyone in a room may know outside a match. It is stored, so new fields need defaults."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hiddenroles.engine.messages import Ended
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import MAX_PLAYERS
from hiddenroles.engine.settings import GameSettings, SettingValue, read_settings
from hiddenroles.engine.text import identity, short_text
from hiddenroles.games import GAMES, game_named
from hiddenroles.i18n import Language, Translator
from hiddenroles.kit.game import Preset
from hiddenroles.kit.record import BREAK_SECONDS, Participant
from hiddenroles.rooms.deck import BotsDeck, Deck

MAX_TITLE_LENGTH = 60
MOST_FORMER_PLAYERS = 50
PRACTICE_PREFIX = "practice-"


def room_title(text: str) -> str:
    """A room's title, tidied and checked. A blank text gives no title."""
    return short_text(text, MAX_TITLE_LENGTH) if text.strip() else ""


class Player(Struct, frozen=True):
    player_id: str
    name: str
    colour: int
    bot: str | None = None
    has_phone: bool = False
    ready: bool = False
    moved: bool = False
    """Whether the seat went to another phone since the last deal. Everyone is told."""
    taps: int = 0
    """How many commands they have given in the lobby, for their stamp."""
    played: int = 0
    wins: int = 0
    away: bool = False
    """Whether they sit out: they keep their link, colour and score, and are not dealt in."""
    led: int = 0
    """The number of the last match that they led, or 0."""
    phone_address: str | None = None
    """Which of the laptop's addresses their phone uses, as `host:port`."""
    hosts: bool = False
    """Whether the host has approved this player's phone for the host's menu."""
    knows: tuple[str, ...] = ()
    """The games for which they get no hints any more."""
    named_by_host: bool = False
    has_returned: bool = False
    """Whether they left and joined again, which anyone could do in their name."""
    bot_by_game: dict[str, str] = {}
    """Which bot it was in the room's other games, for switching back."""

    def returning(self, has_phone: bool) -> "Player":
        """This leaver, back in the room with their score."""
        return Player(
            self.player_id, self.name, self.colour, has_phone=has_phone, played=self.played,
            wins=self.wins, led=self.led, knows=self.knows, named_by_host=self.named_by_host,
            has_returned=True,
        )  # fmt: skip

    def knowing(self, game: str) -> "Player":
        return self if game in self.knows else replace(self, knows=(*self.knows, game))


class KeptSetup(Struct, frozen=True):
    """The fields of a lobby that a group keeps for its next room."""

    game: str
    settings_by_game: dict[str, dict[str, SettingValue]]
    deck: Deck
    variant: str
    season: str


class Lobby(Struct, frozen=True):
    session_id: str
    code: str
    language: Language
    deck: Deck
    game: str
    settings_by_game: dict[str, dict[str, SettingValue]] = {}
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
    title: str = ""
    former: tuple[Player, ...] = ()
    """The players who have left, latest last. One who returns gets their score back."""
    variant: str = ""
    """The saved variant that the host last picked. It tells apart those with the same rules."""
    season: str = ""
    """When the season of its standings begins, as `season_start` reads it."""
    evening: int = 0
    """The number of its latest evening, from 1."""
    played_at: float | None = None
    """When that evening's last match was dealt or ended. It is None once the evening is over."""
    had_a_break: bool = False
    """Whether the last match lay open for so long that the next one begins another evening."""
    dealt_with_bots: bool | None = None
    """Whether the running match has bots, whoever has come or sat out since its deal."""

    @property
    def evening_id(self) -> str:
        return f"{self.session_id}-{self.evening}"

    @property
    def kept_setup(self) -> KeptSetup:
        return KeptSetup(self.game, self.settings_by_game, self.deck, self.variant, self.season)

    def is_after_a_break(self, at: float) -> bool:
        return self.played_at is not None and at - self.played_at > BREAK_SECONDS

    def with_evening_over(self) -> "Lobby":
        players, former = (
            tuple(replace(player, played=0, wins=0) for player in each)
            for each in (self.players, self.former)
        )
        return replace(self, players=players, former=former, played_at=None, had_a_break=False)

    def dealt(self, match_id: str, at: float) -> "Lobby":
        """The lobby with a new match. After a long break, that begins a new evening."""
        goes_on = self.played_at is not None and not (self.had_a_break or self.is_after_a_break(at))
        lobby = self if goes_on else replace(self.with_evening_over(), evening=self.evening + 1)
        return replace(
            lobby, match_id=match_id, matches=self.matches + 1, played_at=at,
            dealt_with_bots=self.has_bots,
        )  # fmt: skip

    def ended(self, at: float) -> "Lobby":
        had_a_break = self.is_after_a_break(at)
        return replace(self, played_at=at, had_a_break=had_a_break, dealt_with_bots=None)

    @property
    def label(self) -> str:
        """The room's title, or else its code."""
        return self.title or self.code

    @property
    def chosen_settings(self) -> GameSettings:
        kind: type[GameSettings] = GAMES[self.game].rules.settings
        return msgspec.convert(self.settings_by_game.get(self.game, {}), kind)

    @property
    def settings(self) -> GameSettings:
        """The settings in force: the host's, with those that the bots need laid over them."""
        needs = self.bots_needs
        return replace(self.chosen_settings, **needs) if needs else self.chosen_settings

    @property
    def has_bots(self) -> bool:
        """Whether bots play the running match, or else the next."""
        if self.match_id and self.dealt_with_bots is not None:
            return self.dealt_with_bots
        return any(player.bot and not player.away for player in self.players) and self.takes_bots

    @property
    def bots_needs(self) -> Mapping[str, SettingValue]:
        return GAMES[self.game].bots.needs if self.has_bots else {}

    @property
    def bots_deck(self) -> BotsDeck | None:
        """The deck that stands in for the host's, while there are bots that know few words."""
        known_words = GAMES[self.game].bots.known_words if self.has_bots else None
        return self.deck.for_bots(known_words(self.deck.language)) if known_words else None

    @property
    def deck_in_force(self) -> Deck:
        return self.bots_deck or self.deck

    def variant_in_force(self, variants: Sequence[Preset]) -> Preset | None:
        """The variant with these rules. Among equals, the host's pick wins, then a preset."""
        game, settings = GAMES[self.game], self.chosen_settings
        values = asdict(settings).items()
        equal = [variant for variant in variants if game.whole_preset(variant).items() <= values]
        picked = next((variant for variant in equal if variant.label == self.variant), None)
        return picked or (equal[0] if equal and not game.preset_in(settings) else None)

    @property
    def is_practice(self) -> bool:
        """Whether its match is a practice round, of which nothing is stored or scored."""
        return (self.match_id or "").startswith(PRACTICE_PREFIX)

    def as_stored(self) -> "Lobby":
        return replace(self, match_id=None) if self.is_practice else self

    @property
    def at_table(self) -> bool:
        return self.chosen_settings.at_table

    @property
    def takes_bots(self) -> bool:
        """Whether bots can be dealt in. They cannot roll real dice."""
        return self.simulated or not self.at_table

    @property
    def seated(self) -> list[Player]:
        """Who the next match deals in. The others sit out, or wait for a game they can play."""
        bots, at_table = self.takes_bots, self.at_table
        able = (p for p in self.players if (bots if p.bot else p.has_phone or at_table))
        return [player for player in able if not player.away]

    @property
    def awaited(self) -> list[Player]:
        """The seated players who are not ready yet."""
        return [player for player in self.seated if not (player.ready or player.bot)]

    @property
    def player_counts(self) -> range:
        """How many players the game takes with these settings."""
        return GAMES[self.game].rules.player_counts(self.settings)

    @property
    def is_full(self) -> bool:
        return len(self.players) >= self.player_counts[-1]

    @property
    def missing_players(self) -> int:
        return max(0, self.player_counts[0] - len(self.seated))

    @property
    def surplus_players(self) -> int:
        """How many must sit out or leave, after a change to a smaller game or other settings."""
        return max(0, len(self.seated) - self.player_counts[-1])

    def surplus_in_words(self, _: Translator) -> str:
        return _.plural(
            "This game seats {limit}. {n} player must sit out, or the host picks another game.",
            "This game seats {limit}. {n} players must sit out, or the host picks another game.",
            self.surplus_players,
            limit=self.player_counts[-1],
        )

    @property
    def bots_to_fill(self) -> int:
        """How many bots bring the table to the demo's size. A seat is left for a first person."""
        size = len(GAMES[self.game].bots.demo_bots(self.player_counts)) + 1
        free = self.player_counts[-1] - len(self.players)
        return max(0, min(size - len(self.seated), free) - self.only_bots)

    @property
    def can_deal(self) -> bool:
        return len(self.seated) in self.player_counts

    @property
    def only_bots(self) -> bool:
        return all(player.bot for player in self.seated)

    @property
    def can_start(self) -> bool:
        is_ready = not self.held and not self.awaited and self.can_deal
        return is_ready and (self.simulated or not self.only_bots)

    def player(self, player_id: str) -> Player:
        for player in self.players:
            if player.player_id == player_id:
                return player
        raise Refusal("unknown_player", "That player is no longer in the room.")

    def player_named(self, name: str) -> Player:
        for player in self.players:
            if identity(player.name) == identity(name):
                return player
        raise Refusal("unknown_player", "Nobody here is called “{name}”.", name=name[:40])

    def joined_by(self, player: Player) -> "Lobby":
        """The lobby with one more player, who keeps their colour if it is free."""
        if self.is_full:
            raise Refusal(
                "room_full",
                "This room is full: it seats {limit}. Ask the host for another room.",
                limit=self.player_counts[-1],
            )
        free = set(range(MAX_PLAYERS)) - {other.colour for other in self.players}
        player = player if player.colour in free else replace(player, colour=min(free))
        former = tuple(other for other in self.former if other.player_id != player.player_id)
        return replace(self, players=(*self.players, player), former=former)

    def without(self, player_id: str) -> "Lobby":
        leaver = self.player(player_id)
        former = self.former if leaver.bot else (*self.former, leaver)[-MOST_FORMER_PLAYERS:]
        players = tuple(player for player in self.players if player is not leaver)
        return replace(self, players=players, former=former)

    def with_player(self, player_id: str, **changes: object) -> "Lobby":
        changed = self.player(player_id)
        players = (replace(p, **changes) if p is changed else p for p in self.players)
        return replace(self, players=tuple(players))

    def with_everyone(self, **changes: object) -> "Lobby":
        return replace(self, players=tuple(replace(p, **changes) for p in self.players))

    def set_up(self, game: str, settings: Mapping[str, object]) -> "Lobby":
        """The lobby with this game and settings. Each game keeps its own, for switching back."""
        checked = msgspec.to_builtins(read_settings(game_named(game).rules.settings, settings))
        return replace(self, game=game, settings_by_game=self.settings_by_game | {game: checked})

    def scored(self, outcome: Ended, cast: Sequence[Participant]) -> "Lobby":
        if not outcome.is_decided:
            return self
        won = {who.player_id: seat in outcome.winners for seat, who in enumerate(cast)}

        def counted(player: Player) -> Player:
            if player.player_id not in won:
                return player
            played, wins = player.played + 1, player.wins + won[player.player_id]
            return replace(player.knowing(self.game), played=played, wins=wins)

        return replace(
            self, players=tuple(map(counted, self.players)), former=tuple(map(counted, self.former))
        )

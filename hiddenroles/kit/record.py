"""A recorded match: its players as pages name and colour them, and its events with their times."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple

from msgspec import Struct

from hiddenroles import theme
from hiddenroles.engine.match import AnyMatch, Match
from hiddenroles.engine.messages import Abandoned, Audience, Event
from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.rules import C, M, S, State
from hiddenroles.engine.settings import GameSettings
from hiddenroles.i18n import N_, Translator, translator
from hiddenroles.kit.game import AnyGame, Game

BREAK_SECONDS = 8 * 3600
"""A break this long ends a room's evening."""


class Participant(Struct, frozen=True):
    """The player in a seat. `name` is the nickname at the deal; the state has later renames."""

    name: str
    player_id: str
    colour: int
    bot: str | None = None


@dataclass(frozen=True)
class Header:
    """What is known of a match at its deal."""

    match_id: str
    session_id: str
    room: str
    game: AnyGame
    settings: GameSettings
    players: tuple[Participant, ...]
    simulated: bool
    started_at: float
    """Seconds since 1970 in UTC, like every stored time."""

    @property
    def has_person(self) -> bool:
        """Whether anyone at the table is not a bot."""
        return not all(player.bot for player in self.players)

    def blank_state(self) -> State:
        """The referee's state before any event."""
        names = [player.name for player in self.players]
        state: State = self.game.rules.state(names=names, settings=self.settings)
        return state

    def new_match(self) -> AnyMatch:
        return Match(self.game.rules, [player.name for player in self.players], self.settings)


class Entry(NamedTuple):
    """One event of a record."""

    at: float
    actor: int | None
    """Who gave the command. Only the first of a command's events has it."""
    audience: Audience
    event: Event


@dataclass(frozen=True)
class Record:
    """A match as it is stored."""

    header: Header
    entries: list[Entry]
    _: KW_ONLY
    abandoned: bool = False
    """Whether the host ended it or closed its room, as the database says."""
    persons: Mapping[str, str] = field(default_factory=dict)
    """The `person_id` behind each `player_id`, where that has been read."""

    @cached_property
    def match(self) -> AnyMatch:
        """The match with every viewer's last state. Only `evolve` runs, so no rule is replayed."""
        match = self.header.new_match()
        match.adopt((entry.audience, entry.event) for entry in self.entries)
        if self.abandoned:
            for state in match.referee, match.public, *match.seats:
                match.rules.fold(state, Abandoned())
        return match


class Cast(Generic[S]):
    """An ended match's last state, and its players' labels and colours.

    It refuses a running match, and a match of another game than `game`.
    """

    def __init__(self, match: Record, lang: str, game: Game[S, M, C]) -> None:
        header = match.header
        if header.game is not game:
            message = N_("This chart needs a match of {needed}, not of {given}.")
            raise Refusal("wrong_game", message, needed=game.title, given=header.game.title)
        self._, self.lang = translator(lang, game.package), lang
        self.record, self.header = match, header
        self.state: S = match.match.referee
        if self.state.outcome is None:
            raise Refusal("not_ended", "The debrief opens once the match has ended.")
        self.outcome = self.state.outcome
        self.names: list[str] = self.state.names
        self.seats = range(len(self.names))
        self.colours = [colour_of(player) for player in header.players]
        seated = zip(self.names, header.players, strict=True)
        self.labels = [label_of(name, player, self._) for name, player in seated]

    def rows(self, seats: Iterable[int]) -> list[tuple[str, str]]:
        return [(self.labels[seat], self.colours[seat]) for seat in seats]

    def title(self, text: str) -> str:
        return marked(text, self.header.simulated, self._)


def colour_of(player: Participant) -> str:
    return theme.PLAYER_COLOURS[player.colour]


def label_of(name: str, player: Participant, _: Translator) -> str:
    return _("{name} (bot)", name=name) if player.bot else name


def marked(title: str, simulated: bool, _: Translator) -> str:
    return _("{title} (simulated)", title=title) if simulated else title

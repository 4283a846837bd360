"""A recorded match, and how its parts are written as rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import COMMON_EVENTS, EVERYONE, REFEREE, Audience, Event
from hiddenroles.games import GAMES


class Participant(Struct, frozen=True):
    """Who sat in a seat. `name` is the nickname at the deal; the state has later renames."""

    name: str
    player_id: str
    colour: int
    bot: str | None = None


@dataclass(frozen=True)
class Header:
    match_id: str
    session_id: str
    room: str
    game: str
    settings: Any
    players: tuple[Participant, ...]
    simulated: bool
    started_at: float
    """Seconds since 1970 in UTC, like every stored time."""

    def new_match(self) -> Match[Any]:
        return Match(GAMES[self.game], [player.name for player in self.players], self.settings)


class Entry(NamedTuple):
    at: float
    actor: int | None
    """Who gave the command. Only the first of a command's events has it."""
    audience: Audience
    event: Event


@dataclass(frozen=True)
class Record:
    header: Header
    entries: list[Entry]

    @cached_property
    def match(self) -> Match[Any]:
        """Every viewer's last state. Folding runs no rules, so a rule fix cannot change it."""
        match = self.header.new_match()
        match.adopt((entry.audience, entry.event) for entry in self.entries)
        return match


HEADER_COLUMNS = "match_id, session_id, room, game, settings, players, simulated, started_at"
ENTRY_COLUMNS = "at, actor, audience, data"


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def header_row(h: Header) -> tuple[object, ...]:
    settings, players = to_json(h.settings), to_json(h.players)
    return h.match_id, h.session_id, h.room, h.game, settings, players, h.simulated, h.started_at


def read_header(row: tuple[Any, ...]) -> Header:
    match_id, session_id, room, game, settings, players, simulated, started_at = row
    return Header(
        match_id,
        session_id,
        room,
        game,
        msgspec.json.decode(settings, type=GAMES[game].settings),
        msgspec.json.decode(players, type=tuple[Participant, ...]),
        bool(simulated),
        started_at,
    )


def write_audience(audience: Audience) -> str:
    return audience if isinstance(audience, str) else " ".join(map(str, audience))


@cache
def read_audience(text: str) -> Audience:
    if text == EVERYONE:
        return EVERYONE
    return REFEREE if text == REFEREE else tuple(map(int, text.split()))


@cache
def event_decoder(game: str) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(reduce(or_, (*COMMON_EVENTS, *GAMES[game].events)))


def read_entries(game: str, rows: Iterable[tuple[Any, ...]]) -> list[Entry]:
    decode = event_decoder(game).decode
    return [Entry(at, actor, read_audience(to), decode(data)) for at, actor, to, data in rows]

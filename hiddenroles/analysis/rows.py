"""The rows of the tables that all games share: matches, seats and events."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated

import msgspec
from msgspec.structs import astuple

from hiddenroles.club.people import People
from hiddenroles.engine.messages import (
    COMMON_EVENTS,
    GAME_MASTER,
    HOST,
    Ending,
)
from hiddenroles.engine.rules import State
from hiddenroles.games import GAMES
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.tables import Excerpt, Milliseconds, Row, Table
from hiddenroles.store.reader import EventRow, is_abandoned
from hiddenroles.store.rows import check_time
from hiddenroles.store.sources import (
    ALWAYS_READ,
    Source,
    excerpt,
    from_excerpts,
    read_matches,
)

ACTORS = {None: None, HOST: "host", GAME_MASTER: "game_master"}
ROLES = tuple(dict.fromkeys(role for game in GAMES.values() for role in game.roles))
_EVENTS = (*COMMON_EVENTS, *(event for game in GAMES.values() for event in game.rules.events))
EVENT_TYPES = tuple(dict.fromkeys(str(event.__struct_config__.tag) for event in _EVENTS))
SETTINGS = {name: setting for game in GAMES.values() for name, setting in game.settings.items()}


class MatchRow(Row):
    """A row of `matches`, up to its `SETTINGS`. The `MatchRowEnd` follows those."""

    match_id: str
    session_id: str
    room: str
    game: Annotated[str, tuple(GAMES)]
    started_at: Milliseconds
    ended_at: Milliseconds
    players: int
    bots: int
    simulated: bool
    ending: Ending
    rounds: int | None


class MatchRowEnd(Row):
    abandoned: bool
    title: str | None
    group: str | None
    evening_id: str


class SeatRow(Row):
    match_id: str
    seat: int
    player: str
    player_id: str
    bot: str | None
    role: Annotated[str | None, ROLES]
    won: bool | None
    eliminated_round: int | None
    left: bool | None
    started_as: str
    colour: int
    person: str | None
    person_id: str | None


class EventLogRow(Row):
    match_id: str
    seq: int
    at: Milliseconds
    type: Annotated[str, EVENT_TYPES]
    actor: Annotated[str | None, ("player", "host", "game_master")]
    player: str | None
    audience: str
    data: str


def matches(sources: Sequence[Source], people: People) -> Iterator[tuple[object, ...]]:
    titles = {source.header.session_id: source.title for source in sources}
    row = partial(_match_row, titles, people)
    return read_matches(sources, row, lambda game: game.tables.match_events)


def _match_row(
    titles: Mapping[str, str | None],
    people: People,
    db: sqlite3.Connection,
    source: Source,
    rows: list[EventRow],
) -> Iterator[tuple[object, ...]]:
    header, match = source.header, excerpt(source, rows)
    row = MatchRow(
        match_id=header.match_id,
        session_id=header.session_id,
        room=header.room,
        game=header.game.name,
        started_at=_milliseconds(header.started_at),
        ended_at=_milliseconds(match.ended_at),
        players=len(header.players),
        bots=sum(player.bot is not None for player in header.players),
        simulated=header.simulated,
        ending=match.outcome.ending,
        rounds=match.state.rounds_played(),
    )
    settings = (s.as_cell(getattr(header.settings, name, None)) for name, s in SETTINGS.items())
    group = people.group_of(header)
    end = MatchRowEnd(
        abandoned=is_abandoned(db, header.match_id),
        title=titles[header.session_id],
        group=group.name if group else None,
        evening_id=people.deal(header).evening_id,
    )
    yield *astuple(row), *settings, *astuple(end)


def seats(sources: Sequence[Source], people: People) -> Iterator[SeatRow]:
    return from_excerpts(sources, partial(_seat_rows, people), lambda g: g.tables.seat_events)


def _seat_rows(people: People, match: Excerpt[State]) -> Iterator[SeatRow]:
    state, outcome = match.state, match.outcome
    for seat, player in enumerate(match.header.players):
        person = people.seated(match.header.match_id, player.player_id)
        yield SeatRow(
            match_id=match.header.match_id,
            seat=seat,
            player=match.names[seat],
            player_id=player.player_id,
            bot=player.bot,
            role=state.role_of(seat),
            won=seat in outcome.winners if state.counts else None,
            eliminated_round=state.round_eliminated(seat),
            left=state.has_left(seat),
            started_as=player.name,
            colour=player.colour,
            person=people.names[person.person_id] if person else None,
            person_id=person.person_id if person else None,
        )


def events(sources: Sequence[Source]) -> Iterator[EventLogRow]:
    return read_matches(sources, _event_rows)


def _event_rows(
    db: sqlite3.Connection, source: Source, rows: list[EventRow]
) -> Iterator[EventLogRow]:
    names = excerpt(source, [row for row in rows if row[4] in ALWAYS_READ]).names
    match_id = source.header.match_id
    rows = msgspec.convert(rows, list[EventRow])
    for seq, at, actor, audience, kind, data in rows:
        player = None if actor is None or actor in ACTORS else names[actor]
        by, when = ACTORS.get(actor, "player"), _milliseconds(check_time(at))
        yield EventLogRow(match_id, seq, when, kind, by, player, audience, data)


def of_game(sources: Sequence[Source], game: AnyGame, table: Table[State]) -> Iterator[Row]:
    """The rows of one of a game's own tables."""
    own = [source for source in sources if source.header.game is game]
    return from_excerpts(own, table.rows, lambda _game: table.events)


def _milliseconds(seconds: float) -> Milliseconds:
    return Milliseconds(round(seconds * 1000))

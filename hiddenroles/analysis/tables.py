"""An archive's tables: the three that all games share, and each game's own."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from typing import Annotated

import msgspec
import pandas as pd
import pyarrow as pa
from msgspec.structs import asdict, astuple

from hiddenroles.analysis.columns import (
    Columns,
    Kind,
    Values,
    as_arrow,
    as_frame,
    columns_of,
    setting_kind,
)
from hiddenroles.club.people import People
from hiddenroles.engine.messages import COMMON_EVENTS, GAME_MASTER, HOST, Ending
from hiddenroles.engine.rules import State
from hiddenroles.games.table_names import RELEASED, full_name, setting_cells
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.tables import Excerpt, Milliseconds, Row, Table
from hiddenroles.store.rows import EventRow, check_time
from hiddenroles.store.sources import (
    ALWAYS_READ,
    EventTypes,
    Source,
    excerpt,
    read_matches,
    whole_excerpt,
)

SHARED = ("matches", "seats", "events")
BATCH_ROWS = 30_000
Batch = dict[str, pa.Table]
"""Some matches' rows of every table, by the table's name."""
_Disguise = Callable[
    [Source, Excerpt[State], list[EventRow]], tuple[Excerpt[State], list[EventRow]]
]
_ACTORS = {None: None, HOST: "host", GAME_MASTER: "game_master"}


class MatchesRow(Row):
    """A row of `matches`, without its settings."""

    match_id: str
    session_id: str
    room: str
    game: str
    started_at: Milliseconds
    ended_at: Milliseconds
    players: int
    bots: int
    simulated: bool
    ending: Ending
    rounds: int | None
    abandoned: bool
    title: str | None
    group: str | None
    evening_id: str


class SeatsRow(Row):
    match_id: str
    seat: int
    player: str
    player_id: str
    bot: str | None
    role: str | None
    won: bool | None
    eliminated_round: int | None
    left: bool | None
    started_as: str
    colour: int
    person: str | None
    person_id: str | None


class EventsRow(Row):
    match_id: str
    seq: int
    at: Milliseconds
    type: str
    actor: Annotated[str | None, ("player", "host", "game_master")]
    player: str | None
    audience: str
    data: str


@dataclass(frozen=True)
class ArchiveTable:
    """A table's columns, and how one match gives its rows."""

    columns: Columns
    rows: Callable[[Excerpt[State], list[EventRow]], Iterable[Values]]
    """Takes an excerpt of the match's `events`, and those events as they are stored."""
    events: EventTypes | None
    """The types of event that it needs. None for all, of which only `ALWAYS_READ` are decoded."""
    game: AnyGame | None = None
    """None for a shared table."""

    def read(self, sources: Iterable[Source]) -> pd.DataFrame:
        def rows(source: Source, stored: list[EventRow]) -> Iterable[Values]:
            needed = stored if self.events else [row for row in stored if row[4] in ALWAYS_READ]
            return self.rows(excerpt(source, needed), stored)

        own = (source for source in sources if self.game in (None, source.header.game))
        return as_frame(self.columns, as_arrow(self.columns, read_matches(own, rows, self.events)))

    def rows_from_whole(self, match: Excerpt[State], stored: list[EventRow]) -> Iterable[Values]:
        """The rows of a match that was read whole. A game's table gets only the events it named."""
        if self.game not in (None, match.header.game):
            return ()
        if self.game and self.events and (types := self.events(self.game)) is not None:
            named = {*types, *ALWAYS_READ}
            kept = [row[4] in named for row in stored]
            events, times = compress(match.events, kept), compress(match.times, kept)
            match = replace(match, events=list(events), times=list(times))
        return self.rows(match, stored)


def read_all(
    tables: Mapping[str, ArchiveTable],
    sources: Iterable[Source],
    disguise: _Disguise | None = None,
) -> Iterator[Batch]:
    """Every table in one pass, a batch at a time. A damaged match is left out of them all."""

    def rows(source: Source, stored: list[EventRow]) -> list[list[list[Values]]]:
        match = whole_excerpt(source, stored)
        if disguise:
            match, stored = disguise(source, match, stored)
        return [[list(table.rows_from_whole(match, stored)) for table in tables.values()]]

    def batch(matches: list[list[list[Values]]]) -> Batch:
        return {
            name: as_arrow(table.columns, chain.from_iterable(parts))
            for (name, table), *parts in zip(tables.items(), *matches, strict=True)
        }

    waiting, size = [], 0
    for match in read_matches(sources, rows):
        waiting.append(match)
        size += sum(map(len, match))
        if size >= BATCH_ROWS:
            yield batch(waiting)
            waiting, size = [], 0
    yield batch(waiting)


def tables_of(
    games: Sequence[AnyGame], people: People, titles: Mapping[str, str | None]
) -> dict[str, ArchiveTable]:
    """The tables of these games' matches, by their full names. `titles` are by `session_id`.

    Other games' tables and columns come after the released ones, which thus keep their places.
    """
    events = chain(COMMON_EVENTS, *(game.rules.events for game in games))
    types = tuple(dict.fromkeys(str(event.__struct_config__.tag) for event in events))
    roles = tuple(dict.fromkeys(role for game in games for role in game.roles))
    tables = {
        "matches": ArchiveTable(
            _match_columns(games),
            partial(_match_rows, people, titles),
            lambda game: game.tables.match_events,
        ),
        "seats": ArchiveTable(
            columns_of(SeatsRow) | {"role": roles},
            partial(_seat_rows, people),
            lambda game: game.tables.seat_events,
        ),
        **{full_name(g, each.name): _own_table(g, each) for g in games for each in g.tables.own},
        "events": ArchiveTable(columns_of(EventsRow) | {"type": types}, _event_rows, None),
    }
    return {name: tables[name] for name in sorted(tables, key=lambda name: "." in name)}


def _match_columns(games: Sequence[AnyGame]) -> dict[str, Kind]:
    columns = [*(columns_of(MatchesRow) | {"game": tuple(game.name for game in games)}).items()]
    for game in games:
        place = [*dict(columns)].index("abandoned") if game.name in RELEASED else len(columns)
        settings = game.settings.items()
        columns[place:place] = [(full_name(game, name), setting_kind(s)) for name, s in settings]
    return dict(columns)


def _own_table(game: AnyGame, table: Table[State]) -> ArchiveTable:
    def rows(match: Excerpt[State], _stored: list[EventRow]) -> Iterable[Values]:
        return map(astuple, table.rows(match))

    return ArchiveTable(columns_of(table.row), rows, lambda _game: table.events, game)


def _match_rows(
    people: People, titles: Mapping[str, str | None], match: Excerpt[State], _stored: list[EventRow]
) -> Iterator[Values]:
    header = match.header
    group = people.group_of(header)
    row = MatchesRow(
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
        abandoned=match.state.abandoned,
        title=titles.get(header.session_id),
        group=group.name if group else None,
        evening_id=people.deal(header).evening_id,
    )
    yield asdict(row) | setting_cells(header.game, header.settings)


def _seat_rows(people: People, match: Excerpt[State], _stored: list[EventRow]) -> Iterator[Values]:
    state, outcome = match.state, match.outcome
    for seat, player in enumerate(match.header.players):
        person = people.seated(match.header.match_id, player.player_id)
        row = SeatsRow(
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
        yield astuple(row)


def _event_rows(match: Excerpt[State], stored: list[EventRow]) -> Iterator[Values]:
    """The values of each `EventsRow`. There are millions, so no struct is made for them."""
    match_id, names = match.header.match_id, match.names
    for seq, at, actor, audience, kind, data in msgspec.convert(stored, list[EventRow]):
        player = None if actor is None or actor in _ACTORS else names[actor]
        by, when = _ACTORS.get(actor, "player"), _milliseconds(check_time(at))
        yield match_id, seq, when, kind, by, player, audience, data


def _milliseconds(seconds: float) -> Milliseconds:
    return Milliseconds(round(seconds * 1000))

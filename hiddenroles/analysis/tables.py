"""An archive's tables: the three that all games share and each game's own, with their types."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, islice
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import msgspec
import pandas as pd
import pyarrow as pa
from msgspec.structs import asdict, astuple

from hiddenroles.club.people import People
from hiddenroles.engine.messages import COMMON_EVENTS, GAME_MASTER, HOST, Ending
from hiddenroles.engine.rules import State
from hiddenroles.engine.settings import Setting
from hiddenroles.games.table_names import RELEASED, full_name, setting_cells
from hiddenroles.kit.game import AnyGame
from hiddenroles.kit.tables import Excerpt, Milliseconds, Row, Table
from hiddenroles.store import sources as logs
from hiddenroles.store.rows import EventRow, check_time
from hiddenroles.store.sources import ALWAYS_READ, EventTypes, Source

TEXT, INTEGER, NUMBER, BOOLEAN, TIME = "str", "Int64", "float64", "boolean", "datetime64[ms, UTC]"
Kind = str | tuple[str, ...]
"""A pandas dtype, or the values of a category."""
Columns = Mapping[str, Kind]
Values = tuple[object, ...] | dict[str, object]
"""One row: its values in the columns' order, or by their names."""

_KINDS: dict[object, Kind] = {int: INTEGER, float: NUMBER, bool: BOOLEAN, Milliseconds: TIME}
_ARROW: dict[Kind, pa.DataType] = {
    TEXT: pa.large_string(),
    INTEGER: pa.int64(),
    NUMBER: pa.float64(),
    BOOLEAN: pa.bool_(),
    TIME: pa.timestamp("ms", "UTC"),
}
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_CONVERTED_AT_ONCE = 2_000
SHARED = ("matches", "seats", "events")
BATCH_ROWS = 30_000
Batch = dict[str, pa.Table]
"""Some matches' rows of every table, by the table's name."""
_Log = list[EventRow]
"""A match's events as they are stored."""
_Disguise = Callable[[Source, Excerpt[State], _Log], tuple[Excerpt[State], _Log]]
_ACTORS = {None: None, HOST: "host", GAME_MASTER: "game_master"}


def columns_of(row: type[Row]) -> dict[str, Kind]:
    return {field.name: _kind(field.type) for field in msgspec.structs.fields(row)}


def setting_kind(setting: Setting) -> Kind:
    return TEXT if setting.lengths else setting.choices or (INTEGER if setting.numbers else BOOLEAN)


def _kind(annotation: object) -> Kind:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return arguments[1] if isinstance(arguments[1], tuple) else _kind(arguments[0])
    if origin is Literal:
        return arguments if isinstance(arguments[0], str) else _kind(type(arguments[0]))
    if origin in (Union, UnionType):
        return _kind(next(each for each in arguments if each is not NoneType))
    return _KINDS.get(annotation, TEXT)


def as_arrow(columns: Columns, rows: Iterable[Values]) -> pa.Table:
    """Convert rows a batch at a time, so that they are never all in memory as Python objects."""
    schema = pa.schema((name, _ARROW.get(kind, pa.string())) for name, kind in columns.items())
    batches, rest = [], iter(rows)
    while batch := list(islice(rest, _CONVERTED_AT_ONCE)):
        batches.append(pa.RecordBatch.from_struct_array(pa.array(batch, pa.struct(schema))))
    return pa.Table.from_batches(batches, schema)


def parquet_schema(columns: Columns) -> pa.Schema:
    """The schema from which pandas reads a frame's types back."""
    schema = pa.Schema.from_pandas(as_frame(columns, as_arrow(columns, ())), preserve_index=False)
    category = pa.dictionary(pa.int32(), pa.string())  # The same for every batch of rows.
    fields = [f.with_type(category) if isinstance(columns[f.name], tuple) else f for f in schema]
    return pa.schema(fields, schema.metadata)


def as_frame(columns: Columns, table: pa.Table) -> pd.DataFrame:
    """Convert a table to a frame. It frees the table's columns as it goes, to lower the peak."""
    categories = {name: kind for name, kind in columns.items() if isinstance(kind, tuple)}
    frame = table.to_pandas(
        types_mapper=_NULLABLE.get, categories=[*categories], self_destruct=True, use_threads=False
    )
    for name, declared in categories.items():
        # A stored value that its game no longer declares is kept.
        values = dict.fromkeys([*declared, *frame[name].cat.categories])
        frame[name] = frame[name].cat.set_categories(list(values))
    return frame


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
    rows: Callable[[Excerpt[State], _Log], Iterable[Values]]
    """Takes an excerpt of the match's `events`, and those events as they are stored."""
    events: EventTypes | None
    """The types of event that it needs. None for all, of which only `ALWAYS_READ` are decoded."""
    game: AnyGame | None = None
    """None for a shared table."""

    def read(self, sources: Iterable[Source]) -> pd.DataFrame:
        def rows(source: Source, stored: _Log) -> Iterable[Values]:
            needed = stored if self.events else [row for row in stored if row[4] in ALWAYS_READ]
            return self.rows(logs.excerpt(source, needed), stored)

        own = (source for source in sources if self.game in (None, source.header.game))
        table = as_arrow(self.columns, logs.read_matches(own, rows, self.events))
        return as_frame(self.columns, table)

    def rows_from_whole(self, match: Excerpt[State], stored: _Log) -> Iterable[Values]:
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
    tables: Mapping[str, ArchiveTable], sources: Iterable[Source], disguise: _Disguise | None = None
) -> Iterator[Batch]:
    """Every table in one pass, a batch at a time. A damaged match is left out of them all."""

    def rows(source: Source, stored: _Log) -> list[list[list[Values]]]:
        match = logs.whole_excerpt(source, stored)
        if disguise:
            match, stored = disguise(source, match, stored)
        return [[list(table.rows_from_whole(match, stored)) for table in tables.values()]]

    def batch(matches: list[list[list[Values]]]) -> Batch:
        return {
            name: as_arrow(table.columns, chain.from_iterable(parts))
            for (name, table), *parts in zip(tables.items(), *matches, strict=True)
        }

    waiting, size = [], 0
    for match in logs.read_matches(sources, rows):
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
    matches = _match_columns(games), partial(_match_rows, people, titles)
    seats = columns_of(SeatsRow) | {"role": roles}, partial(_seat_rows, people)
    tables = {
        "matches": ArchiveTable(*matches, lambda game: game.tables.match_events),
        "seats": ArchiveTable(*seats, lambda game: game.tables.seat_events),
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
    def rows(match: Excerpt[State], _stored: _Log) -> Iterable[Values]:
        return map(astuple, table.rows(match))

    return ArchiveTable(columns_of(table.row), rows, lambda _game: table.events, game)


def _match_rows(
    people: People, titles: Mapping[str, str | None], match: Excerpt[State], _stored: _Log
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


def _seat_rows(people: People, match: Excerpt[State], _stored: _Log) -> Iterator[Values]:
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


def _event_rows(match: Excerpt[State], stored: _Log) -> Iterator[Values]:
    """The values of each `EventsRow`. There are millions, so no struct is made for them."""
    match_id, names = match.header.match_id, match.names
    for seq, at, actor, audience, kind, data in msgspec.convert(stored, list[EventRow]):
        player = None if actor is None or actor in _ACTORS else names[actor]
        by, when = _ACTORS.get(actor, "player"), _milliseconds(check_time(at))
        yield match_id, seq, when, kind, by, player, audience, data


def _milliseconds(seconds: float) -> Milliseconds:
    return Milliseconds(round(seconds * 1000))

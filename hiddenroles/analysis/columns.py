"""Every table's columns and their types, and reading a table as a typed frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Literal, get_args, get_origin

import msgspec
import pandas as pd
import pyarrow as pa

from hiddenroles.analysis import rows
from hiddenroles.club.people import People
from hiddenroles.games import GAMES
from hiddenroles.kit.tables import Milliseconds, Row
from hiddenroles.store.sources import Source

TEXT, INTEGER, NUMBER, BOOLEAN, TIME = "str", "Int64", "float64", "boolean", "datetime64[ms, UTC]"
Kind = str | tuple[str, ...]
"""A pandas dtype, or the values of a category."""
Values = tuple[object, ...]

_ARROW = {
    INTEGER: pa.int64(),
    NUMBER: pa.float64(),
    BOOLEAN: pa.bool_(),
    TIME: pa.timestamp("ms", "UTC"),
}
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_BATCH_ROWS = 2_000


_KINDS: dict[object, Kind] = {
    str: TEXT,
    int: INTEGER,
    float: NUMBER,
    bool: BOOLEAN,
    Milliseconds: TIME,
}


def _kind(annotation: object) -> Kind:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return tuple(arguments[1])
    if origin is Literal:
        return arguments
    return _kind(arguments[0]) if origin else _KINDS[annotation]  # A union is one with None.


def _columns(row: type[Row]) -> dict[str, Kind]:
    return {field.name: _kind(field.type) for field in msgspec.structs.fields(row)}


_SETTING_COLUMNS: dict[str, Kind] = {
    name: TEXT if setting.lengths else setting.choices or (INTEGER if setting.numbers else BOOLEAN)
    for name, setting in rows.SETTINGS.items()
}
GAME_TABLES = {table.name: (game, table) for game in GAMES.values() for table in game.tables.own}
TABLES: dict[str, dict[str, Kind]] = {
    "matches": _columns(rows.MatchRow) | _SETTING_COLUMNS | _columns(rows.MatchRowEnd),
    "seats": _columns(rows.SeatRow),
    **{name: _columns(table.row) for name, (_game, table) in GAME_TABLES.items()},
    "events": _columns(rows.EventLogRow),
}


def read_table(name: str, sources: Sequence[Source], people: People) -> pd.DataFrame:
    if name == "matches":
        return _frame(name, rows.matches(sources, people))
    shared: dict[str, Callable[[Sequence[Source]], Iterable[Row]]] = {
        "seats": partial(rows.seats, people=people),
        "events": rows.events,
    }
    found = shared[name](sources) if name in shared else rows.of_game(sources, *GAME_TABLES[name])
    return _frame(name, map(msgspec.structs.astuple, found))


def _frame(table: str, values: Iterable[Values]) -> pd.DataFrame:
    """Rows become a typed frame a batch at a time, so they are never all in memory as tuples."""
    columns = TABLES[table]
    schema = pa.schema(
        (name, _ARROW.get(kind, pa.large_string()) if isinstance(kind, str) else pa.string())
        for name, kind in columns.items()
    )
    categories = {name: kind for name, kind in columns.items() if isinstance(kind, tuple)}
    # `self_destruct` frees each column once pandas has it, which lowers the peak.
    typed = pa.Table.from_batches(_batches(iter(values), schema), schema).to_pandas(
        types_mapper=_NULLABLE.get,
        categories=list(categories),
        self_destruct=True,
        use_threads=False,
    )
    return typed.assign(
        **{name: typed[name].cat.set_categories(values) for name, values in categories.items()}
    )


def _batches(values: Iterator[Values], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    while batch := list(islice(values, _BATCH_ROWS)):
        yield pa.RecordBatch.from_struct_array(pa.array(batch, pa.struct(schema)))

"""The types of a table's columns, and turning its rows into typed data."""

from collections.abc import Iterable, Mapping
from itertools import islice
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import msgspec
import pandas as pd
import pyarrow as pa

from hiddenroles.engine.settings import Setting
from hiddenroles.kit.tables import Milliseconds, Row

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
_BATCH_ROWS = 2_000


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
    while batch := list(islice(rest, _BATCH_ROWS)):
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
        types_mapper=_NULLABLE.get,
        categories=list(categories),
        self_destruct=True,
        use_threads=False,
    )
    for name, declared in categories.items():
        # A stored value that its game no longer declares is kept.
        values = dict.fromkeys([*declared, *frame[name].cat.categories])
        frame[name] = frame[name].cat.set_categories(list(values))
    return frame

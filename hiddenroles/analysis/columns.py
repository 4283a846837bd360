"""Each table's columns and their types. docs/data-dictionary.md says what they mean."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, get_args

import msgspec
import pandas as pd
import pyarrow as pa
from msgspec import inspect

from hiddenroles.engine.messages import COMMON_EVENTS, Ending
from hiddenroles.games import GAMES
from hiddenroles.games.insider import messages as insider
from hiddenroles.games.rozvrat import messages as rozvrat
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES

TEXT, INTEGER, NUMBER, BOOLEAN, TIME = "str", "Int64", "float64", "boolean", "datetime64[ms, UTC]"
Kind = str | tuple[str, ...]
"""A pandas dtype, or the values of a category."""
Row = tuple[Any, ...]

_ARROW = {
    INTEGER: pa.int64(),
    NUMBER: pa.float64(),
    BOOLEAN: pa.bool_(),
    TIME: pa.timestamp("ms", "UTC"),
}
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_BATCH_ROWS = 2_000


def _setting_kind(kind: inspect.Type) -> Kind:
    match kind:
        case inspect.UnionType():
            return _setting_kind(kind.types[0])
        case inspect.LiteralType():
            return tuple(map(str, kind.values))
    return {inspect.BoolType: BOOLEAN, inspect.IntType: INTEGER}.get(type(kind), TEXT)


SETTINGS = {
    field.name: _setting_kind(inspect.type_info(field.type))
    for game in GAMES.values()
    for field in msgspec.structs.fields(game.settings)
}
EVENT_TYPES = tuple(
    str(event.__struct_config__.tag) for event in (*COMMON_EVENTS, *insider.EVENTS, *rozvrat.EVENTS)
)

TABLES: dict[str, dict[str, Kind]] = {
    "matches": {
        "match_id": TEXT,
        "session_id": TEXT,
        "room": TEXT,
        "game": tuple(GAMES),
        "started_at": TIME,
        "ended_at": TIME,
        "players": INTEGER,
        "bots": INTEGER,
        "simulated": BOOLEAN,
        "ending": get_args(Ending),
        "rounds": INTEGER,
        **SETTINGS,
    },
    "seats": {
        "match_id": TEXT,
        "seat": INTEGER,
        "player": TEXT,
        "player_id": TEXT,
        "bot": TEXT,
        "role": get_args(insider.Role),
        "won": BOOLEAN,
        "eliminated_round": INTEGER,
        "left": BOOLEAN,
        "started_as": TEXT,
        "colour": INTEGER,
    },
    "insider": {
        "match_id": TEXT,
        "word": TEXT,
        "category": CATEGORIES,
        "difficulty": DIFFICULTIES,
        "words_changed": INTEGER,
        "discarded": get_args(insider.Role),
        "guessed": BOOLEAN,
        "guesser": TEXT,
        "guess_seconds": NUMBER,
        "deciding_vote": ("none", *get_args(insider.Poll)),
        "majority": BOOLEAN,
        "accused": TEXT,
        "correct": BOOLEAN,
    },
    "answers": {
        "match_id": TEXT,
        "seconds": NUMBER,
        "asker": TEXT,
        "answer": get_args(insider.Reply),
    },
    "votes": {
        "match_id": TEXT,
        "vote": get_args(insider.Poll),
        "player": TEXT,
        "choice": TEXT,
        "opened": BOOLEAN,
    },
    "actions": {
        "match_id": TEXT,
        "round": INTEGER,
        "player": TEXT,
        "action": rozvrat.ACTIONS,
        "target": TEXT,
        "risky": BOOLEAN,
        "see_mode": get_args(rozvrat.SeeMode),
        "blocks": rozvrat.ACTIONS,
        "default": BOOLEAN,
        "blocked": BOOLEAN,
        "dice": TEXT,
        "answer": INTEGER,
        "success": BOOLEAN,
        "amount": INTEGER,
        "stopped": INTEGER,
        "until": INTEGER,
        "secrets": INTEGER,
        "needed": INTEGER,
        "chance": NUMBER,
    },
    "holdings": {
        "match_id": TEXT,
        "round": INTEGER,
        "holder": TEXT,
        "subject": TEXT,
        "secrets": INTEGER,
    },
    "events": {
        "match_id": TEXT,
        "seq": INTEGER,
        "at": TIME,
        "type": EVENT_TYPES,
        "actor": ("player", "host", "game_master"),
        "player": TEXT,
        "audience": TEXT,
        "data": TEXT,
    },
}


def frame(table: str, rows: Iterable[Row]) -> pd.DataFrame:
    """Rows become a typed frame a batch at a time, so they are never all in memory as tuples."""
    columns = TABLES[table]
    schema = pa.schema(
        (name, _ARROW.get(kind, pa.large_string()) if isinstance(kind, str) else pa.string())
        for name, kind in columns.items()
    )
    categories = {name: kind for name, kind in columns.items() if isinstance(kind, tuple)}
    # `self_destruct` frees each column once pandas has it, which lowers the peak.
    typed = pa.Table.from_batches(_batches(iter(rows), schema), schema).to_pandas(
        types_mapper=_NULLABLE.get,
        categories=list(categories),
        self_destruct=True,
        use_threads=False,
    )
    return typed.assign(
        **{name: typed[name].cat.set_categories(values) for name, values in categories.items()}
    )


def _batches(rows: Iterator[Row], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    while batch := list(islice(rows, _BATCH_ROWS)):
        yield pa.RecordBatch.from_struct_array(pa.array(batch, pa.struct(schema)))

"""Finding the open values in any game's events: texts and measurements, and no number or label.

An event's declared types tell them apart. A `Literal` is the game's own label, and a `str` may
have been typed.
"""

import dataclasses
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from typing import TypeVar, cast

from msgspec import Struct, inspect
from msgspec.structs import replace

from hiddenroles.engine.messages import COMMON_EVENTS, Event
from hiddenroles.engine.parsing import leaves_of, seat_text_fields
from hiddenroles.kit.game import AnyGame

E = TypeVar("E", bound=Event)
_CLOSED = inspect.IntType, inspect.BoolType, inspect.NoneType, inspect.LiteralType, inspect.EnumType


def with_open_values(event: E, change: Callable[[object], object]) -> E:
    """The event with each open value changed, however deep it lies."""
    return cast(E, _changed(event, change, frozenset()))


def with_seat_texts(event: E, reword: Callable[[str], str]) -> E:
    """The event with each `SeatText` reworded."""

    def change(value: object) -> object:
        return reword(value) if isinstance(value, str) else value

    kind = type(event)
    fields = {name: _open_fields(kind)[name] for name in seat_text_fields(kind)}
    return replace(
        event, **{n: _changed(getattr(event, n), change, own) for n, own in fields.items()}
    )


@cache
def types_with_text(game: AnyGame) -> tuple[str, ...]:
    return tuple(
        str(kind.__struct_config__.tag)
        for kind in (*COMMON_EVENTS, *game.rules.events)
        for leaves in [leaves_of(inspect.type_info(kind), set())]
        if any(isinstance(leaf, inspect.StrType | inspect.AnyType) for leaf in leaves)
    )


def _changed(
    value: object, change: Callable[[object], object], labels: frozenset[object]
) -> object:
    def inner(part: object) -> object:
        return _changed(part, change, labels)

    if isinstance(value, Struct):
        fields = _open_fields(type(value)).items()
        parts = {name: _changed(getattr(value, name), change, own) for name, own in fields}
        return replace(value, **parts) if parts else value
    if isinstance(value, dict):
        return {inner(key): inner(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        remake: Callable[[Iterator[object]], object] = getattr(value, "_make", type(value))
        return remake(map(inner, value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = {f.name: inner(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return dataclasses.replace(value, **parts)
    is_label = isinstance(value, str) and value in labels
    return value if is_label or value is None or isinstance(value, int | Enum) else change(value)


@cache
def _open_fields(kind: type[Struct]) -> dict[str, frozenset[object]]:
    """The fields that can hold an open value, each with the labels that it can hold too."""
    found: dict[str, frozenset[object]] = {}
    for field in cast(inspect.StructType, inspect.type_info(kind)).fields:
        leaves = list(leaves_of(field.type, set()))
        if not all(isinstance(leaf, _CLOSED) for leaf in leaves):
            literals = (leaf for leaf in leaves if isinstance(leaf, inspect.LiteralType))
            found[field.name] = frozenset(value for each in literals for value in each.values)
    return found

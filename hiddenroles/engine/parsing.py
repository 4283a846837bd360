"""Between JSON and typed values. The rules number the seats, and JSON has the nicknames."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from numbers import Integral
from typing import Annotated, Any, SupportsInt, TypeGuard, TypeVar, overload

import msgspec
from msgspec import Meta, inspect, to_builtins

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity

T = TypeVar("T")
JsonObject = dict[str, object]
_Change = Callable[[object], object]
SeatNumber = Annotated[int, Meta(extra={"is_seat": True})]
"""A player's seat, from 0. A field of this type has their nickname in JSON and in sentences."""
SeatText = Annotated[str, Meta(extra={"is_seat_text": True})]
"""A field of an event for a text that the event's `seat` typed. It is erased with that person."""
_SEAT_TEXT = inspect.type_info(SeatText)


@overload
def convert(body: object, kind: type[T]) -> T: ...
@overload
def convert(body: object, kind: object) -> Any: ...
def convert(body: object, kind: object) -> object:
    """Untrusted JSON as a value of `kind`, which may be a union, or a refusal with the cause."""
    try:
        return msgspec.convert(body, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        detail = str(error)[:200]
        raise Refusal("bad_request", "The request is malformed: {detail}", detail=detail) from None


def shown(value: object) -> str:
    """A user's value, cut short enough for a refusal."""
    return repr(value)[:120]


def not_a_dict(name: str, given: object) -> Refusal:
    return Refusal("bad_request", "{name} is a dict, not {given}.", name=name, given=shown(given))


def is_whole(value: object, least: float, most: float) -> TypeGuard[SupportsInt]:
    """Whether it is a whole number in the range. NumPy's integers count, and True does not."""
    return type(value) is not bool and isinstance(value, Integral) and least <= int(value) <= most


def read_seed(seed: object) -> int | None:
    if seed is None:
        return None
    if not is_whole(seed, float("-inf"), float("inf")):
        raise Refusal("bad_request", "A seed is a whole number, not {given}.", given=shown(seed))
    return int(seed)


def with_nicknames(value: object, names: Sequence[str], without: Iterable[str] = ()) -> JsonObject:
    """A message or a dataclass as JSON, `without` some of its fields."""

    def nickname(seat: object) -> object:
        return names[seat] if isinstance(seat, int) else seat

    body: JsonObject = to_builtins(value)
    for name in without:
        del body[name]
    return _in_fields(body, type(value), nickname)


def read_with_nicknames(body: Mapping[str, object], kind: type[T], names: Sequence[str]) -> T:
    """A message from its JSON, with a seat for each nickname. Refuses a stranger."""
    return convert(_in_fields(body, kind, lambda name: seat_named(name, names)), kind)


def seat_named(name: object, names: Sequence[str]) -> int:
    if isinstance(name, str):
        if name in names:
            return names.index(name)
        wanted = identity(name)
        for seat, known in enumerate(names):
            if identity(known) == wanted:
                return seat
    raise Refusal("unknown_player", "Nobody in this match has that nickname.")


@cache
def fields_of(kind: type) -> tuple[inspect.Field, ...]:
    return getattr(inspect.type_info(kind), "fields", ())


def leaves_of(kind: inspect.Type, seen: set[int]) -> Iterator[inspect.Type]:
    """The plain types that a type is made of. A `SeatText` also comes as itself."""
    if id(kind) in seen:
        return
    seen.add(id(kind))
    parts = [field.type for field in getattr(kind, "fields", ())]
    parts += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
    names = "type", "item_type", "key_type", "value_type"
    parts += [getattr(kind, name) for name in names if hasattr(kind, name)]
    if isinstance(kind, inspect.TypedDictType):
        yield inspect.LiteralType(tuple(field.name for field in kind.fields))
    if kind == _SEAT_TEXT:
        yield kind
    for part in parts:
        yield from leaves_of(part, seen)
    if not parts:
        yield kind


def seat_text_fields(kind: type) -> list[str]:
    """The names of an event's fields that hold a `SeatText`, however deep."""
    return [field.name for field in fields_of(kind) if _SEAT_TEXT in leaves_of(field.type, set())]


@cache
def _field_types(kind: type) -> dict[str, inspect.Type]:
    return {field.encode_name: field.type for field in fields_of(kind)}


def _in_fields(body: Mapping[str, object], kind: type, change: _Change) -> JsonObject:
    types = _field_types(kind)
    return {name: _changed(part, types.get(name), change) for name, part in body.items()}


def _changed(value: object, kind: inspect.Type | None, change: _Change) -> object:
    """A JSON value of the declared `kind`, with `change` applied to each seat in it."""
    if value is None or kind is None:
        return value
    if isinstance(kind, inspect.Metadata):
        is_seat = kind.extra and "is_seat" in kind.extra
        return change(value) if is_seat else _changed(value, kind.type, change)
    if isinstance(kind, inspect.UnionType):
        if any(value in getattr(each, "values", ()) for each in kind.types):  # A `Literal`.
            return value
        for each in kind.types:
            value = _changed(value, each, change)
    elif isinstance(value, list | tuple):
        if isinstance(kind, inspect.CollectionType):
            items = (_changed(item, kind.item_type, change) for item in value)
            return tuple(items) if isinstance(value, tuple) else list(items)
        kinds = getattr(kind, "item_types", [field.type for field in getattr(kind, "fields", ())])
        if len(kinds) == len(value):
            return [_changed(item, each, change) for item, each in zip(value, kinds, strict=True)]
    elif isinstance(value, dict):
        if isinstance(kind, inspect.DictType):
            return {
                _changed(key, kind.key_type, change): _changed(item, kind.value_type, change)
                for key, item in value.items()
            }
        tag_field = getattr(kind, "tag_field", None)
        if hasattr(kind, "cls") and value.get(tag_field) == getattr(kind, "tag", None):
            return _in_fields(value, kind.cls, change)
    return value

"""From untrusted JSON to typed values, with refusals that name the cause."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, SupportsInt, TypeGuard, TypeVar, overload

import msgspec

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity

T = TypeVar("T")
JsonObject = dict[str, object]


@overload
def convert(body: object, kind: type[T]) -> T: ...
@overload
def convert(body: object, kind: object) -> Any: ...
def convert(body: object, kind: object) -> object:
    """`body` as a value of the type `kind`, which may be a union."""
    try:
        return msgspec.convert(body, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(
            "bad_request", "The request is malformed: {detail}", detail=str(error)[:200]
        ) from None


def shown(value: object) -> str:
    """A user's value, cut short enough for a refusal."""
    return repr(value)[:120]


def not_a_dict(name: str, given: object) -> Refusal:
    return Refusal("bad_request", "{name} is a dict, not {given}.", name=name, given=shown(given))


def with_seats(body: Mapping[str, object], names: Sequence[str], *fields: str) -> JsonObject:
    """A copy of `body` in which the given fields hold seats instead of nicknames."""
    seats = {
        field: seat_named(body[field], names) for field in fields if body.get(field) is not None
    }
    return {**body, **seats}


def with_names(body: Mapping[str, object], names: Sequence[str], *fields: str) -> JsonObject:
    """The reverse of `with_seats`."""
    return {**body, **{f: names[seat] for f in fields if isinstance(seat := body.get(f), int)}}


def seat_named(name: object, names: Sequence[str]) -> int:
    if isinstance(name, str):
        if name in names:
            return names.index(name)
        wanted = identity(name)
        for seat, known in enumerate(names):
            if identity(known) == wanted:
                return seat
    raise Refusal("unknown_player", "Nobody in this match has that nickname.")


def is_whole(value: object, least: float, most: float) -> TypeGuard[SupportsInt]:
    """Whether it is a whole number in the range. NumPy's integers count, and True does not."""
    return type(value) is not bool and isinstance(value, Integral) and least <= int(value) <= most


def read_seed(seed: object) -> int | None:
    if seed is None:
        return None
    if not is_whole(seed, float("-inf"), float("inf")):
        raise Refusal("bad_request", "A seed is a whole number, not {given}.", given=shown(seed))
    return int(seed)

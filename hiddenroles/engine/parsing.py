"""From untrusted JSON to typed values, with refusals that name the cause."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, overload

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

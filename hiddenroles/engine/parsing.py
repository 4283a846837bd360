"""From untrusted JSON to typed values, with refusals that name the cause."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity

Seconds = Annotated[int, Meta(ge=1, le=3600)]
T = TypeVar("T", bound=Struct)


def convert(body: object, kind: Any) -> Any:
    try:
        return msgspec.convert(body, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(
            "bad_request", "The request is malformed: {detail}", detail=str(error)[:200]
        ) from None


def read_settings(kind: type[T], given: Mapping[str, Any]) -> T:
    fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
    for name, value in given.items():
        if name not in fields:
            raise Refusal(
                "bad_settings",
                "There is no setting “{name}”. Choose from: {valid}.",
                name=name[:40],
                valid=", ".join(fields),
            )
        try:
            msgspec.convert(value, fields[name])
        except (msgspec.ValidationError, UnicodeError):
            valid = _valid_values(inspect.type_info(fields[name]))
            raise Refusal(
                "bad_settings", "The setting “{name}” takes: {valid}.", name=name, valid=valid
            ) from None
    return msgspec.convert(given, kind)


def _valid_values(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return ", ".join(map(_valid_values, kind.types))
        case inspect.IntType():
            return f"{kind.ge}–{kind.le}"
        case inspect.LiteralType():
            return ", ".join(map(str, kind.values))
        case inspect.BoolType():
            return "true, false"
    return "null"


def with_seats(body: Mapping[str, Any], names: Sequence[str], *fields: str) -> dict[str, Any]:
    """A copy of `body` in which the given fields hold seats instead of nicknames."""
    seats = {field: _seat(body[field], names) for field in fields if body.get(field) is not None}
    return {**body, **seats}


def with_names(body: Mapping[str, Any], names: Sequence[str], *fields: str) -> dict[str, Any]:
    """The reverse of `with_seats`."""
    return {**body, **{f: names[body[f]] for f in fields if body.get(f) is not None}}


def _seat(name: object, names: Sequence[str]) -> int:
    if isinstance(name, str):
        if name in names:
            return names.index(name)
        wanted = identity(name)
        for seat, known in enumerate(names):
            if identity(known) == wanted:
                return seat
    raise Refusal("unknown_player", "Nobody in this match has that nickname.")

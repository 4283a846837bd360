"""From untrusted JSON to typed values, with refusals that name the cause."""

from numbers import Integral
from typing import Any, SupportsInt, TypeGuard, TypeVar, overload

import msgspec

from hiddenroles.engine.refusal import Refusal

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

"""Random words, and random moves built from their types, for trying what no option lists."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

import msgspec
from msgspec import inspect

from hiddenroles.engine import messages as m
from hiddenroles.engine.parsing import fields_of
from hiddenroles.engine.rules import Move

WORDS = 4
"""So few that a typed word is often the drawn one, and in a twin is not."""


def made_up_word(rng: Random) -> str:
    return f"word {rng.randrange(WORDS)}"


def made_up_moves(kinds: Iterable[type[m.Command]], seats: range, rng: Random) -> Iterator[Move]:
    """One move of each type that has only plain fields."""
    for kind in kinds:
        given = (field for field in fields_of(kind) if field.required or rng.random() < 0.7)
        body = {field.encode_name: _made_up(field.type, seats, rng) for field in given}
        with suppress(msgspec.ValidationError):
            yield msgspec.convert(body, kind)


def _made_up(kind: inspect.Type, seats: range, rng: Random) -> object:
    match kind:
        case inspect.UnionType():
            return _made_up(rng.choice(kind.types), seats, rng)
        case inspect.Metadata():
            return _made_up(kind.type, seats, rng)
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.IntType():
            return (kind.ge or 0) + rng.choice(seats)
        case inspect.StrType():
            return made_up_word(rng)
        case inspect.BoolType():
            return rng.random() < 0.5
    return None

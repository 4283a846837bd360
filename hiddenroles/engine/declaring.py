"""Errors in a game's declaration, which suggest the name that was meant."""

from collections.abc import Iterable
from difflib import get_close_matches
from inspect import signature
from typing import Self


class BrokenGame(TypeError):
    """A game is declared wrongly. The message is for its programmer, so it is not translated."""


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence with the known name that is closest to `given`, or else with all of them."""
    names = sorted(known)
    close = get_close_matches(given, names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(names)}."


class Declaration:
    """The base of the dataclasses that an author fills in. It explains an unknown keyword."""

    __slots__ = ()

    def __new__(cls, *values: object, **named: object) -> Self:
        known = list(signature(cls.__init__).parameters)[1:] if named else []
        for name in sorted(named.keys() - known):
            raise BrokenGame(f"{cls.__name__} has no field {name!r}. {suggestion(name, known)}")
        return super().__new__(cls)

"""What a bot is, and the one bot that can play any game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from random import Random
from typing import Any, ClassVar


class Bot(ABC):
    """One player in one match. It passes the same gate as a phone."""

    name: ClassVar[str]
    """The class's name in lower case, unless it sets another."""

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @abstractmethod
    def choose(self, view: Any, options: Sequence[Any], rng: Random) -> Any:
        """Return one of `options`. Only read `view`, and take all chance from `rng`."""


class RandomBot(Bot):
    """One of the open types of move, uniformly, then one option of that type."""

    name = "random"

    def choose(self, view: Any, options: Sequence[Any], rng: Random) -> Any:
        by_type: dict[str, list[Any]] = {}
        for kind, moves in groupby(options, attrgetter("type")):
            by_type.setdefault(kind, []).extend(moves)
        return rng.choice(rng.choice(list(by_type.values())))

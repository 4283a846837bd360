"""A room's deck. No word comes up twice until all have."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from hiddenroles.i18n import Language
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES, builtin_deck


class Deck(Struct, frozen=True):
    """Which words a room draws from. It holds none of them, since it is projected."""

    language: Language
    categories: tuple[str, ...] = CATEGORIES
    difficulties: tuple[str, ...] = DIFFICULTIES
    own_words: int = 0
    """The length of the host's own list, if that is in use."""
    title: str = ""

    def builtin_words(self) -> list[str]:
        return [
            word.text
            for word in builtin_deck(self.language)
            if word.category in self.categories and word.difficulty in self.difficulties
        ]

    @property
    def size(self) -> int:
        return self.own_words or len(self.builtin_words())


def draw(words: Sequence[str], used: tuple[str, ...], rng: Random) -> tuple[str, tuple[str, ...]]:
    """A fresh word, and the used ones after it."""
    seen = set(used)
    fresh = [word for word in words if word.casefold() not in seen]
    if not fresh:
        fresh = [word for word in words if word.casefold() != used[-1]] or list(words)
        reshuffled = {word.casefold() for word in words}
        used = tuple(word for word in used if word not in reshuffled)
    word = rng.choice(fresh)
    return word, (*used, word.casefold())

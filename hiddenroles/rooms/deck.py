"""A room's deck. No word comes up twice until all have."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hiddenroles.engine.rules import PublicDeck
from hiddenroles.i18n import Language
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES, builtin_deck

ENOUGH_TO_HIDE = 50
"""The fewest words among which another room's word is avoided. Fewer would give it away."""
FEWEST_FOR_BOTS = 5
"""The fewest known words that make a match with bots, with its changes of the word."""


class PlayedWords(NamedTuple):
    """The words that have come up in all the rooms of a data folder, in lower case."""

    ended: Sequence[str] = ()
    """The words of ended matches, oldest first."""
    running: Collection[str] = ()


class Deck(Struct, frozen=True):
    """Which words a room draws from. It holds none of them, since it is projected."""

    language: Language
    categories: tuple[str, ...] = CATEGORIES
    difficulties: tuple[str, ...] = DIFFICULTIES
    own_words: int = 0
    """The length of the host's own list, if that is in use."""
    title: str = ""
    language_chosen: bool = False
    """Whether the host picked the language. Until then it follows the room's."""
    school: bool = False
    """Whether the built-in deck keeps to the words that are model-labelled as fit for school."""

    def builtin_words(self) -> list[str]:
        return [
            word.text
            for word in builtin_deck(self.language, self.school)
            if word.category in self.categories and word.difficulty in self.difficulties
        ]

    @property
    def public(self) -> PublicDeck:
        if self.own_words:
            return PublicDeck(self.language)
        return PublicDeck(self.language, self.categories, self.difficulties, self.school)

    @property
    def size(self) -> int:
        return self.own_words or len(self.builtin_words())

    def for_bots(self, known: Collection[str]) -> "BotsDeck":
        """The known words of this choice. If too few, of any difficulty, and then any category."""
        deck = BotsDeck(
            self.language, self.categories, self.difficulties, school=self.school,
            known=frozenset(known),
        )  # fmt: skip
        return _wide_enough(deck)


class BotsDeck(Deck, frozen=True):
    """The deck while bots are at the table. It is never stored."""

    known: frozenset[str] = frozenset()
    is_widened: bool = False
    """Whether it goes beyond the host's choice, of which the bots know too few words."""

    def builtin_words(self) -> list[str]:
        return [word for word in super().builtin_words() if word in self.known]


@lru_cache(maxsize=64)  # Every move asks for the deck in force.
def _wide_enough(deck: BotsDeck) -> BotsDeck:
    for wider in {"difficulties": DIFFICULTIES}, {"categories": CATEGORIES}:
        if deck.size < FEWEST_FOR_BOTS:
            deck = replace(deck, is_widened=True, **wider)
    return deck


def draw(
    words: Sequence[str], used: tuple[str, ...], played: PlayedWords, rng: Random
) -> tuple[str, tuple[str, ...]]:
    """Draw a fresh word. Return it, and this room's used words with it added."""
    seen = set(used)
    fresh = [word for word in words if word.casefold() not in seen]
    if not fresh:
        fresh = [word for word in words if word.casefold() != used[-1]] or list(words)
        reshuffled = {word.casefold() for word in words}
        used = tuple(word for word in used if word not in reshuffled)
    fresh = _least_played(fresh, played.ended)
    word = rng.choice(fresh)
    if word.casefold() in played.running:
        idle = [other for other in fresh if other.casefold() not in played.running]
        word = rng.choice(idle) if len(idle) >= ENOUGH_TO_HIDE else word
    return word, (*used, word.casefold())


def _least_played(words: list[str], ended: Sequence[str]) -> list[str]:
    """The words that have never come up, or else the half that came up longest ago."""
    last = {word: at for at, word in enumerate(ended)}
    if never := [word for word in words if word.casefold() not in last]:
        return never
    return sorted(words, key=lambda word: last[word.casefold()])[: (len(words) + 1) // 2]

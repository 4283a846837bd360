"""The built-in decks. All their labels are model-labelled."""

import csv
from functools import cache
from importlib.resources import files
from random import Random

from msgspec import Struct

from hiddenroles.engine.text import identity
from hiddenroles.i18n import LANGUAGES, N_

CATEGORY_LABELS = {
    "animals": N_("Animals"),
    "nature": N_("Nature"),
    "food": N_("Food"),
    "home": N_("Home"),
    "clothes": N_("Clothes"),
    "body": N_("The body"),
    "people": N_("People"),
    "places": N_("Places"),
    "transport": N_("Transport"),
    "leisure": N_("Sport and play"),
    "culture": N_("School and culture"),
    "tools": N_("Tools and technology"),
    "fantasy": N_("Tales and history"),
}
DIFFICULTY_LABELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
CATEGORIES, DIFFICULTIES = tuple(CATEGORY_LABELS), tuple(DIFFICULTY_LABELS)


class Word(Struct, frozen=True, omit_defaults=True):
    text: str
    category: str | None = None
    difficulty: str | None = None


@cache
def builtin_deck(language: str, school: bool = False) -> tuple[Word, ...]:
    """A language's words, or only those that are fit for school."""
    text = (files("hiddenroles.words") / "decks" / f"{language}.csv").read_text(encoding="utf-8")
    _header, *rows = csv.reader(text.splitlines())
    return tuple(Word(*row) for *row, fit in rows if fit == "yes" or not school)


@cache
def builtin_words() -> frozenset[str]:
    """The words of every language's deck."""
    return frozenset(word.text for language in LANGUAGES for word in builtin_deck(language))


def labels_of(text: str) -> tuple[str | None, str | None]:
    """A word's category and difficulty. Each is None unless all decks that have it agree."""
    same = _words_by_identity().get(identity(text), [])
    categories, levels = {word.category for word in same}, {word.difficulty for word in same}
    return (
        categories.pop() if len(categories) == 1 else None,
        levels.pop() if len(levels) == 1 else None,
    )


@cache
def _words_by_identity() -> dict[str, list[Word]]:
    found: dict[str, list[Word]] = {}
    for language in LANGUAGES:
        for word in builtin_deck(language):
            found.setdefault(identity(word.text), []).append(word)
    return found


def draw_word(rng: Random) -> str:
    """A random word of the English deck, for a match that has no room."""
    return rng.choice(builtin_deck("en")).text

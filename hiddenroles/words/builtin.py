"""The built-in decks. Their categories and difficulties are model-labelled."""

import csv
from functools import cache
from importlib.resources import files

from msgspec import Struct

CATEGORIES = (
    "animals", "nature", "food", "home", "clothes", "body", "people",
    "places", "transport", "leisure", "culture", "tools", "fantasy",
)  # fmt: skip
DIFFICULTIES = ("easy", "medium", "hard")


class Word(Struct, frozen=True, omit_defaults=True):
    text: str
    category: str | None = None
    difficulty: str | None = None


@cache
def builtin_deck(language: str) -> tuple[Word, ...]:
    text = (files("hiddenroles.words") / "decks" / f"{language}.csv").read_text(encoding="utf-8")
    _header, *rows = csv.reader(text.splitlines())
    return tuple(Word(*row) for row in rows)

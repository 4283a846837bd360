"""The names that hosts give to columns and to difficulties, in Czech and English."""

import re
import unicodedata

from hiddenroles.engine.text import identity

_COLUMNS = {
    "word": "word words term terms noun nouns secretword slovo slova slovicko slovicka "
    "pojem pojmy vyraz vyrazy hesla tajneslovo",
    "category": "category categories topic theme kategorie tema okruh",
    "difficulty": "difficulty level obtiznost narocnost uroven",
    "other": "id note notes comment hint poznamka poznamky komentar napoveda poradi",
}
_DIFFICULTIES = {
    "easy": "1 easy lehka lehke lehky snadna snadne snadny",
    "medium": "2 medium stredni",
    "hard": "3 hard tezka tezke tezky obtizna obtizne obtizny",
}


def by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in table.items() for name in names.split()}


_COLUMN_BY_NAME = by_name(_COLUMNS)
_DIFFICULTY_BY_NAME = by_name(_DIFFICULTIES)


def column_kind(name: str) -> str | None:
    return _COLUMN_BY_NAME.get(bare_label(name))


def difficulty_named(name: str) -> str | None:
    return _DIFFICULTY_BY_NAME.get(bare_label(name))


def bare_label(name: str) -> str:
    """Strip a label of its case, accents, punctuation and any note in brackets."""
    bare = identity(name[:100]).partition("(")[0]
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", bare))

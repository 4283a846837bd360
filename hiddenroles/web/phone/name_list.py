"""The members whom a join page lists. However large the group, the page stays small."""

from hiddenroles.club.roster import Roster
from hiddenroles.engine.text import plain

MOST_AT_ONCE = 48
MOST_OF_A_LETTER = 150
MOST_LIKE_A_NAME = 24


class NameList:
    """The names to pick from. A long list is shown by first letters, and can be searched."""

    def __init__(self, roster: Roster) -> None:
        self.names = [person.name for person in roster.to_pick_from]
        self.is_long = len(self.names) > MOST_AT_ONCE

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(map(_first_letter, self.names)))[:MOST_AT_ONCE]

    def starting_with(self, letter: str) -> tuple[list[str], int]:
        """A letter's first names, and how many more it has."""
        names = [name for name in self.names if _first_letter(name) == letter]
        return names[:MOST_OF_A_LETTER], len(names[MOST_OF_A_LETTER:])

    def like(self, typed: str) -> list[str]:
        """The names with each typed word: “Anna Malá” for “anna”, and in a long list for “an”."""
        wanted = _words(typed)
        fits = str.startswith if self.is_long else str.__eq__

        def is_like(name: str) -> bool:
            words = _words(name)
            return all(any(fits(word, part) for word in words) for part in wanted)

        return list(filter(is_like, self.names))[:MOST_LIKE_A_NAME] if wanted else []


def _first_letter(name: str) -> str:
    return name[0].upper() if name[0].isalpha() else "#"


def _words(name: str) -> list[str]:
    return plain(name).replace(",", " ").replace("-", " ").split()

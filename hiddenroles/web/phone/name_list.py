"""The members whom a join page lists. However large the group, the page stays small."""

from hiddenroles.club.names import MAX_NAME_LENGTH
from hiddenroles.club.roster import Roster
from hiddenroles.engine.text import plain

MOST_AT_ONCE = 48
MOST_FOUND = 150


class NameList:
    """The names to pick from. A long list is shown by first letters, and can be searched."""

    def __init__(self, roster: Roster) -> None:
        self.names = [person.name for person in roster.to_pick_from]
        self.is_long = len(self.names) > MOST_AT_ONCE

    @property
    def letters(self) -> list[str]:
        return list(dict.fromkeys(map(_first_letter, self.names)))[:MOST_AT_ONCE]

    def starting_with(self, letter: str) -> tuple[list[str], int]:
        return _cut([name for name in self.names if _first_letter(name) == letter])

    def like(self, typed: str) -> tuple[list[str], int]:
        """The names with each typed word: “Anna Malá” for “anna”, and in a long list for “an”."""
        wanted = set(_words(typed[: 2 * MAX_NAME_LENGTH]))
        fits = str.startswith if self.is_long else str.__eq__

        def is_like(name: str) -> bool:
            words = _words(name)
            return all(any(fits(word, part) for word in words) for part in wanted)

        return _cut(list(filter(is_like, self.names)) if wanted else [])


def _cut(names: list[str]) -> tuple[list[str], int]:
    """Those that a page shows, and how many more there are."""
    return names[:MOST_FOUND], len(names[MOST_FOUND:])


def _first_letter(name: str) -> str:
    return name[0].upper() if name[0].isalpha() else "#"


def _words(name: str) -> list[str]:
    return plain(name).replace(",", " ").replace("-", " ").split()

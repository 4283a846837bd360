"""Taking a person's names out of typed text, whatever its letter case and accents."""

import re
from collections.abc import Iterable
from functools import cache

from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure

SHORT_NAME = 3
"""One of at most so many letters counts only as a whole word: Eva is not in Nevada."""


class NameRemover:
    def __init__(self, erasure: Erasure) -> None:
        self._erasure = erasure
        self._names = {plain(name) for name in erasure.names}
        self._in_evening = cache(self._pattern)

    def is_name(self, text: str) -> bool:
        return plain(text) in self._names

    def without_names(self, text: str, session_id: str | None = None) -> str:
        """The text with the label for each name. In their own evenings, a name is a namesake's."""
        if not self._names:
            return text
        letters = [" " if letter.isspace() else plain(letter) for letter in text]
        places = [place for place, folded in enumerate(letters) for _ in folded] + [len(text)]
        pattern, kept = self._in_evening(session_id)
        parts, done = [], 0
        for found in pattern.finditer("".join(letters)):
            start = places[found.start()]
            end = max(places[found.end()], start + 1)
            if found[0] not in kept and (words := self._words_to_go(text, start, end)):
                parts += [text[done : words.start], self._erasure.label] * (words.start >= done)
                done = words.stop
        return "".join(parts) + text[done:]

    def _words_to_go(self, text: str, start: int, end: int) -> range | None:
        """The whole words round a name's letters, since a stump would give the name away.

        "Petrovy" is Petr's, but "petržel" only shares his letters.
        """
        first, last = start, end
        while first and text[first - 1].isalpha():
            first -= 1
        while text[last : last + 1].isalpha():
            last += 1
        is_whole, is_capitalised = (first, last) == (start, end), text[start].isupper()
        is_theirs = is_whole or (first == start and is_capitalised)
        return range(first, last) if is_theirs or text[start:end] in self._erasure.names else None

    def _pattern(self, session_id: str | None) -> tuple[re.Pattern[str], set[str]]:
        kept = {
            plain(other.name)
            for other in self._erasure.namesakes
            if session_id in other.session_ids or not self.is_name(other.name)
        }
        return any_of(self._names | kept), kept


def any_of(plain_names: Iterable[str]) -> re.Pattern[str]:
    """Finds them in `plain` text, the longest first."""

    def written(name: str) -> str:
        is_short = len(name) <= SHORT_NAME and name.isalnum()
        return rf"(?<![^\W_]){re.escape(name)}(?![^\W_])" if is_short else re.escape(name)

    return re.compile("|".join(map(written, sorted(plain_names, key=len, reverse=True))))

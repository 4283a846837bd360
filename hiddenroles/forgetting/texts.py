"""Taking erased names out of typed text, whatever its letter case and accents."""

import re
from collections.abc import Collection
from functools import cache

from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure
from hiddenroles.store.rows import to_json
from hiddenroles.words.builtin import builtin_words


class NameRemover:
    def __init__(self, erasure: Erasure, groups: Collection[str] = ()) -> None:
        """Texts of the `groups` are left alone, except those of the erasure's own group."""
        self._erasure, self._others = erasure, set(groups) - {erasure.home}
        self._names = {plain(form) for n in erasure.names for form in (n, to_json(n)[1:-1])}
        self.without_names = cache(self._without_names)

    def is_name(self, text: str) -> bool:
        return plain(text) in self._names

    def reaches(self, home: str | None) -> bool:
        return bool(self._names) and home not in self._others

    def _without_names(self, text: str, home: str | None = None) -> str:
        """The text with the label for each whole name: "Petr's", but not "Petržel".

        In a namesake's home the name is theirs, and stays. A text with no home may be anyone's.
        """
        if not self.reaches(home):
            return text
        namesakes = self._erasure.namesakes
        kept = {plain(n) for at in ([home] if home else namesakes) for n in namesakes.get(at, ())}
        letters = [" " if letter.isspace() else plain(letter) for letter in text]
        places = [place for place, folded in enumerate(letters) for _ in folded] + [len(text)]
        parts, done = [], 0
        for found in _any_of(self._names | kept).finditer("".join(letters)):
            start = places[found.start()]
            end = max(places[found.end()], start + 1)
            if found[0] not in kept and not self._is_common_noun(text[start:end]):
                parts += [text[done:start], self._erasure.label]
                done = end
        return "".join(parts) + text[done:]

    def _is_common_noun(self, written: str) -> bool:
        """Whether it is a word of the deck, like the "lev" of "mořský lev" when Lev is erased."""
        is_noun = written.islower() and written in builtin_words()
        return is_noun and written not in self._erasure.names


def _any_of(plain_names: Collection[str]) -> re.Pattern[str]:
    """A pattern that finds the names as whole words of `plain` text, the longest first."""

    def whole(name: str) -> str:
        before = r"(?<![^\W_])" if name[:1].isalnum() else ""
        after = r"(?![^\W_])" if name[-1:].isalnum() else ""
        return before + re.escape(name) + after

    return re.compile("|".join(map(whole, sorted(plain_names, key=len, reverse=True))))

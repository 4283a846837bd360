"""Taking a person's names out of typed text, whatever its letter case and accents."""

import re
from collections.abc import Iterable
from functools import cache

from hiddenroles.engine.text import plain
from hiddenroles.forgetting.erasure import Erasure
from hiddenroles.words.builtin import builtin_words


class NameRemover:
    def __init__(self, erasure: Erasure) -> None:
        self._erasure = erasure
        self._names = {plain(name) for name in erasure.names}
        self._in_evening = cache(self._pattern)

    def is_name(self, text: str) -> bool:
        return plain(text) in self._names

    def without_names(self, text: str, session_id: str | None = None) -> str:
        """The text with the label for each whole name: "Petr's", but not "Petržel".

        In a namesake's own evenings, the name is theirs and stays.
        """
        if not self._names:
            return text
        letters = [" " if letter.isspace() else plain(letter) for letter in text]
        places = [place for place, folded in enumerate(letters) for _ in folded] + [len(text)]
        pattern, kept = self._in_evening(session_id)
        parts, done = [], 0
        for found in pattern.finditer("".join(letters)):
            start = places[found.start()]
            end = max(places[found.end()], start + 1)
            if found[0] not in kept and not self._is_common_noun(text[start:end]):
                parts += [text[done:start], self._erasure.label]
                done = end
        return "".join(parts) + text[done:]

    def _is_common_noun(self, written: str) -> bool:
        """Like the "lev" of "mořský lev", when Lev is erased."""
        is_noun = written.islower() and written in builtin_words()
        return is_noun and written not in self._erasure.names

    def _pattern(self, session_id: str | None) -> tuple[re.Pattern[str], set[str]]:
        kept = {
            plain(other.name)
            for other in self._erasure.namesakes
            if session_id in other.session_ids or not self.is_name(other.name)
        }
        return _any_of(self._names | kept), kept


def _any_of(plain_names: Iterable[str]) -> re.Pattern[str]:
    """Finds them as whole words of `plain` text, the longest first."""

    def whole(name: str) -> str:
        before = r"(?<![^\W_])" if name[:1].isalnum() else ""
        after = r"(?![^\W_])" if name[-1:].isalnum() else ""
        return before + re.escape(name) + after

    return re.compile("|".join(map(whole, sorted(plain_names, key=len, reverse=True))))

"""What is to be forgotten, how its names leave a text, and the note of an interrupted run."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from hiddenroles.engine.text import identity, plain
from hiddenroles.store.club import Group
from hiddenroles.store.folder import FORGETTING, write_to_disk
from hiddenroles.store.rows import to_json
from hiddenroles.words.builtin import builtin_words


class ErasureRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A match by its id, or a person or a group by an id or a name."""

    kind: Literal["match", "person", "group"]
    text: str
    group: str | None = None
    """The name of the group in which to look for the person."""


class Erasure(Struct, frozen=True):
    """A request as ids and names. It means the same however much of it is already done."""

    request: ErasureRequest
    target: str
    """The id of the match, person or group. It is empty if only a name's bytes are left."""
    home: str = ""
    names: tuple[str, ...] = ()
    """The names to erase, the present one first."""
    label: str = ""
    """What stands in the place of those names."""
    ids: frozenset[str] = frozenset()
    """The ids of the people, with those merged into them, and of a group's matches."""
    player_ids: frozenset[str] = frozenset()
    namesakes: dict[str, list[str]] = {}
    """Others' names that are, or contain, one of the erased names, by their home."""
    group: Group | None = None
    """The group that `home` stands for, if any."""
    seated: dict[str, str] = {}
    """The person of each `player_id` of a match, since a backup can be older than its deal."""

    @property
    def fingerprint(self) -> str:
        """A digest that changes if the request comes to mean other people, seats or matches."""
        ids = [self.target, *sorted(self.ids), *sorted(self.player_ids)]
        return sha256(" ".join(ids).encode()).hexdigest()

    def is_of(self, lost: Group) -> bool:
        """Whether a group that only backups have is this erasure's, from before a lost database."""
        if not self.group:
            return False
        are_both_migrated = not (lost.confirmed or self.group.confirmed)
        return are_both_migrated or identity(lost.name) == identity(self.group.name)

    def answers(self, request: ErasureRequest) -> bool:
        """Whether a request has the same words as its own, even if they now match nobody."""
        asked = [
            (each.kind, each.text.casefold(), plain(each.group or ""))
            for each in (self.request, request)
        ]
        return asked[0] == asked[1]


def note(folder: Path, line: Erasure | float) -> None:
    """Add to the note: the erasure before its first change, and then each share that is done."""
    write_to_disk(folder / FORGETTING, msgspec.json.encode(line) + b"\n", isinstance(line, float))


def unfinished(folder: Path) -> Erasure | None:
    """The interrupted erasure, or None. With half a note, nothing had changed yet."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        first = (folder / FORGETTING).read_bytes().partition(b"\n")[0]
        return msgspec.json.decode(first, type=Erasure)
    return None


def share_done(folder: Path) -> float:
    """How far the erasure has come, in whichever process it runs."""
    with suppress(OSError, ValueError, IndexError):
        return float((folder / FORGETTING).read_bytes().splitlines()[-1])
    return 0.0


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

"""What is to be forgotten, and the note that lets an interrupted run be finished."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from hiddenroles.engine.text import identity, plain
from hiddenroles.store.club import Group
from hiddenroles.store.folder import FORGETTING, write_to_disk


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

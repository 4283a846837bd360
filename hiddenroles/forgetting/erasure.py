"""What is to be forgotten, and the note that lets an interrupted run be finished."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from hiddenroles.engine.text import identity
from hiddenroles.store.folder import FORGETTING, FORGOTTEN


class Wish(Struct, frozen=True, forbid_unknown_fields=True):
    """What was asked for: a match by its id, or a person by a name."""

    kind: Literal["match", "person", "group"]
    text: str

    def repeats(self, other: "Wish") -> bool:
        return (self.kind, identity(self.text)) == (other.kind, identity(other.text))


class Namesake(Struct, frozen=True):
    """Another's name that is, or contains, one of the erased names."""

    name: str
    session_ids: frozenset[str]


class Erasure(Struct, frozen=True):
    """A wish as ids and names. It means the same however much of it is already done."""

    wish: Wish
    person: str = ""
    player_ids: frozenset[str] = frozenset()
    names: tuple[str, ...] = ()
    label: str = ""
    """What stands in the place of those names."""
    namesakes: tuple[Namesake, ...] = ()
    people: dict[str, tuple[str, ...]] = {}
    """Everyone's `player_id`s beforehand. Who is who must not change."""

    @property
    def match_id(self) -> str | None:
        return self.wish.text if self.wish.kind == "match" else None

    @property
    def fingerprint(self) -> str:
        """Changes if the wish comes to mean other players."""
        return sha256(" ".join(sorted(self.player_ids)).encode()).hexdigest()


def note_beginning(folder: Path, erasure: Erasure) -> None:
    """Before the first change. Afterwards the name may mean nobody, or a namesake."""
    with (folder / FORGETTING).open("wb") as file:
        file.write(msgspec.json.encode(erasure))
        file.flush()
        os.fsync(file.fileno())


def unfinished(folder: Path) -> Erasure | None:
    """A note that is not whole was cut off before anything had changed."""
    with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode((folder / FORGETTING).read_bytes(), type=Erasure)
    return None


def note_end(folder: Path) -> None:
    (folder / FORGOTTEN).write_text(os.urandom(8).hex())
    (folder / FORGETTING).unlink(missing_ok=True)

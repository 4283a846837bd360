"""What the host is told about storage: notices, and refusals that name the true cause."""

import errno
import sqlite3
from collections.abc import Callable
from pathlib import Path

from hiddenroles.engine.refusal import Refusal, translated

# SQLite says "disk I/O error" for most writes that find no room.
_FAILED_WRITES = {
    "SQLITE_FULL",
    *(f"SQLITE_IOERR_{step}" for step in ("WRITE", "FSYNC", "TRUNCATE", "SHMOPEN", "SHMSIZE")),
}


def cause_of(error: Exception | str) -> Refusal | str:
    """The cause in words that a host can act on, or else as the system gave it."""
    name = getattr(error, "sqlite_errorname", "")
    if name in _FAILED_WRITES or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EFBIG):
        return Refusal("storage", "the disk is full or cannot be written to, so free some space")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Refusal(
            "storage",
            "another program has locked the database. "
            "Close it on the host's computer, and try again",
        )
    if name.startswith("SQLITE_READONLY"):
        return Refusal("storage", "the database or its folder is read-only")
    return getattr(error, "strerror", None) or str(error)


def unreadable(path: Path, error: Exception | str) -> Refusal:
    if isinstance(error, OSError | sqlite3.OperationalError):
        return Refusal("storage", "Cannot open {path}: {cause}.", path=path, cause=cause_of(error))
    return Refusal("damaged_database", "{path} is damaged: {cause}.", path=path, cause=error)


def not_saved(error: sqlite3.Error) -> Refusal:
    return Refusal("storage", "Nothing was saved: {cause}.", cause=cause_of(error))


class Notice:
    """`message` is an English template, translated for each reader."""

    def __init__(self, message: str, /, **values: object) -> None:
        self._message, self._values = message, values

    def text(self, translate: Callable[..., str]) -> str:
        return translate(self._message, **translated(self._values, translate))

    def __str__(self) -> str:
        return self._message.format_map(self._values)

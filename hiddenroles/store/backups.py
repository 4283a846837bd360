"""Copies of the database, made by SQLite's own backup, which is safe beside a running server."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.damage import broken_structure
from hiddenroles.store.faults import cause_of
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.migration import migrate
from hiddenroles.store.reader import reading_as_stored

KEPT_DAYS = 7
DRAFT = "unfinished"
SIDE_FILES = ("-wal", "-shm", "-journal")
_DAYS = "day-????-??-??.sqlite3"


def back_up_day(folder: Path, day: date) -> None:
    """Make or renew a day's backup, and drop those of all but the last days of play."""
    made = folder / BACKUPS / f"day-{day}.sqlite3"
    copy_database(folder, made)
    # The new one stays even if the laptop has forgotten the date.
    others = [path for path in _oldest_first(folder, _DAYS) if path != made]
    for old in others[: 1 - KEPT_DAYS]:
        old.unlink(missing_ok=True)


def keep_latest_backup(folder: Path) -> Path | None:
    """Rename the latest backup after a loss, so that it is never renewed or dropped."""
    backups = _oldest_first(folder, _DAYS, "format-*.sqlite3", "before-loss-*.sqlite3")
    if not backups or not backups[-1].match(_DAYS):
        return backups[-1] if backups else None
    kept = backups[-1].with_name(f"before-loss-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite3")
    try:
        return backups[-1].rename(kept)
    except OSError:  # Then nothing can replace it either.
        return backups[-1]


def backup_without_secrets(folder: Path) -> bytes:
    """A fresh backup with no running match or its room, since the host who gets it plays too."""
    with TemporaryDirectory() as scratch:
        copy_database(folder, copy := Path(scratch, DATABASE))
        with closing(sqlite3.connect(copy)) as db:
            db.executescript(
                "DELETE FROM rooms WHERE session_id IN"
                " (SELECT session_id FROM matches WHERE ended_at IS NULL);"
                "DELETE FROM places WHERE session_id NOT IN (SELECT session_id FROM rooms);"
                "DELETE FROM room_groups WHERE session_id NOT IN (SELECT session_id FROM rooms);"
                "DELETE FROM events WHERE match IN (SELECT id FROM matches WHERE ended_at IS NULL);"
                "DELETE FROM matches WHERE ended_at IS NULL;"
                "DELETE FROM deals WHERE match_id NOT IN (SELECT match_id FROM matches);"
                "DELETE FROM seatings WHERE match_id NOT IN (SELECT match_id FROM matches);"
                "VACUUM;"  # Or the deleted rows would still be in the file.
            )
        return copy.read_bytes()


def rewrite_copy(path: Path, change: Callable[[sqlite3.Connection], object]) -> None:
    """Change a backup, and leave no byte of what it held before. It keeps its date.

    One of an earlier format is migrated first.
    """

    def changed(copy: sqlite3.Connection) -> None:
        migrate(copy)
        change(copy)
        copy.execute("VACUUM")

    before = path.stat()
    copy_database(path, path, changed)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def _oldest_first(folder: Path, *patterns: str) -> list[Path]:
    """Backups by the day in their names, since copying a folder changes its files' times.

    One with no day counts as the oldest. A day's backup comes after that day's `before-loss`.
    """
    found = (path for pattern in patterns for path in (folder / BACKUPS).glob(pattern))
    return sorted(found, key=lambda path: (re.findall(r"\d{4}-\d\d-\d\d", path.name), path.name))


def copy_database(
    source: Path, target: Path, change: Callable[[sqlite3.Connection], object] = lambda copy: None
) -> None:
    """Copy a database. An older file of that name stays until the new one is whole and sound."""
    draft = target.with_name(DRAFT)
    try:
        with reading_as_stored(source) as original, _errors_as_no_backup(target):
            draft.parent.mkdir(exist_ok=True)
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, with none beside it.
                change(copy)
                if complaint := broken_structure(copy):
                    raise sqlite3.DatabaseError(complaint)
        with _errors_as_no_backup(target):
            for ending in SIDE_FILES:  # SQLite would take them for the new file's.
                Path(f"{target}{ending}").unlink(missing_ok=True)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _errors_as_no_backup(target: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise Refusal(
            "storage", "Cannot make the backup {path}: {cause}.", path=target, cause=cause_of(error)
        ) from error

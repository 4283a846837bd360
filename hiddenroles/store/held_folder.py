"""A data folder while a server holds it: its lock, its backups, and salvaging its database."""

import logging
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from filelock import BaseFileLock, FileLock, Timeout
from msgspec.structs import replace

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity
from hiddenroles.store.backups import back_up_day, keep_latest_backup
from hiddenroles.store.club import AnyRow, Group, Person, put, select
from hiddenroles.store.damage import salvaged_events, salvaged_rows
from hiddenroles.store.edits import add_edit, read_edits
from hiddenroles.store.faults import Notice, cause_of, unreadable
from hiddenroles.store.folder import BACKUPS, DATABASE, FORGETTING, LOCK
from hiddenroles.store.places import unused_name
from hiddenroles.store.reader import reading
from hiddenroles.store.rows import HEADER_COLUMNS, ROOM_PARTS, read_titles
from hiddenroles.store.variants import Variant, Variants
from hiddenroles.store.writer import Database

BACKUP_SECONDS = 900
PATIENT_SECONDS = 3

log = logging.getLogger(__name__)
_TEXT = "CAST(? AS TEXT)"  # Text travels as bytes, so that even a damaged one arrives as it was.
_MATCH_COLUMNS = f"{HEADER_COLUMNS}, abandoned, ended_at"
_ADD_MATCH = (
    f"INSERT INTO matches ({_MATCH_COLUMNS}) VALUES ({', '.join([_TEXT] * 6)}, ?, ?, ? IS 1, ?)"
    " ON CONFLICT (match_id) DO UPDATE SET ended_at = coalesce(ended_at, excluded.ended_at),"
    " abandoned = abandoned OR excluded.abandoned"
)
_KEY_OF_MATCH = f"SELECT id FROM matches WHERE match_id = {_TEXT}"
_ADD_EVENT = f"INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, {_TEXT}, {_TEXT}, {_TEXT})"
_ROOM_COLUMNS = ", ".join(["session_id", *ROOM_PARTS])
_ADD_ROOM = f"INSERT OR REPLACE INTO rooms ({_ROOM_COLUMNS}) VALUES ({', '.join([_TEXT] * 5)})"


class HeldFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = lock_folder(path)
        try:
            self.database, self.notices = _open_or_repair(path)
        except Refusal:
            self.lock.release()
            raise
        if (note := path / FORGETTING).exists():
            notice = Notice(
                "Deleting a match or erasing a person was interrupted. "
                "To finish it, ask “hiddenroles forget” for the same again."
            )
            self.notices.append(notice)
            with suppress(OSError):
                if b"\n" not in note.read_bytes():  # Nothing had changed, so corrections can go on.
                    note.unlink()
        self._file, log_path = self.database.path.stat(), Path(f"{self.database.path}-wal")
        self._log = log_path.open("rb") if log_path.exists() else None  # Some disks allow none.
        self._backups = ThreadPoolExecutor(1)  # SQLite lets other threads run while it copies.
        self._backed_up_changes, self._next_backup = self.database.changes, 0.0
        self._is_being_rewritten = False
        self._variants = self._read_variants()

    @property
    def is_gone(self) -> bool:
        """Whether its files were deleted, moved or unplugged. SQLite can write on regardless."""
        try:
            if self._log:  # Any reader replaces a deleted one, so its name alone proves nothing.
                held, named = os.fstat(self._log.fileno()), Path(self._log.name).stat()
                if not held.st_nlink and not os.path.samestat(held, named):
                    return True
            return not os.path.samestat(self._file, self.database.path.stat())
        except OSError:
            return True

    def look_after(self, monotonic: float, day: date) -> None:
        """Bring the main file up to date, and now and then the day's backup, if anyone played."""
        self.database.merge_log()
        self._variants = self._read_variants()
        if monotonic >= self._next_backup and self._back_up_changes(day):
            self._next_backup = monotonic + BACKUP_SECONDS

    @contextmanager
    def being_rewritten(self) -> Iterator[Future[None]]:
        """In the block, no backup begins and writes wait longer, so a worker can rewrite files.

        It gives a future that is done when the backup under way has ended.
        """
        self._is_being_rewritten = True
        try:
            with self.database.waiting_for_locks(PATIENT_SECONDS):
                yield self._backups.submit(lambda: None)
        finally:
            self._is_being_rewritten = False

    def copy_into(self, other: "HeldFolder") -> None:
        """Copy its matches, rooms and variants. If it is gone, the variants as last seen."""
        copy_readable(self.database.connection, other.database)
        for game, variants in (self._variants if self.is_gone else self._read_variants()).items():
            for variant in variants:
                try:
                    Variants(other.path, game).take_in(variant)
                except Refusal as refusal:  # The rooms must move all the same.
                    log.warning("The variant %s was not moved. %s", variant, refusal)

    def _read_variants(self) -> dict[str, list[Variant]]:
        return {each.game_name: each.all() for each in Variants.of_every_game(self.path)}

    def close(self, day: date) -> None:
        if not self.is_gone:
            self.database.merge_log()  # First, since a closing console leaves little time.
            self._back_up_changes(day)
        self._backups.shutdown()
        if self._log:
            self._log.close()  # First, since Windows would not let SQLite delete it.
            self._log = None
        self.database.close()
        self.lock.release()

    def _back_up_changes(self, day: date) -> bool:
        def back_up() -> None:
            try:
                back_up_day(self.path, day)
            except (Refusal, OSError) as error:
                log.warning("%s", error)

        if self._is_being_rewritten or self._backed_up_changes == self.database.changes:
            return False
        self._backed_up_changes = self.database.changes
        try:
            self._backups.submit(back_up)
        except RuntimeError:  # Python is exiting, and starts no more threads.
            back_up()
        return True


def lock_folder(path: Path) -> BaseFileLock:
    """Take the lock that lets one process change a data folder. A missing folder is made."""
    lock = FileLock(path / LOCK, blocking=False, thread_local=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise Refusal(
            "folder_in_use",
            "Another server is using the data folder {path}. Stop it, or pass --data-dir.",
            path=path,
        ) from None
    except OSError as error:
        raise unwritable(path, error) from None
    return lock


def unwritable(path: Path, error: OSError) -> Refusal:
    return Refusal(
        "storage",
        "Cannot write to the data folder {path}: {cause}. Pass another with --data-dir.",
        path=path,
        cause=cause_of(error),
    )


def _open_or_repair(folder: Path) -> tuple[Database, list[Notice]]:
    """Open the database, or rebuild it from a damaged file. The caller holds the folder's lock."""
    try:
        return _open(folder)
    except Refusal as refusal:
        if refusal.code not in ("damaged_database", "foreign_database"):
            raise
        if not (backup := keep_latest_backup(folder)):
            raise Refusal(
                refusal.code,
                "{cause} Move the file elsewhere to start afresh, or pass --data-dir.",
                cause=refusal,
            ) from refusal
        raise Refusal(
            refusal.code,
            "{cause} Move the file elsewhere, with any that start with its name. "
            "Then copy the backup {backup} into its place, under its name.",
            cause=refusal,
            backup=backup,
        ) from refusal


def _open(folder: Path) -> tuple[Database, list[Notice]]:
    try:
        database = Database(folder)
    except Refusal as refusal:
        if refusal.code != "damaged_database":
            raise
        notices = [_rebuild(folder)]
        if backup := keep_latest_backup(folder):
            notices.append(Notice("What is missing may be in the backup {backup}.", backup=backup))
        return Database(folder), notices
    if database.is_new and (backup := keep_latest_backup(folder)):
        notice = Notice(
            "The database was missing or empty, so this is a new one. To get your matches back, "
            "stop the server, and copy {backup} over {path}.",
            backup=backup,
            path=database.path,
        )
        return database, [notice]
    return database, []


def _rebuild(folder: Path) -> Notice:
    """Put the damaged file aside as it is, and a new one with all that is readable in its place."""
    path = folder / DATABASE
    kept = folder / BACKUPS / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"
    try:
        with TemporaryDirectory(prefix="rebuilding-", dir=folder) as scratch:
            with reading(folder) as damaged, closing(Database(Path(scratch))) as rebuilt:
                matches = copy_readable(damaged, rebuilt)
            kept.parent.mkdir(exist_ok=True)
            for ending in "", "-wal", "-shm":
                if Path(f"{path}{ending}").exists():
                    Path(f"{path}{ending}").replace(f"{kept}{ending}")
            rebuilt.path.replace(path)
    except OSError as error:
        raise unreadable(path, error) from error
    return Notice(
        "The database was damaged, and has been rebuilt from what could be read (matches: "
        "{matches}). Some matches or rooms may be missing. The damaged file is kept as {kept}.",
        matches=matches,
        kept=kept,
    )


def copy_readable(source: sqlite3.Connection, database: Database) -> int:
    """Add all that can be read of the source to a database, and count the matches copied."""
    target, copied = database.connection, 0
    with database.transaction():
        for _key, *room in salvaged_rows(source, "rooms", _ROOM_COLUMNS):
            target.execute(_ADD_ROOM, room)
        target.executemany("REPLACE INTO titles VALUES (?, ?)", read_titles(source).items())
        _copy_people(source, target)
        for key, *match in salvaged_rows(source, "matches", _MATCH_COLUMNS):
            events = salvaged_events(source, key)
            if events and None not in match[:-2]:
                target.execute(_ADD_MATCH, match)
                (new_key,) = target.execute(_KEY_OF_MATCH, match[:1]).fetchone()
                target.executemany(_ADD_EVENT, [(new_key, *event) for event in events])
                copied += 1
    return copied


def _copy_people(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    for kind in get_args(AnyRow):
        with suppress(sqlite3.DatabaseError):
            put(target, select(source, kind))
    known = list(read_edits(target).values())  # The target may be an earlier state of the source.
    with suppress(sqlite3.DatabaseError):
        for edit in read_edits(source).values():
            if edit in known:
                known.remove(edit)
            else:
                add_edit(target, edit)


def number_namesakes(db: sqlite3.Connection) -> None:
    """Number the groups and members that share a name, after two databases were joined."""
    taken: dict[str, set[str]] = defaultdict(set)
    rows: list[Group | Person] = [*select(db, Group), *select(db, Person)]
    for row in rows:
        name, names = row.name, taken[row.home if isinstance(row, Person) else ""]
        if identity(name) in names:
            name = unused_name(name, names)
            put(db, [replace(row, name=name)])
        names.add(identity(name))

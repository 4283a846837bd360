"""A data folder while a server holds it: its lock, its database and its daily backup."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.backups import back_up_day
from hiddenroles.store.faults import cause_of
from hiddenroles.store.folder import FORGETTING, LOCK
from hiddenroles.store.notice import Notice
from hiddenroles.store.repair import open_or_repair
from hiddenroles.store.variants import Variant, Variants

BACKUP_SECONDS = 900
PATIENT_SECONDS = 3

log = logging.getLogger(__name__)


class HeldFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = lock_folder(path)
        try:
            self.database, self.notices = open_or_repair(path)
        except Refusal:
            self._lock.release()
            raise
        if (note := path / FORGETTING).exists():
            self.notices.append(
                Notice(
                    "Deleting a match or erasing a person was interrupted. "
                    "To finish it, ask “hiddenroles forget” for the same again."
                )
            )
            with suppress(OSError):
                if b"\n" not in note.read_bytes():  # Nothing had changed, so corrections can go on.
                    note.unlink()
        self._file, self._log = self.database.path.stat(), Path(f"{self.database.path}-wal")
        self._has_log = self._log.exists()  # Some file systems allow none.
        self._backups = ThreadPoolExecutor(1)  # SQLite lets other threads run while it copies.
        self._backed_up_changes, self._next_backup = self.database.changes, 0.0
        self._is_being_rewritten = False
        self._variants = self._read_variants()

    @property
    def is_gone(self) -> bool:
        """Whether its files were deleted, moved or unplugged. SQLite can write on regardless."""
        try:
            # The log need only be there: on a Mac's USB stick, an empty file has no identity yet.
            has_lost_log = self._has_log and not self._log.exists()
            return has_lost_log or not os.path.samestat(self._file, self.database.path.stat())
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
        other.database.add_readable(self.database.connection)
        for game, variants in (self._variants if self.is_gone else self._read_variants()).items():
            for variant in variants:
                try:
                    Variants(other.path, game).take_in(variant)
                except Refusal as refusal:  # The rooms must move all the same.
                    log.warning("The variant %s was not moved. %s", variant, refusal)

    def _read_variants(self) -> dict[str, list[Variant]]:
        return {each.game_name: each.all() for each in Variants.of_every_game(self.path)}

    def unlock(self) -> None:
        self._lock.release()

    def close(self, day: date) -> None:
        if not self.is_gone:
            self.database.merge_log()  # First, since a closing console leaves little time.
            self._back_up_changes(day)
        self._backups.shutdown()
        self.database.close()
        self.unlock()

    def _back_up_changes(self, day: date) -> bool:
        def back_up() -> None:
            try:
                back_up_day(self.path, day)
            except (Refusal, OSError) as error:
                log.warning("%s", error)

        if self._is_being_rewritten:
            return False
        before, self._backed_up_changes = self._backed_up_changes, self.database.changes
        if before == self._backed_up_changes:
            return False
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

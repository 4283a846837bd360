"""Opening a data folder's database for the server, whatever state it is in."""

from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.backups import keep_latest_backup
from hiddenroles.store.faults import unreadable
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.notice import Notice
from hiddenroles.store.reader import reading
from hiddenroles.store.writer import Database


def open_or_repair(folder: Path) -> tuple[Database, list[Notice]]:
    """Open the database, or rebuild it from a damaged file. The caller holds the folder's lock."""
    try:
        return _open(folder)
    except Refusal as refusal:
        if refusal.code not in ("damaged_database", "foreign_database"):
            raise
        backup = keep_latest_backup(folder)
        if not backup:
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
                matches = rebuilt.add_readable(damaged)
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

"""Opening a database to read it. That never writes, and is safe beside a running server.

A file of an earlier format is read from a migrated copy, which is only in memory.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple
from urllib.parse import quote

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.damage import broken_structure, readable_rows, salvaged_events, salvaged_rows
from hiddenroles.store.faults import unreadable
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.migration import migrate
from hiddenroles.store.schema import FORMAT, MIGRATIONS, check_format

KEPT_BYTES = 512 << 20
"""The most memory for all copies. The least recently read go first, and the latest stays."""


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that cannot change the file. Any fault becomes a refusal that says which."""
    # WAL needs side files even to read. Where none can be made, nobody is writing either.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    # Not `as_uri`, which makes a network share's server a host name. SQLite refuses those.
    uri = f"file:{quote(bytes(path.resolve()))}?{'immutable=1' if frozen else 'mode=ro'}"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            yield db
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message can quote the damage.
        raise unreadable(path, error) from error


@contextmanager
def reading(source: Path) -> Iterator[sqlite3.Connection]:
    """Open a data folder or a database file. An earlier format is read from a migrated copy."""
    with _lock:  # The copy of a file that has changed or gone may hold an erased name.
        for path in [path for path, kept in _copies.items() if kept.stamp != _stamp(path)]:
            _copies.pop(path).keeper.close()
    with reading_as_stored(source) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] == FORMAT:
            yield db
        else:
            with closing(_migrated_copy(db, _database_in(source))) as copy:
                yield copy


@contextmanager
def reading_as_stored(source: Path) -> Iterator[sqlite3.Connection]:
    """Open the file itself, in any format that we know: to copy it, or to check its pages."""
    path = _database_in(source)
    if not path.is_file():
        raise Refusal("missing_database", "The database is missing: {path}.", path=path)
    with read_only(path) as db:
        if check_format(db, path) == 0:
            raise Refusal("empty_database", "{path} is empty.", path=path)
        yield db


def _database_in(source: Path) -> Path:
    return source / DATABASE if source.is_dir() else source


class _Copy(NamedTuple):
    stamp: object
    uri: str
    keeper: sqlite3.Connection
    """A connection that stays open, since a database in memory lasts only as long as one."""
    size: int


_copies: dict[Path, _Copy] = {}
_lock = RLock()


def _migrated_copy(original: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """A new read-only connection to a file's copy, which is made once while the file stays so."""
    path = path.resolve()
    with _lock:
        _copies[path] = copy = _copies.pop(path, None) or _new_copy(original, path)
        while len(_copies) > 1 and sum(each.size for each in _copies.values()) > KEPT_BYTES:
            _copies.pop(next(iter(_copies))).keeper.close()
        db = sqlite3.connect(copy.uri, uri=True)
    db.execute("PRAGMA query_only = ON")
    return db


def _stamp(path: Path) -> object:
    """What changes with a database's file or its log. A reader may leave an empty log."""
    found = []
    for file in path, Path(f"{path}-wal"):
        with suppress(OSError):
            if (stat := file.stat()).st_size:
                found.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
    return found


def _new_copy(original: sqlite3.Connection, path: Path) -> _Copy:
    stamp, uri = _stamp(path), f"file:{os.urandom(8).hex()}?mode=memory&cache=shared"
    copy = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    try:
        if broken_structure(original):
            with closing(_readable_part(original)) as sound:
                sound.backup(copy)
        else:
            original.backup(copy)
        migrate(copy)
    except BaseException:
        copy.close()
        raise
    size = copy.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return _Copy(stamp, uri, copy, size.fetchall()[0][0])


def _readable_part(damaged: sqlite3.Connection) -> sqlite3.Connection:
    """A sound database with the readable rows, since a write to broken pages spoils others."""
    (version,) = damaged.execute("PRAGMA user_version").fetchone()
    db = sqlite3.connect(":memory:")
    db.executescript(f"{''.join(MIGRATIONS[:version])} PRAGMA user_version = {version};")
    lost_matches = 0
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        columns = dict(db.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
        # Text travels as bytes, so that even a damaged one arrives as it was.
        values = ("CAST(? AS TEXT)" if kind == "TEXT" else "?" for kind in columns.values())
        add = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join(values)})"
        if table == "matches":
            rows, lost_matches = readable_rows(damaged, table, ", ".join(columns))
            db.executemany(add, (row[1:] for row in rows))
        elif table == "events":
            for (key,) in db.execute("SELECT id FROM matches").fetchall():
                db.executemany(add, ((key, *row) for row in salvaged_events(damaged, key)))
        else:
            rows = salvaged_rows(damaged, table, ", ".join(columns))
            db.executemany(add, (row[1:] for row in rows))
    # An empty row for each lost match, so that a reader still warns of it.
    db.executemany(
        "INSERT OR IGNORE INTO matches VALUES (NULL, ?, '', '', '', '', '', 0, 0, 0)",
        [(f"?{number}",) for number in range(1, lost_matches + 1)],
    )
    db.commit()
    return db

"""Opening a database to read it. That never writes, and is safe beside a running server."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store import schema
from hiddenroles.store.faults import unreadable
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.migration.copies import drop_outdated_copies, migrated_copy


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
    drop_outdated_copies()
    with reading_as_stored(source) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] == schema.FORMAT:
            yield db
        else:
            with closing(migrated_copy(db, _database_in(source))) as copy:
                yield copy


@contextmanager
def reading_as_stored(source: Path) -> Iterator[sqlite3.Connection]:
    """Open the file itself, in any format that we know: to copy it, or to check its pages."""
    path = _database_in(source)
    if not path.is_file():
        raise Refusal("missing_database", "The database is missing: {path}.", path=path)
    with read_only(path) as db:
        if schema.check_format(db, path) == 0:
            raise Refusal("empty_database", "{path} is empty.", path=path)
        yield db


def _database_in(source: Path) -> Path:
    return source / DATABASE if source.is_dir() else source

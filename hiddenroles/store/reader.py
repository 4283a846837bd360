"""Reading ended matches. It never writes, and is safe beside a running server."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.record import Header, Record
from hiddenroles.store import schema
from hiddenroles.store.damage import DAMAGE, readable_rows
from hiddenroles.store.faults import unreadable
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.migration.copies import drop_outdated_copies, migrated_copy
from hiddenroles.store.rows import ENTRY_COLUMNS, HEADER_COLUMNS, read_entries, read_header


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


def ended_headers(db: sqlite3.Connection) -> tuple[list[Header], list[str]]:
    """The ended matches, oldest first, and the ids of the damaged ones. An unknown id is `?`."""
    rows, unreadable = readable_rows(db, "matches", f"ended_at, {HEADER_COLUMNS}")
    headers, damaged = [], ["?"] * unreadable
    for _key, ended_at, *row in rows:
        if ended_at is not None:
            try:
                headers.append(read_header(row))
            except DAMAGE:
                damaged.append(row[0].decode(errors="replace") if type(row[0]) is bytes else "?")
    return headers, damaged


def read_record(db: sqlite3.Connection, match_id: str) -> Record:
    """Any match, a running one too. A damaged one raises one of `DAMAGE`."""
    query = f"SELECT id, {HEADER_COLUMNS} FROM matches WHERE match_id = ?"
    key, *row = db.execute(query, [match_id]).fetchone()
    header = read_header(row)
    query = f"SELECT seq, {ENTRY_COLUMNS} FROM events WHERE match = ? ORDER BY seq"
    rows = db.execute(query, [key]).fetchall()
    if not rows or [row[0] for row in rows] != list(range(len(rows))):
        raise ValueError("Some of its events are missing.")
    entries = read_entries(header.game, (row[1:] for row in rows))
    return Record(header, entries, abandoned=is_abandoned(db, match_id))


def is_abandoned(db: sqlite3.Connection, match_id: str) -> bool:
    """Whether the host ended the match, or closed its room."""
    query = "SELECT 1 FROM matches WHERE match_id = ? AND abandoned = 1"
    return bool(db.execute(query, [match_id]).fetchone())


def whole_record(db: sqlite3.Connection, match_id: str) -> Record | None:
    """An ended match, if all of it can be read and folded."""
    with suppress(*DAMAGE):
        record = read_record(db, match_id)
        return record if record.match.public.outcome else None
    return None


def has_match(db: sqlite3.Connection, match_id: str) -> bool:
    """Even if damage has changed the type of its id."""
    query = "SELECT 1 FROM matches WHERE match_id IN (:id, CAST(:id AS BLOB))"
    return bool(db.execute(query, {"id": match_id}).fetchone())


EventRow = tuple[int, float, int | None, str, str, str]
"""`seq`, `at`, `actor`, `audience`, `type` and `data`."""


def event_rows(db: sqlite3.Connection, match_id: str, types: Sequence[str] = ()) -> list[EventRow]:
    """A match's events of some types, or of all."""
    wanted = f"type IN ({', '.join('?' * len(types))})" if types else "TRUE"
    return db.execute(
        "SELECT seq, at, actor, audience, type, data FROM events"
        f" WHERE match = (SELECT id FROM matches WHERE match_id = ?) AND {wanted} ORDER BY seq",
        [match_id, *types],
    ).fetchall()

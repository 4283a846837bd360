"""Reading ended matches. It never writes, and is safe beside a running server."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import msgspec

from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.record import Header, Record
from hiddenroles.store import schema
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.rows import ENTRY_COLUMNS, HEADER_COLUMNS, read_entries, read_header


@contextmanager
def reading(source: Path) -> Iterator[sqlite3.Connection]:
    """Open a data folder or a database file. Any fault becomes a refusal that says which."""
    path = source / DATABASE if source.is_dir() else source
    if not path.is_file():
        raise Refusal("missing_database", "The database is missing: {path}.", path=path)
    # WAL needs side files even to read. Where none can be made, nobody is writing either.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    # Not `as_uri`, which makes a network share's server a host name. SQLite refuses those.
    uri = f"file:{quote(bytes(path.resolve()))}?{'immutable=1' if frozen else 'mode=ro'}"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            if schema.check_format(db, path) == 0:
                raise Refusal("empty_database", "{path} is empty.", path=path)
            yield db
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise schema.unreadable(path, error) from error


def ended_headers(db: sqlite3.Connection, session_id: str | None = None) -> list[Header]:
    """Oldest first, from one evening or from all."""
    where, values = ("AND session_id = ?", [session_id]) if session_id else ("", [])
    rows = db.execute(
        f"SELECT {HEADER_COLUMNS} FROM matches WHERE ended_at NOT NULL {where} ORDER BY id", values
    )
    return [read_header(row) for row in rows]


def read_record(db: sqlite3.Connection, match_id: str) -> Record:
    """Any match, a running one too: take the id from `ended_headers` unless you are the room."""
    query = f"SELECT id, {HEADER_COLUMNS} FROM matches WHERE match_id = ?"
    row = db.execute(query, [match_id]).fetchone()
    header = read_header(row[1:])
    rows = db.execute(f"SELECT {ENTRY_COLUMNS} FROM events WHERE match = ? ORDER BY seq", row[:1])
    return Record(header, read_entries(header.game, rows))


EventRow = tuple[int, float, int | None, str, str, str]
"""`seq`, `at`, `actor`, `audience`, `type` and `data`."""


def event_rows(
    db: sqlite3.Connection,
    match_id: str,
    types: Sequence[str] = (),
    flagged: tuple[str, str] | None = None,
) -> list[EventRow]:
    """A match's events of some types, or of all.

    `flagged` is another type and one of its fields. It adds the events in which that is true.
    """
    wanted = f"type IN ({', '.join('?' * len(types))})" if types else "TRUE"
    values = [match_id, *types]
    if flagged:
        wanted += " OR type = ? AND instr(data, ?)"
        values += flagged[0], f'"{flagged[1]}":true'
    return db.execute(
        "SELECT seq, at, actor, audience, type, data FROM events"
        f" WHERE match = (SELECT id FROM matches WHERE match_id = ?) AND ({wanted}) ORDER BY seq",
        values,
    ).fetchall()

"""Reading around damage, so that one bad row or page costs only what it holds."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

DAMAGE = sqlite3.DatabaseError, ValueError, LookupError, TypeError, AssertionError, OverflowError
"""What reading, decoding or folding a damaged row can raise."""
MOST_UNREADABLE_ROWS = 2_000


@contextmanager
def text_as_bytes(db: sqlite3.Connection) -> Iterator[None]:
    """Or one text that is not UTF-8 would end the whole query."""
    db.text_factory = bytes
    try:
        yield
    finally:
        db.text_factory = str


def readable_rows(
    db: sqlite3.Connection, table: str, columns: str, where: str = "", values: Sequence[object] = ()
) -> tuple[list[tuple[Any, ...]], int]:
    """Each row that can be read, with its rowid first and text as bytes. And how many cannot."""
    select = f"SELECT rowid, {columns} FROM {table} WHERE ({where or 'TRUE'}) AND rowid"
    found: dict[int, tuple[Any, ...]] = {}
    last = unreadable = 0
    with text_as_bytes(db):
        for _attempt in range(MOST_UNREADABLE_ROWS):
            try:
                for row in db.execute(f"{select} > ? ORDER BY rowid", [*values, last]):
                    found[last := row[0]] = row
                return list(found.values()), unreadable
            except sqlite3.OperationalError:  # A lock or a disk's fault, and no damage.
                raise
            except sqlite3.DatabaseError as error:
                cause, last = error, last + 1
            try:  # The scan has met a bad page. Cross it row by row.
                found |= {row[0]: row for row in db.execute(f"{select} = ?", [*values, last])}
            except sqlite3.DatabaseError:
                unreadable += 1
    if not found:
        raise cause
    # No end was found, so all that is known is that some rows are lost.
    return list(found.values()), 1


def broken_structure(db: sqlite3.Connection) -> str | None:
    """SQLite's first complaint about the file's pages and indexes, if it has one."""
    with text_as_bytes(db):
        try:
            (complaint,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            return str(error)
    return None if complaint == b"ok" else complaint.decode(errors="replace").splitlines()[-1]

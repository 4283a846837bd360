"""Reading around damage, so that one bad row or page costs only what it holds."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")
RawRow = tuple[Any, ...]
"""A row as SQLite gives it. A damaged one can hold any value in any column."""
MOST_UNREADABLE_ROWS = 2_000


class Damaged(Exception):
    """Stored rows that are not as they were written."""


class MissingGame(Exception):
    """A stored match or room is of a game that is not installed. That is no damage."""

    def __init__(self, game: str) -> None:
        super().__init__(game)
        self.game = game


DAMAGE = sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError, Damaged
"""What reading a damaged row can raise. Any other error is a bug, and must not be hidden."""
UNREADABLE = (*DAMAGE, MissingGame)


def from_json(stored: object, kind: type[T]) -> T:
    """Decode a column that should hold JSON. Raises one of `DAMAGE`."""
    if not isinstance(stored, str | bytes):
        raise Damaged("A text is missing.")
    return msgspec.json.decode(stored, type=kind)


def as_text(stored: object) -> str:
    """Any stored value as text. Bytes that are not UTF-8 can be encoded again as they were."""
    return stored.decode(errors="surrogateescape") if isinstance(stored, bytes) else ""


def decoded_row(row: Sequence[object], kind: type[T], strict: bool = True) -> T:
    """A row of `readable_rows` as a tuple or a struct of checked types."""
    values = [each.decode() if isinstance(each, bytes) else each for each in row]
    return msgspec.convert(values, kind, strict=strict)


@contextmanager
def replaying() -> Iterator[None]:
    """Raise `Damaged` for what a wrong number in an event does to the fold of a whole match.

    The same fold worked when the match was played. A `TypeError` or the like is still a bug.
    """
    try:
        yield
    except (LookupError, ValueError, AssertionError) as error:
        raise Damaged("Its events do not fit together.") from error


@contextmanager
def text_as_bytes(db: sqlite3.Connection) -> Iterator[None]:
    """Read text as bytes, or one text that is not UTF-8 would end the whole query."""
    db.text_factory = bytes
    try:
        yield
    finally:
        db.text_factory = str


def readable_rows(
    db: sqlite3.Connection, table: str, columns: str, where: str = "", values: Sequence[object] = ()
) -> tuple[list[RawRow], int]:
    """Each row that can be read, with its rowid first and text as bytes. And how many cannot."""
    select = f"SELECT rowid, {columns} FROM {table} WHERE ({where or 'TRUE'}) AND rowid"
    found: dict[int, RawRow] = {}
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


def undamaged(rows: Iterable[RawRow], read: Callable[..., T]) -> dict[int, T]:
    """What `read` makes of the columns of each of `readable_rows`, by rowid, if it is sound."""
    found = {}
    for rowid, *columns in rows:
        with suppress(*UNREADABLE):
            found[rowid] = read(*columns)
    return found


def read_pairs(db: sqlite3.Connection, table: str, columns: str) -> dict[str, str]:
    """Two columns of text as keys and values, without damaged rows."""
    rows = salvaged_rows(db, table, columns)
    return dict(undamaged(rows, lambda *row: decoded_row(row, tuple[str, str])).values())


def salvaged_rows(db: sqlite3.Connection, table: str, columns: str) -> list[RawRow]:
    """As `readable_rows`, but a table that cannot be read at all is empty."""
    with suppress(sqlite3.DatabaseError):
        return readable_rows(db, table, columns)[0]
    return []


def salvaged_events(db: sqlite3.Connection, match_key: object) -> list[RawRow]:
    """A match's events without its key, with text as bytes. Empty if any cannot be read."""
    query = "SELECT seq, at, actor, audience, type, data FROM events WHERE match = ?"
    with suppress(sqlite3.DatabaseError), text_as_bytes(db):
        return db.execute(query, [match_key]).fetchall()
    return []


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

"""Writing: whatever happens inside one `transaction` is stored whole or not at all."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hiddenroles.engine.messages import Ended
from hiddenroles.engine.refusal import Refusal
from hiddenroles.kit.record import Entry, Header, Record
from hiddenroles.store import rows, schema
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.reader import read_record
from hiddenroles.store.rows import to_json

ROOM_PARTS = ("lobby", "secrets", "clock", "words")
REMEMBERED_MATCHES = 2_000
"""More than a built-in deck has words, and few enough to search at each deal."""


class Database:
    """The data folder's database, open for writing."""

    def __init__(self, folder: Path, busy_seconds: float = 0.1) -> None:
        # The default wait for a lock is short, because every room waits with it.
        self.path = folder / DATABASE
        self._busy_ms, self._locked_out = round(busy_seconds * 1000), False
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path, timeout=busy_seconds, isolation_level=None)
            version = schema.check_format(self._db, self.path)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            schema.migrate(self._db, version)
        except (OSError, sqlite3.Error) as error:
            raise schema.unreadable(self.path, error) from error

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self._begin()
            yield
            self._db.execute("COMMIT")
        except sqlite3.Error as error:
            raise _not_saved(error) from error
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")

    def add_match(self, header: Header) -> bool:
        """False if the match is already there."""
        added = self._db.execute(
            f"INSERT OR IGNORE INTO matches ({rows.HEADER_COLUMNS}) VALUES (?,?,?,?,?,?,?,?)",
            rows.header_row(header),
        )
        return added.rowcount == 1

    def add_entries(self, match_id: str, first_seq: int, entries: Sequence[Entry]) -> None:
        (key,) = self._db.execute("SELECT id FROM matches WHERE match_id=?", [match_id]).fetchone()
        self._db.executemany(
            "INSERT INTO events VALUES (?,?,?,?,?,?,?)",
            [
                (key, seq, at, actor, rows.write_audience(to), event.type, to_json(event))
                for seq, (at, actor, to, event) in enumerate(entries, first_seq)
            ],
        )
        if isinstance(entries[-1].event, Ended):
            self._db.execute("UPDATE matches SET ended_at=? WHERE id=?", [entries[-1].at, key])

    def save_room(self, session_id: str, part: str, value: object) -> None:
        assert part in ROOM_PARTS
        self._db.execute(
            f"INSERT INTO rooms (session_id, {part}) VALUES (?, ?)"
            f" ON CONFLICT DO UPDATE SET {part} = excluded.{part}",
            [session_id, to_json(value)],
        )

    def forget_hourglass(self, session_id: str) -> None:
        self._db.execute(
            "UPDATE rooms SET clock = NULL WHERE session_id=? AND clock NOT NULL", [session_id]
        )

    def delete_room(self, session_id: str) -> None:
        """Its matches stay."""
        self._db.execute("DELETE FROM rooms WHERE session_id=?", [session_id])

    def rooms(self) -> list[dict[str, str | None]]:
        """The JSON of each open room's parts."""
        try:
            found = self._db.execute(f"SELECT {', '.join(ROOM_PARTS)} FROM rooms ORDER BY rowid")
            return [dict(zip(ROOM_PARTS, row, strict=True)) for row in found]
        except sqlite3.Error as error:
            raise schema.unreadable(self.path, error) from error

    def record(self, match_id: str) -> Record:
        return read_record(self._db, match_id)

    def played_words(self, game: str, event_type: str) -> list[tuple[str, bool]]:
        """Each word of people's latest matches, oldest first, and whether its match has ended."""
        try:
            return self._db.execute(
                "SELECT json_extract(data, '$.word'), ended_at NOT NULL FROM ("
                " SELECT id, ended_at FROM matches WHERE game = ? AND NOT simulated"
                " ORDER BY id DESC LIMIT ?) JOIN events ON match = id"
                " WHERE type = ? AND json_valid(data) ORDER BY id, seq",
                [game, REMEMBERED_MATCHES, event_type],
            ).fetchall()
        except sqlite3.Error as error:
            raise _not_saved(error) from error

    def _begin(self) -> None:
        """Wait for a lock once. A wait for every tap and deadline would stall the server."""
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            self._locked_out = True
            self._db.execute("PRAGMA busy_timeout = 0")
            raise
        if self._locked_out:
            self._locked_out = False
            self._db.execute(f"PRAGMA busy_timeout = {self._busy_ms}")


def _not_saved(error: sqlite3.Error) -> Refusal:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Refusal(
                "storage",
                "Nothing was saved: another program has locked the database. "
                "Close it on the host's computer, and try again.",
            )
    return Refusal(
        "storage",
        "Nothing was saved: the host's disk is full or cannot be written to ({cause}). "
        "Free some space, and try again.",
        cause=error,
    )

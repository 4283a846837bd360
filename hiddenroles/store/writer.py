"""The database, open for writing. A `transaction` is stored whole or not at all."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Language
from hiddenroles.kit.record import Entry, Header, Record
from hiddenroles.store import rows, schema
from hiddenroles.store.backups import copy_database
from hiddenroles.store.damage import DAMAGE, broken_structure, from_json, readable_rows
from hiddenroles.store.faults import not_saved, unreadable
from hiddenroles.store.folder import BACKUPS, DATABASE, MIGRATION_LOCK, locked_until_done
from hiddenroles.store.migration import migrate, translate_names
from hiddenroles.store.places import close_places, record_deal
from hiddenroles.store.reader import read_only
from hiddenroles.store.rows import ROOM_PARTS, to_json

OLDEST_SQLITE = 3, 24  # The first with ON CONFLICT … DO UPDATE.
OPENING_SECONDS = 5
REMEMBERED_MATCHES = 2_000
"""More than a built-in deck has words, and few enough to search at each deal."""
FIRST_ACTIVITY = 1_767_225_600  # The start of 2026, before any room recorded one.


class StoredRoom(NamedTuple):
    """An open room's row. Each part is JSON, and any of them may be damaged."""

    key: int
    session_id: bytes | None
    lobby: bytes | None
    secrets: bytes | None
    clock: bytes | None
    words: bytes | None
    active_at: float | None
    """When it was last used. An upgraded or a rebuilt database does not know yet."""


class _WithWord(msgspec.Struct):
    word: str


class Database:
    def __init__(self, folder: Path, busy_seconds: float = 0.1) -> None:
        # The default wait for a lock is short, because every room waits with it.
        self.path = folder / DATABASE
        self._busy_ms, self._locked_out = round(busy_seconds * 1000), False
        self._uncounted = 0
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise Refusal(
                "storage",
                "This Python has SQLite {version}, which is too old. "
                "Install a current Python from python.org.",
                version=sqlite3.sqlite_version,
            )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if (version := self._check()) == schema.FORMAT:
                self._connect(version)
            else:
                with locked_until_done(folder / MIGRATION_LOCK):
                    self._connect(self._check())
        except (OSError, sqlite3.Error) as error:
            raise unreadable(self.path, error) from error

    def _connect(self, version: int) -> None:
        """Open the file for writing, and bring it from that version to today's format."""
        self.is_new = version == 0
        if 0 < version < schema.FORMAT:
            copy_database(self.path, self.path.parent / BACKUPS / f"format-{version}.sqlite3")
        self._db = sqlite3.connect(self.path, timeout=OPENING_SECONDS, isolation_level=None)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        migrate(self._db)
        self._db.execute("PRAGMA user_version").fetchall()  # A first read makes the log's file.
        self._db.execute(f"PRAGMA busy_timeout = {self._busy_ms}")

    def _check(self) -> int:
        """The file's format. Refuses one with broken pages, since a write could spoil others."""
        if not self.path.exists():
            return 0
        with read_only(self.path) as db:
            version = schema.check_format(db, self.path)
            if complaint := broken_structure(db):
                raise unreadable(self.path, complaint)
        return version

    def close(self) -> None:
        self._db.close()

    @property
    def connection(self) -> sqlite3.Connection:
        """The connection, for queries and `store.club`. A write belongs inside a `transaction`."""
        return self._db

    @property
    def outside_version(self) -> int:
        """A number that changes when another connection has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    @property
    def changes(self) -> int:
        """How many rows have been written since it was opened, but for `housekeeping`."""
        return self._db.total_changes - self._uncounted

    @contextmanager
    def housekeeping(self) -> Iterator[None]:
        """Leave the block's writes out of `changes`, so that they cause no backup."""
        before = self._db.total_changes
        try:
            yield
        finally:
            self._uncounted += self._db.total_changes - before

    def translate_names(self, language: Language) -> None:
        """Put the group name that a migration gave into this language."""
        with suppress(sqlite3.Error), self.housekeeping():  # The next start tries again.
            translate_names(self._db, language)

    def merge_log(self) -> None:
        """Move the latest commits into the main file, so that a copy of it alone is whole."""
        with suppress(sqlite3.Error):  # They are safe in the log meanwhile.
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self._begin()
            yield
            self._db.execute("COMMIT")
        except sqlite3.Error as error:
            raise not_saved(error) from error
        finally:
            with suppress(sqlite3.ProgrammingError):  # After Ctrl+C it can be closed already.
                self._db.rollback()

    @contextmanager
    def waiting_for_locks(self, seconds: float) -> Iterator[None]:
        """In the block, a write waits this long for another process before it is refused."""
        usual, self._busy_ms = self._busy_ms, round(seconds * 1000)
        self._db.execute(f"PRAGMA busy_timeout = {self._busy_ms}")
        try:
            yield
        finally:
            self._busy_ms = usual
            with suppress(sqlite3.ProgrammingError):  # It has been closed meanwhile.
                self._db.execute(f"PRAGMA busy_timeout = {usual}")

    def add_match(self, header: Header, evening_id: str = "") -> bool:
        """Add a match, or return False if it is there. Its evening defaults to its room."""
        query = f"INSERT OR IGNORE INTO matches ({rows.HEADER_COLUMNS}) VALUES (?,?,?,?,?,?,?,?)"
        if is_added := self._db.execute(query, rows.HeaderRow.of(header)).rowcount == 1:
            record_deal(self._db, header, evening_id or header.session_id)
        return is_added

    def add_entries(self, match_id: str, first_seq: int, entries: Sequence[Entry]) -> None:
        (key,) = self._db.execute("SELECT id FROM matches WHERE match_id=?", [match_id]).fetchone()
        rows.write_entries(self._db, key, first_seq, entries)

    def complete_match(self, record: Record, evening_id: str = "") -> None:
        """Add a match, or as much of it as is not there yet."""
        self.add_match(record.header, evening_id)
        match_id = record.header.match_id
        query = "SELECT count(*) FROM events JOIN matches ON match = id WHERE match_id = ?"
        (stored,) = self._db.execute(query, [match_id]).fetchone()
        if missing := record.entries[stored:]:
            self.add_entries(match_id, stored, missing)
        if record.abandoned:
            self._db.execute("UPDATE matches SET abandoned = TRUE WHERE match_id = ?", [match_id])

    def save_room(self, session_id: str, part: str, value: object) -> None:
        assert part in ROOM_PARTS
        self._db.execute(
            f"INSERT INTO rooms (session_id, {part}) VALUES (?, ?)"
            f" ON CONFLICT (session_id) DO UPDATE SET {part} = excluded.{part}",
            [session_id, to_json(value)],
        )

    def save_title(self, session_id: str, title: str) -> None:
        """Store a room's title. It outlasts the room, so only a room with a match stores one."""
        self._db.execute(
            "INSERT OR REPLACE INTO titles"
            " SELECT session_id, ? FROM matches WHERE session_id = ? LIMIT 1",
            [title, session_id],
        )

    def forget_hourglass(self, session_id: str) -> None:
        query = "UPDATE rooms SET clock = NULL WHERE session_id=? AND clock NOT NULL"
        self._db.execute(query, [session_id])

    def delete_room(self, session_id: str) -> None:
        """Delete a closed room. Its matches stay."""
        close_places(self._db, session_id)
        self._db.execute("DELETE FROM rooms WHERE session_id=?", [session_id])

    def delete_damaged_room(self, room: StoredRoom) -> None:
        close_places(self._db, (room.session_id or b"").decode(errors="replace"))
        self._db.execute("DELETE FROM rooms WHERE rowid=?", [room.key])

    def date_damaged_room(self, room: StoredRoom, at: float) -> None:
        self._db.execute("UPDATE rooms SET active_at=? WHERE rowid=?", [at, room.key])

    def note_activity(self, session_id: str, at: float) -> None:
        self._db.execute("UPDATE rooms SET active_at=? WHERE session_id=?", [at, session_id])

    def rooms(self) -> list[StoredRoom]:
        try:
            found, _unreadable = readable_rows(self._db, "rooms", ", ".join(StoredRoom._fields[1:]))
        except sqlite3.Error as error:
            raise unreadable(self.path, error) from error
        rooms = []
        for *row, at in found:  # A time can be damaged, or from a laptop that forgot the date.
            is_believable = isinstance(at, float) and FIRST_ACTIVITY < at < rows.LAST_TIME
            rooms.append(StoredRoom._make([*row, at if is_believable else None]))
        return rooms

    def played_words(self, game: str, event_type: str) -> list[tuple[str, bool]]:
        """Each word of people's latest matches, oldest first, and whether its match has ended."""
        try:
            found = self._db.execute(
                "SELECT CAST(data AS BLOB), ended_at NOT NULL FROM ("
                " SELECT id, ended_at FROM matches WHERE game = ? AND NOT simulated"
                " ORDER BY id DESC LIMIT ?) JOIN events ON match = id"
                " WHERE type = ? ORDER BY id, seq",
                [game, REMEMBERED_MATCHES, event_type],
            ).fetchall()
        except sqlite3.Error as error:
            raise not_saved(error) from error
        words = []
        for event, has_ended in found:
            with suppress(*DAMAGE):  # An old match must not keep a new one from getting its word.
                words.append((from_json(event, _WithWord).word, has_ended))
        return words

    def _begin(self) -> None:
        """Begin a transaction. After one has met a lock, none waits, or the server would stall."""
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            self._locked_out = True
            self._db.execute("PRAGMA busy_timeout = 0")
            raise
        if self._locked_out:
            self._locked_out = False
            self._db.execute(f"PRAGMA busy_timeout = {self._busy_ms}")

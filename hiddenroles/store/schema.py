"""The database's format. To change it, append a migration; never edit a released one."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store.damage import text_as_bytes

APPLICATION_ID = 0x48526F6C  # "HRol"

MIGRATIONS = (
    """
    CREATE TABLE rooms (
        session_id TEXT PRIMARY KEY,
        lobby TEXT,
        secrets TEXT,
        clock TEXT,
        words TEXT
    );
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        match_id TEXT NOT NULL UNIQUE,
        session_id TEXT NOT NULL,
        room TEXT NOT NULL,
        game TEXT NOT NULL,
        settings TEXT NOT NULL,
        players TEXT NOT NULL,
        simulated INTEGER NOT NULL,
        started_at REAL NOT NULL,
        ended_at REAL
    );
    CREATE INDEX matches_by_session ON matches (session_id);
    CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches (id),
        seq INTEGER NOT NULL,
        at REAL NOT NULL,
        actor INTEGER,
        audience TEXT NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    ) WITHOUT ROWID;
    """,
    "ALTER TABLE rooms ADD COLUMN active_at REAL;",
    """
    CREATE TABLE evenings (session_id TEXT PRIMARY KEY, title TEXT NOT NULL);
    CREATE TABLE nicknames (player_id TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE people_edits (id INTEGER PRIMARY KEY, edit TEXT NOT NULL);
    """,
    """
    CREATE TEMP TABLE old_nicknames AS SELECT * FROM nicknames ORDER BY rowid;
    CREATE TEMP TABLE old_edits AS SELECT edit FROM people_edits ORDER BY id;
    DROP TABLE nicknames;
    DROP TABLE people_edits;
    ALTER TABLE evenings RENAME TO titles;
    ALTER TABLE matches ADD COLUMN abandoned INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE groups (
        group_id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        members_only INTEGER NOT NULL,
        confirmed INTEGER NOT NULL
    );
    CREATE TABLE people (
        person_id TEXT PRIMARY KEY,
        home TEXT NOT NULL,
        name TEXT NOT NULL,
        named_by_host INTEGER NOT NULL,
        erased INTEGER NOT NULL
    );
    CREATE INDEX people_by_home ON people (home);
    CREATE TABLE deals (match_id TEXT PRIMARY KEY, evening_id TEXT NOT NULL, home TEXT NOT NULL);
    CREATE INDEX deals_by_evening ON deals (evening_id);
    CREATE INDEX deals_by_home ON deals (home);
    CREATE TABLE seatings (
        match_id TEXT NOT NULL,
        player_id TEXT NOT NULL,
        person_id TEXT NOT NULL,
        PRIMARY KEY (match_id, player_id)
    );
    CREATE INDEX seatings_by_person ON seatings (person_id);
    CREATE TABLE room_groups (session_id TEXT PRIMARY KEY, group_id TEXT NOT NULL);
    CREATE TABLE places (
        player_id TEXT PRIMARY KEY,
        session_id TEXT NOT NULL,
        person_id TEXT NOT NULL,
        present INTEGER NOT NULL
    );
    CREATE INDEX places_by_room ON places (session_id);
    CREATE INDEX places_by_person ON places (person_id);
    CREATE TABLE setups (group_id TEXT PRIMARY KEY, setup TEXT NOT NULL, words TEXT NOT NULL);
    CREATE TABLE apart (
        person_id TEXT NOT NULL,
        other_id TEXT NOT NULL,
        PRIMARY KEY (person_id, other_id)
    );
    CREATE TABLE edits (id INTEGER PRIMARY KEY AUTOINCREMENT, edit TEXT NOT NULL);
    """,
)
FORMAT = len(MIGRATIONS)


def check_format(db: sqlite3.Connection, path: Path) -> int:
    """The database's version, which is 0 if it is empty. Refuses one that is not as ours are."""
    # First, since another process may be making the tables just now.
    has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if version > FORMAT:
        raise Refusal(
            "newer_database",
            "{path} has a newer format. Upgrade hiddenroles to open it.",
            path=path,
        )
    if has_tables and not ours:
        raise Refusal("foreign_database", "{path} is not a hiddenroles database.", path=path)
    if (has_tables and version < 1) or not _columns_of_format(version) <= _columns(db):
        raise Refusal("damaged_database", "{path} is damaged: its tables are not whole.", path=path)
    return version


def _columns(db: sqlite3.Connection) -> set[tuple[bytes, ...]]:
    query = (
        "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table'"
    )
    with text_as_bytes(db):
        return set(db.execute(query))


@cache
def _columns_of_format(version: int) -> set[tuple[bytes, ...]]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(MIGRATIONS[:version]))
        return _columns(db)

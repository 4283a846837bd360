"""The rooms' titles, which are kept beside their matches."""

import sqlite3
from contextlib import suppress

from hiddenroles.store.damage import readable_rows


def read_titles(db: sqlite3.Connection) -> dict[str, str]:
    """By `session_id`. A damaged one is left out, since every match can be read without it."""
    found = {}
    with suppress(sqlite3.DatabaseError):
        for _rowid, session_id, title in readable_rows(db, "titles", "session_id, title")[0]:
            with suppress(UnicodeDecodeError, AttributeError):
                found[session_id.decode()] = title.decode()
    return found

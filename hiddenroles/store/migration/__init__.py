"""Brings a database of any earlier format to today's. No code outside `store` knows of them."""

import sqlite3

from msgspec.structs import replace

from hiddenroles.engine.text import identity
from hiddenroles.i18n import Language, translator
from hiddenroles.store.club import Group, put, select
from hiddenroles.store.migration import matches, people
from hiddenroles.store.schema import APPLICATION_ID, FORMAT, MIGRATIONS

FIRST_WITH_PEOPLE = 4


def migrate(db: sqlite3.Connection) -> None:
    """Migrate a database whose pages are sound, whole or not at all. An empty one gets the tables.

    The same database always gives the same rows.
    """
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version >= FORMAT:
        return
    scripts = "".join(MIGRATIONS[version:])
    try:
        db.executescript(f"PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE; {scripts}")
        if version < FIRST_WITH_PEOPLE:  # Store what the readers of formats 1 to 3 inferred.
            old_matches, rooms = matches.read_matches(db), matches.read_rooms(db)
            matches.record_leavers(db, old_matches, rooms)
            matches.mark_abandoned(db, old_matches)
            people.dismiss_erased(db, old_matches, rooms)
            people.store_people(db, old_matches, matches.read_rooms(db))
            matches.steady_times(db, old_matches)  # Last, since the guesses go by the old times.
            db.execute("DROP TABLE old_nicknames")
            db.execute("DROP TABLE old_edits")
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def translate_names(db: sqlite3.Connection, language: Language) -> None:
    """Name the earlier evenings' group in a server's language, until the host has seen to it."""
    name = translator(language)(people.EARLIER)
    if identity(name) not in (identity(group.name) for group in select(db, Group)):
        untouched = select(db, Group, "name = ? AND NOT confirmed", people.EARLIER)
        put(db, [replace(group, name=name) for group in untouched[:1]])

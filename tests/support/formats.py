"""Databases of earlier formats."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hiddenroles.store.folder import DATABASE
from hiddenroles.store.schema import APPLICATION_ID, MIGRATIONS

FROZEN = Path(__file__).parents[1] / "store"


def thaw(version, folder):
    """Make a data folder with the frozen database of a format."""
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript((FROZEN / f"format_{version}.sql").read_text("utf-8"))
        db.execute("PRAGMA journal_mode = WAL")
    return folder


def rewrite_in_format(folder, version):
    """Keep only what an earlier format had of a closed database's rooms, matches and events."""
    today = (folder / DATABASE).rename(folder / "today")
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript("".join(MIGRATIONS[:version]))
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version={version}")
        db.execute("ATTACH ? AS today", [str(today)])
        for table in "rooms", "matches", "events":
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM today.{table}")
        db.commit()
    today.unlink()

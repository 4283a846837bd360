"""Carrying an erasure out. The caller holds the data folder, or works for the server that does.

Each step can be repeated, so an interrupted run is finished by running all of them again.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import Erasure, Wish, note_beginning, note_end, unfinished
from hiddenroles.forgetting.files import Files
from hiddenroles.forgetting.finding import ended_matches, find_erasure
from hiddenroles.forgetting.preview import Remains, remains_in
from hiddenroles.forgetting.rewriting import Rewriting
from hiddenroles.forgetting.typed_files import variants_to_change
from hiddenroles.store.backups import rewrite_copy
from hiddenroles.store.faults import cause_of
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.held_folder import lock_folder
from hiddenroles.store.writer import Database

BUSY_SECONDS = 10
Done = tuple[Erasure, Remains]


def forget_unserved(folder: Path, wish: Wish, shown: str) -> Done:
    """With no server. Beside one, it is refused with the code `folder_in_use`."""
    lock = lock_folder(folder)
    try:
        if earlier := unfinished(folder):
            done = carry_out(folder, earlier)
            if earlier.wish.repeats(wish):
                return done
        erasure = as_shown(folder, wish, shown)
        with interruptions():
            note_beginning(folder, erasure)
        return carry_out(folder, erasure)
    finally:
        lock.release()


def as_shown(folder: Path, wish: Wish, shown: str) -> Erasure:
    """The erasure as of now, if it still has the fingerprint of the one that was shown."""
    erasure = find_erasure(Files(folder), wish)
    if erasure.fingerprint != shown:
        raise Refusal("stale", "Nothing was changed: the people have changed meanwhile. Try again.")
    return erasure


def carry_out(folder: Path, erasure: Erasure) -> Done:
    with interruptions():
        with closing(sqlite3.connect(folder / DATABASE, timeout=BUSY_SECONDS)) as db:
            db.execute("PRAGMA synchronous = FULL")
            _rewrite(db, erasure)
            _keep_who_is_who(folder, erasure)
            db.execute("VACUUM")  # Old rows lie on in free pages, and in the gaps of used ones.
            _empty_the_log(db)
        files = Files(folder)
        for path in files.spoilt_by(erasure):
            path.unlink(missing_ok=True)
        for path in files.databases[1:]:
            rewrite_copy(path, lambda copy: _rewrite(copy, erasure))
        for _name, rename in list(variants_to_change(folder, erasure)):
            rename()
        note_end(folder)
        return erasure, remains_in(files, erasure)


@contextmanager
def interruptions() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, Refusal) as error:
        raise Refusal(
            "storage",
            "It is not finished: {cause}. Mend that, and then ask for the same again.",
            cause=str(error if isinstance(error, OSError) else cause_of(error)).rstrip("."),
        ) from error


def _rewrite(db: sqlite3.Connection, erasure: Erasure) -> None:
    statements = Rewriting(db, erasure).statements  # First, so that rooms hardly wait to write.
    with db:
        for statement in statements:
            db.execute(*statement)


def _keep_who_is_who(folder: Path, erasure: Erasure) -> None:
    """Namesakes are told apart by their matches and their company, and these have just changed."""
    pinned: set[str] = set()
    known = {each for ids in erasure.people.values() for each in ids}
    while True:
        people, pins = read_people(ended_matches(folder)), []
        for name, before in erasure.people.items():
            ids = tuple(each for each in before if people.of(each))
            now = people.of(ids[0]) if ids and name not in pinned else None
            if now and known.intersection(now.player_ids) != set(ids):
                pins.append(Pinned(name, ids))
        if not pins:
            return
        pinned |= {pin.name for pin in pins}
        with closing(Database(folder, BUSY_SECONDS)) as database, database.transaction():
            for pin in pins:
                database.add_edit(Edit("rename", (pin.name,), (pin,)))


def _empty_the_log(db: sqlite3.Connection) -> None:
    """It waits for readers in short tries, since each try keeps the rooms from writing."""
    db.execute("PRAGMA busy_timeout = 20")
    deadline = time.monotonic() + BUSY_SECONDS
    while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("another program is reading the database")
        time.sleep(0.1)

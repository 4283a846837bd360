"""Carrying an erasure out. The caller holds the data folder, or works for the server that does.

Each step can be repeated, so an interrupted run is finished by running all of them again.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from hiddenroles.club.names import people_have_changed
from hiddenroles.engine.refusal import Refusal
from hiddenroles.forgetting.erasure import Erasure, ErasureRequest, note, unfinished
from hiddenroles.forgetting.files import Files, can_be_migrated, variants_to_change
from hiddenroles.forgetting.finding import RoomParts, WhoIsWho, find_erasure
from hiddenroles.forgetting.preview import FileLists, remains_in, rewriting_of, still_playing
from hiddenroles.rooms.room import Room
from hiddenroles.rooms.state import Change
from hiddenroles.store.backups import rewrite_copy
from hiddenroles.store.damage import DAMAGE
from hiddenroles.store.faults import cause_of
from hiddenroles.store.folder import DATABASE, FORGETTING, FORGOTTEN
from hiddenroles.store.held_folder import lock_folder
from hiddenroles.store.writer import Database

BUSY_SECONDS = 10
LARGEST_BESIDE_PLAY = 100_000_000
"""The largest database, in bytes, that is rebuilt during a match. Taps wait about a second."""
Done = tuple[Erasure, FileLists]


def forget_unserved(folder: Path, request: ErasureRequest, shown: str) -> Done:
    """Carry out a request in a folder that no server holds, or refuse with `folder_in_use`."""

    def finish(erasure: Erasure) -> Done:
        with closing(Database(folder, BUSY_SECONDS)) as database:
            forget_in_database(database, [], erasure)
        return forget_in_files(folder, erasure)

    lock = lock_folder(folder)
    try:
        if earlier := unfinished(folder):
            done = finish(earlier)
            if earlier.answers(request):
                return done
        with edits_refused(folder):
            return finish(as_shown(folder, request, shown))
    finally:
        lock.release()


@contextmanager
def edits_refused(folder: Path) -> Iterator[None]:
    """Block corrections of who is who with an empty note, which goes if no erasure follows."""
    with storage_errors_as_refusals():
        (folder / FORGETTING).write_bytes(b"")
    try:
        yield
    finally:
        if not unfinished(folder):
            (folder / FORGETTING).unlink(missing_ok=True)


def as_shown(folder: Path, request: ErasureRequest, shown: str) -> Erasure:
    """The erasure as of now, if it still has the fingerprint of the one that was shown."""
    with (
        storage_errors_as_refusals(),
        closing(sqlite3.connect(folder / DATABASE, timeout=BUSY_SECONDS)) as db,
    ):
        db.execute("BEGIN IMMEDIATE")  # It waits for an edit that began before the note.
    erasure = find_erasure(Files(folder), request)
    if erasure.fingerprint != shown:
        raise people_have_changed()
    return erasure


def forget_in_database(database: Database, rooms: Sequence[Room], erasure: Erasure) -> None:
    """Change the main database and the rooms' memory, which would write it all back. Or refuse."""
    rewriting = rewriting_of(database.connection, erasure)
    changed, changes = {match.match_id for match in rewriting.matches}, []
    for state in (room.state for room in rooms):
        before = RoomParts(state.lobby, state.secrets, state.hourglass, list(state.words))
        lobby, secrets, hourglass, words = rewriting.room(before)
        gone = {p.player_id for p in (*state.lobby.players, *state.lobby.former)}
        gone -= {p.player_id for p in (*lobby.players, *lobby.former)}
        closes = rewriting.goes(lobby.session_id)
        was_dealt = closes or any(each.player_id in gone for each in state.cast)
        if state.running and (was_dealt or state.lobby.match_id in changed):
            raise still_playing(lobby.code)
        if state.running and database.path.stat().st_size > LARGEST_BESIDE_PLAY:
            raise Refusal(
                "match_running",
                "Nothing was changed: the database is so large that this would hold up the match "
                "in room {code}. Try again when nobody is playing.",
                code=lobby.code,
            )
        lobby = lobby.as_stored() if was_dealt else lobby  # A practice round is only in memory.
        requests = tuple(each for each in state.requests if each.player_id not in gone)
        changes.append(Change((), None, lobby, secrets, hourglass, words, requests, closes=closes))
    with storage_errors_as_refusals():
        if unfinished(database.path.parent) != erasure:
            note(database.path.parent, erasure)
        with database.transaction():
            rewriting.run()
    for room, change in zip(rooms, changes, strict=True):
        room.adopt_stored(change, changed)


def forget_in_files(folder: Path, erasure: Erasure) -> Done:
    """Rebuild the main database, and then change its copies and the other files."""

    def rewrite(copy: sqlite3.Connection) -> None:
        with copy:
            rewriting_of(copy, erasure, now).run()

    with storage_errors_as_refusals():
        with closing(sqlite3.connect(folder / DATABASE, timeout=BUSY_SECONDS)) as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("VACUUM")  # Old rows lie on in free pages, and in the gaps of used ones.
            _empty_the_log(db)
            now = WhoIsWho(db)
        files = Files(folder)
        for number, path in enumerate(files.copies, 1):
            note(folder, number / (len(files.copies) + 1))
            try:
                rewrite_copy(path, rewrite)
            except (Refusal, *DAMAGE):
                if path not in files.outdated or can_be_migrated(path):
                    raise
                files.unsound.append(path)
        for path in (spoilt := files.spoilt_by(erasure)):
            path.unlink(missing_ok=True)
        for variants, name, renamed in list(variants_to_change(folder, erasure)):
            variants.take_in(renamed)
            variants.delete(name)
        (folder / FORGOTTEN).write_text(os.urandom(8).hex())
        (folder / FORGETTING).unlink(missing_ok=True)
        return erasure, remains_in(files, erasure, spoilt)


@contextmanager
def storage_errors_as_refusals() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, Refusal) as error:
        raise Refusal(
            "storage",
            "It is not finished: {cause}. Mend that, and then ask for the same again.",
            cause=str(error if isinstance(error, OSError) else cause_of(error)).rstrip("."),
        ) from error


def _empty_the_log(db: sqlite3.Connection) -> None:
    """Truncate the log. It waits for readers in short tries, since a try blocks the rooms."""
    db.execute("PRAGMA busy_timeout = 20")
    deadline = time.monotonic() + BUSY_SECONDS
    while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        if time.monotonic() > deadline:
            raise sqlite3.OperationalError("another program is reading the database")
        time.sleep(0.1)

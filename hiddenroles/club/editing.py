"""Storing a correction to who is who, and taking it back. Both are safe beside a server."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from hiddenroles.club.people import People
from hiddenroles.club.reading import read_people
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import Translator
from hiddenroles.store.evenings import Edit, read_edits
from hiddenroles.store.reader import reading
from hiddenroles.store.sources import find
from hiddenroles.store.writer import Database

BUSY_SECONDS = 5


def people_in(folder: Path) -> People:
    return read_people(find([folder])[0])


def edit_people(folder: Path, make: Callable[[People], Edit]) -> Edit:
    """Store the edit that `make` gives for the folder's people as they are now."""
    edit = make(people_in(folder))
    with closing(Database(folder, BUSY_SECONDS)) as database, database.transaction():
        database.add_edit(edit)
    return edit


def undo_edit(folder: Path, expected: Edit | None = None) -> Edit:
    """Take back the last edit. With `expected`, a second tap cannot take back another."""
    with reading(folder) as db:
        edits = read_edits(db)
    number = max(edits, default=None)
    if number is None or expected not in (None, edits[number]):
        raise Refusal("not_allowed", "There is no such change to take back.")
    with closing(Database(folder, BUSY_SECONDS)) as database, database.transaction():
        database.delete_edit(number)
    return edits[number]


def in_words(edit: Edit, _: Translator) -> str:
    names = {"old": edit.before[0], "new": edit.after[-1].name}
    if edit.kind == "merge":
        return _("Merged: {old} → {new}", **names)
    if edit.kind == "split":
        return _("Split: {old} → {old} and {new}", **names)
    return _("Renamed: {old} → {new}", **names)

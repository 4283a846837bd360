"""Running `hiddenroles forget`, and looking for what it may have left."""

import sqlite3
from contextlib import closing
from datetime import date

from click.testing import CliRunner

from hiddenroles import load
from hiddenroles.cli import commands
from hiddenroles.club.people import People
from hiddenroles.store.backups import back_up_day
from hiddenroles.store.club import select
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.reader import reading


def forget(folder, *flags, yes=True):
    """What the command prints. A refusal is raised."""
    arguments = ["forget", *flags, *["--yes"] * yes, "--data-dir", str(folder)]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False).output


def person_id(folder, name):
    return People([folder]).named(name).person_id


def rows(source, kind):
    with reading(source) as db:
        return select(db, kind)


def back_up(club, day):
    with club.rooms.storage.held.being_rewritten() as last_backup:
        last_backup.result()  # The rooms' own would use the same draft.
        back_up_day(club.folder, date(2030, 1, day))
    return club.folder / BACKUPS / f"day-2030-01-{day:02}.sqlite3"


def rename_in_match(table, old, new):
    player_id = table.host.lobby.player_named(old).player_id
    table.tokens[new] = table.tokens.pop(old)
    return table.command("rename_player", player_id=player_id, name=new)


def files_with(folder, *texts):
    """Every file that has one of the texts in its name or bytes, in any letter case."""
    needles = {case(text).encode() for text in texts for case in (str, str.lower, str.upper)}
    return [
        path.relative_to(folder).as_posix()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and any(needle in path.name.encode() + path.read_bytes() for needle in needles)
    ]


def contents(folder):
    """But for SQLite's side files, which a reader makes."""
    files = (path for path in folder.rglob("*") if not path.name.endswith(("-wal", "-shm")))
    return {path: path.read_bytes() for path in files if path.is_file()}


def standings(source, **renamed):
    table = load(source).standings()
    return table.assign(person=table.person.replace(renamed)).set_index("person").sort_index()


def leave_in_free_pages(folder, text):
    """As a build of SQLite that does not blank what it deletes would."""
    with closing(sqlite3.connect(folder / DATABASE, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("INSERT INTO rooms (session_id, lobby) VALUES ('gone', ?)", [text * 2000])
        db.execute("DELETE FROM rooms WHERE session_id = 'gone'")

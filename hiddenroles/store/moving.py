"""Moves the data that lies inside a copy of the project into the user's data folder, once."""

import filecmp
import os
import shutil
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from hiddenroles.engine.refusal import Refusal
from hiddenroles.store import folder as names
from hiddenroles.store.backups import DRAFT, SIDE_FILES
from hiddenroles.store.faults import cause_of
from hiddenroles.store.folder import DATABASE, checkout_folder, chosen_folder, users_folder
from hiddenroles.store.held_folder import lock_folder
from hiddenroles.store.notice import Notice

EXAMPLE_PACK = Path(names.PACKS, "example.csv")
"""Part of the project, so it is copied and stays."""


def folder_to_serve(given: Path | None = None) -> tuple[Path, list[Notice]]:
    """The data folder for a server that is starting, and what the host should hear about it."""
    if chosen := chosen_folder(given):
        return chosen, []
    old, new = checkout_folder(), users_folder()
    notices = []
    if old and not (new / DATABASE).exists() and old.resolve() != new.resolve():
        try:
            notices = _move_once(old, new)
        except (Refusal, OSError) as error:
            notices = [
                Notice(
                    "Your data could not be moved from {old} to {new}. The next start tries again. "
                    "({cause})",
                    old=old,
                    new=new,
                    cause=error if isinstance(error, Refusal) else cause_of(error),
                )
            ]
    return names.data_folder(), notices + left_behind()


def left_behind() -> list[Notice]:
    """A notice if the project's folder has a database of its own beside the user's."""
    old, new = checkout_folder(), users_folder()
    if not (old and (old / DATABASE).exists() and (new / DATABASE).exists()) or old.samefile(new):
        return []
    return [
        Notice(
            "The matches in {new} are in use. Another database lies in {old}, and is left as it "
            'is. To open that one, run: hiddenroles serve --data-dir "{old}"',
            old=old,
            new=new,
        )
    ]


def _move_once(old: Path, new: Path) -> list[Notice]:
    """Nothing is deleted before all has arrived, and the database arrives last."""
    new.mkdir(parents=True, exist_ok=True)
    with ExitStack() as locks:
        locks.enter_context(FileLock(new / names.MOVING_LOCK))  # A double click starts two.
        if (new / DATABASE).exists():
            return []
        if (old / DATABASE).exists():
            locks.callback(lock_folder(old).release)
        files = _users_files(old)
        for ending in SIDE_FILES:  # Left by an earlier try, they would pass for this database's.
            Path(new, DATABASE + ending).unlink(missing_ok=True)
        for file in files:
            _copy(old / file, new / file)
        moved = [file for file in files if file != EXAMPLE_PACK]
        with suppress(OSError):  # A database that stays has its own notice.
            for file in moved:
                (old / file).unlink()
                if file.parent.name and not any((old / file.parent).iterdir()):
                    os.removedirs(old / file.parent)
    with suppress(OSError):  # Whoever still waits for it finds nothing left to do.
        (new / names.MOVING_LOCK).unlink()
    notice = Notice(
        "Your matches, backups and word packs have moved from {old} to {new}. "
        "A new download of the game finds them there.",
        old=old,
        new=new,
    )
    return [notice] if moved else []


def _users_files(folder: Path) -> list[Path]:
    """What the product keeps in a data folder, relative to it, with the database last."""
    kept = [names.BACKUPS, names.PACKS, names.VARIANTS, names.HOST_KEY, names.FORGETTING]
    kept += [names.FORGOTTEN, *(DATABASE + ending for ending in (*SIDE_FILES, ""))]
    found: list[Path] = []
    for path in (folder / name for name in kept):
        found += [path] if path.is_symlink() or path.is_file() else sorted(path.rglob("*"))
    return [path.relative_to(folder) for path in found if path.is_symlink() or path.is_file()]


def _copy(source: Path, target: Path) -> None:
    """The copy appears only once it is whole. Another file of its name gets a number."""
    if target.exists() and (target.samefile(source) or filecmp.cmp(source, target, shallow=False)):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(DRAFT)
    try:
        draft.unlink(missing_ok=True)
        if source.is_symlink():  # Such as backups that are kept on another disk.
            draft.symlink_to(source.resolve(), source.is_dir())
        else:
            with source.open("rb") as original, draft.open("wb") as copy:
                shutil.copyfileobj(original, copy)
                copy.flush()
                os.fsync(copy.fileno())
        if source.name == names.HOST_KEY:
            draft.chmod(0o600)
        if target.exists():
            numbered = (target.with_stem(f"{target.stem} ({number})") for number in count(2))
            target.rename(next(path for path in numbered if not path.exists()))
        draft.rename(target)
    finally:
        draft.unlink(missing_ok=True)

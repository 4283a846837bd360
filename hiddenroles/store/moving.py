"""Moves the data that lies inside a copy of the project into the user's data folder, once."""

import filecmp
import os
import shutil
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import N_
from hiddenroles.store import folder as names
from hiddenroles.store.backups import DRAFT, SIDE_FILES
from hiddenroles.store.faults import Notice, cause_of
from hiddenroles.store.folder import DATABASE, checkout_folder, chosen_folder, users_folder
from hiddenroles.store.held_folder import lock_folder

EXAMPLE_PACK = Path(names.PACKS, "example.csv")
"""The word pack that comes with the project. It is copied, and not moved."""
MOVED = N_(
    "Your matches, backups and word packs have moved from {old} to {new}. "
    "A new download of the game finds them there."
)
NOT_MOVED = N_(
    "Your data could not be moved from {old} to {new}. The next start tries again. ({cause})"
)


def folder_to_serve(given: Path | None = None) -> tuple[Path, list[Notice]]:
    """The data folder for a server that is starting, and what the host should hear about it."""
    if chosen := chosen_folder(given):
        return chosen, []
    old, new = checkout_folder(), users_folder()
    notices = []
    if old and not (new / DATABASE).exists() and old.resolve() != new.resolve():
        try:
            if _move_once(old, new):
                notices.append(Notice(MOVED, old=old, new=new))
        except (Refusal, OSError) as error:
            cause = error if isinstance(error, Refusal) else cause_of(error)
            notices.append(Notice(NOT_MOVED, old=old, new=new, cause=cause))
    return names.data_folder(), notices + names.left_behind()


def _move_once(old: Path, new: Path) -> list[Path]:
    """Move and list the files. None is deleted before all have arrived, the database last."""
    new.mkdir(parents=True, exist_ok=True)
    with ExitStack() as locks:
        locks.enter_context(names.locked_until_done(new / names.MOVING_LOCK))
        if (new / DATABASE).exists():
            return []
        if (old / DATABASE).exists():
            locks.callback(lock_folder(old).release)
        files = _users_files(old)
        _copy_all_or_none(files, old, new)
        moved = [file for file in files if file != EXAMPLE_PACK]
        with suppress(OSError):  # A database that stays has its own notice.
            for file in moved:
                (old / file).unlink()
                if file.parent.name and not any((old / file.parent).iterdir()):
                    os.removedirs(old / file.parent)
    return moved


def _users_files(folder: Path) -> list[Path]:
    """What the product keeps in a data folder, relative to it, with the database last."""
    kept = [names.BACKUPS, names.PACKS, names.VARIANTS, names.HOST_KEY, names.FORGETTING]
    kept += [names.FORGOTTEN, *(DATABASE + ending for ending in (*SIDE_FILES, ""))]
    found: list[Path] = []
    for path in (folder / name for name in kept):
        found += [path] if path.is_symlink() or path.is_file() else sorted(path.rglob("*"))
    return [path.relative_to(folder) for path in found if path.is_symlink() or path.is_file()]


def _copy_all_or_none(files: list[Path], old: Path, new: Path) -> None:
    """Copy the files, or leave none: a stray copy would escape an erasure in the old folder."""
    draft, placed = new / DRAFT, []
    shutil.rmtree(draft, ignore_errors=True)
    try:
        missing = [file for file in files if not _is_same(old / file, new / file)]
        for file in missing:
            _copy(old / file, draft / file)
        for ending in SIDE_FILES:  # They would pass for this database's.
            if Path(DATABASE + ending) not in files:
                Path(new, DATABASE + ending).unlink(missing_ok=True)
        for file in missing:
            (path := new / file).parent.mkdir(parents=True, exist_ok=True)
            if path.exists():  # The file that has its name already gets a number.
                numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
                path.rename(next(each for each in numbered if not each.exists()))
            placed.append((draft / file).rename(path))
    except OSError:
        for path in placed:
            path.unlink()
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_same(source: Path, target: Path) -> bool:
    return target.exists() and (target.samefile(source) or filecmp.cmp(source, target, False))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():  # Such as backups that are kept on another disk.
        target.symlink_to(source.resolve(), source.is_dir())
        return
    target.touch(0o600 if source.name == names.HOST_KEY else 0o666)
    with source.open("rb") as original, target.open("wb") as copy:
        shutil.copyfileobj(original, copy)
        copy.flush()
        os.fsync(copy.fileno())

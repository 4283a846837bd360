"""The data folder: where it is, and the names of its files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from hiddenroles.i18n import N_
from hiddenroles.store.faults import Notice

DATABASE = "hiddenroles.sqlite3"
BACKUPS = "backups"
PACKS = "packs"
VARIANTS = "variants"
HOST_KEY = "host.key"
LOCK = "server.lock"
MOVING_LOCK = "moving.lock"
MIGRATION_LOCK = "migration.lock"
NOTE = "server.json"
FORGETTING = "forgetting.json"
FORGOTTEN = "forgotten"


def user_path(typed: str | os.PathLike[str]) -> Path:
    """A typed path with `~` expanded. `Path.expanduser` would raise for `~data`."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


@contextmanager
def locked_until_done(lock: Path) -> Iterator[None]:
    """Hold a lock for work that is done once. Check inside it that the work is still to do."""
    from filelock import FileLock  # Slow to import, and `--help` needs this module.

    with FileLock(lock):
        yield
    with suppress(OSError):  # Whoever still waits for it finds nothing left to do.
        lock.unlink()


def write_to_disk(path: Path, content: bytes, appending: bool = False) -> None:
    """Write a file so that it survives a power cut."""
    with path.open("ab" if appending else "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def last_forgetting(folder: Path) -> bytes:
    """A mark that changes whenever a match is deleted or a person erased."""
    with suppress(OSError):
        return (folder / FORGOTTEN).read_bytes()
    return b""


def data_folder(given: Path | None = None) -> Path:
    """The chosen folder, or else the user's. A checkout's is used until `serve` has moved it."""
    if chosen := chosen_folder(given):
        return chosen
    old, new = checkout_folder(), users_folder()
    return old if old and (old / DATABASE).exists() and not (new / DATABASE).exists() else new


def left_behind(given: Path | None = None) -> list[Notice]:
    """A notice if the user's folder is in use, and the checkout has a database of its own."""
    old, new = checkout_folder(), users_folder()
    has_both = old and (old / DATABASE).exists() and (new / DATABASE).exists()
    if chosen_folder(given) or not has_both or old == new.resolve():
        return []
    text = N_(
        "The matches in {new} are in use. Another database lies in {old}, and is left as it "
        "is. To use that one from now on, stop the game, rename the first folder, and start "
        'again. To open it just once, pass --data-dir "{old}".'
    )
    return [Notice(text, old=old, new=new)]


def chosen_folder(given: Path | None) -> Path | None:
    """The given folder, or else the one in `HIDDENROLES_DATA`."""
    chosen = given or os.environ.get("HIDDENROLES_DATA")
    return user_path(chosen) if chosen else None


def users_folder() -> Path:
    return user_data_path("hiddenroles", appauthor=False)


def checkout_folder() -> Path | None:
    """The project's own `data/`, if the package runs from a clone or an extracted ZIP."""
    checkout = Path(__file__).resolve().parents[2]
    is_checkout = (checkout / "pyproject.toml").is_file() and (checkout / "data").is_dir()
    return checkout / "data" if is_checkout else None

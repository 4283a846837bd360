"""Where the data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

DATABASE = "hiddenroles.sqlite3"
BACKUPS = "backups"
PACKS = "packs"
VARIANTS = "variants"
LOCK = "server.lock"
NOTE = "server.json"
FORGETTING = "forgetting.json"
FORGOTTEN = "forgotten"


def user_path(typed: str | os.PathLike[str]) -> Path:
    """`Path.expanduser` would raise for `~data`, where a shell sees a plain name."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def last_forgetting(folder: Path) -> bytes:
    """A mark that changes whenever a match is deleted or a person erased."""
    try:
        return (folder / FORGOTTEN).read_bytes()
    except OSError:
        return b""


def data_folder(given: Path | None = None) -> Path:
    """The first of: the given one, `HIDDENROLES_DATA`, the checkout's, the user's."""
    if chosen := given or os.environ.get("HIDDENROLES_DATA"):
        return user_path(chosen)
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "data").is_dir():
        return checkout / "data"
    return user_data_path("hiddenroles", appauthor=False)

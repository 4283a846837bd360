"""Where the data lives."""

import os
from pathlib import Path

from platformdirs import user_data_path

DATABASE = "hiddenroles.sqlite3"
PACKS = "packs"


def data_folder(given: Path | None = None) -> Path:
    """The first of: the given one, `HIDDENROLES_DATA`, the checkout's, the user's."""
    if chosen := given or os.environ.get("HIDDENROLES_DATA"):
        return Path(chosen).expanduser()
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "data").is_dir():
        return checkout / "data"
    return user_data_path("hiddenroles", appauthor=False)

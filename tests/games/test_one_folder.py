"""A game is one folder: nothing outside names it."""

import re
from pathlib import Path

import hiddenroles
from hiddenroles.games import GAMES

PACKAGE = Path(hiddenroles.__file__).parent
RELEASED_NAMES = {"__init__.py", "archive.py", "charts.py", "envs/rozvrat_v0.py"}


def test_outside_its_folder_only_the_released_names_name_a_game():
    names = "|".join(name for game in GAMES.values() for name in (game.name, game.title[:6]))
    kinds = ".py", ".html", ".css", ".js", ".po"
    files = (path for path in PACKAGE.rglob("*") if path.suffix in kinds)
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in files
        if re.search(names, re.sub(r"(?m)^#: .*", "", path.read_text("utf-8")), re.IGNORECASE)
    }
    assert {name for name in naming if not name.startswith("games/")} == RELEASED_NAMES

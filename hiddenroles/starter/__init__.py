"""What `hiddenroles new-game` writes: a package with a tiny game, from the files in `template/`."""

import keyword
import re
import sys
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from string import Template

from hiddenroles.engine.text import plain
from hiddenroles.games import GAMES

TEMPLATE = Path(__file__).with_name("template")
LONGEST_NAME = 40
# The package's own folders, and the names that Windows keeps for devices.
RESERVED = re.compile(r"tests|dist|con|prn|aux|nul|(com|lpt)\d")


class BadName(ValueError):
    """A name that a new game cannot have. It is for a programmer, so it is not translated."""


def write_game(name: str) -> Path:
    """Write the folder `name` in the working directory, and return it."""
    _check_name(name)
    values = {"name": name, "title": name.replace("_", " ").capitalize()}
    folder = Path(name)
    folder.mkdir()
    for source in TEMPLATE.rglob("*.in"):
        parts = source.relative_to(TEMPLATE).with_suffix("").parts
        target = folder.joinpath(*(name if part == "package" else part for part in parts))
        target.parent.mkdir(exist_ok=True)
        target.write_text(Template(source.read_text("utf-8")).substitute(values), "utf-8")
    return folder


def _check_name(name: str) -> None:
    """The name is also a folder's, a module's and a distribution's, so it must suit all three."""
    words = "_".join(re.findall("[a-z0-9]+", plain(name)))
    usable = re.sub("^(?![a-z])", "game_", words)[:LONGEST_NAME].rstrip("_")
    if name != usable:
        raise BadName(
            f"A game's name starts with a letter, and has at most {LONGEST_NAME} of a-z, 0-9 and "
            f"single underscores between them. Try: hiddenroles new-game {usable}"
            " (the title that players see can be any text)."
        )
    if Path(name).exists():
        raise BadName(f"“{name}” already exists in this folder. Choose another name.")
    if name in GAMES:
        raise BadName(f"A game named “{name}” is already installed. Choose another name.")
    if keyword.iskeyword(name) or RESERVED.fullmatch(name):
        raise BadName(f"“{name}” is a reserved word. Try: hiddenroles new-game {name}_game")
    if name in sys.stdlib_module_names or find_spec(name) or any(distributions(name=name)):
        raise BadName(
            f"Python already has a module or package “{name}”, which the game would clash with. "
            f"Try: hiddenroles new-game {name}_game"
        )

"""The example game, for tests. It never enters this process's registry, which others list."""

import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import pytest

from hiddenroles.games import GAMES

EXAMPLE = Path(__file__).parents[2] / "examples" / "werewolf"


def install_example(site):
    """Install it into a folder, for the `PYTHONPATH` of a server or a script."""
    offline = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site, EXAMPLE]
    subprocess.run(pip, check=True)
    return site


def example_game():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        return import_module("werewolf").GAME


@contextmanager
def playable(game):
    """Within the block, rooms of this thread can play a game that is not installed."""
    with GAMES.standing_in(game):
        yield game

"""A designer changes an action in a copy of the source, and all that plays or counts follows."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hiddenroles
from tests.support.archives import NAMES, Script
from tests.support.matches import SAVE, attack, see, snoop, steal

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ACTIONS = "hiddenroles/games/rozvrat/rules/actions.py"
STEAL_ALSO_GAINS = "STEAL: Effect(takes=1)", "STEAL: Effect(takes=1, gains=1)"
NO_GAIN_BEYOND_THREE = (
    "gains, takes = effect.gains, effect.takes",
    "gains, takes = 0 if mine == 3 else effect.gains, effect.takes",
)
ARENA = "tests/bots/test_search.py::test_the_arena_plays_the_same_matches_as_the_engine"
ARRAYS = "tests/review/test_batch.py::test_the_same_moves_and_dice_give_the_same_round"


def edited(folder, old, new):
    for part in "hiddenroles", "tools", "tests", "benchmarks":
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    source = (folder / ACTIONS).read_text("utf-8")
    assert source.count(old) == 1
    (folder / ACTIONS).write_text(source.replace(old, new), "utf-8")
    return folder


def python(copy, *arguments):
    environment = os.environ | {"PYTHONPATH": str(copy)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)


def called(copy, function, *arguments):
    """Call a function of this file in the copy, and give what it returns as text."""
    code = f"from {__name__} import *; print({function.__name__}(*{arguments!r}))"
    ended = python(copy, "-c", code)
    assert not ended.returncode, ended.stderr
    return ended.stdout.strip()


def passes(copy, test):
    ended = python(copy, "-m", "pytest", "-x", "-m", "", test)
    assert ended.returncode in (0, 1), ended.stdout
    assert not ended.returncode or "AssertionError" in ended.stdout, ended.stdout
    return not ended.returncode


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return edited(tmp_path_factory.mktemp("copy"), *STEAL_ALSO_GAINS)


def record_a_thief(folder):
    """Ana steals from Ben three times, once against his Save. Then she checks, and attacks."""
    script = Script("rozvrat", NAMES[:3], starting_secrets=2)
    script.round(steal(1), snoop(2)).round(steal(1), SAVE).round(steal(1), snoop(2))
    script.round(see(1)).round(attack(1))
    (script if script.state.outcome else script.abort()).save(Path(folder))


def thiefs_columns(folder):
    archive = hiddenroles.load(folder)
    own, held = archive.actions[archive.actions.player == NAMES[0]], archive.holdings
    return {
        "held": held[(held.holder == NAMES[0]) & (held.subject == NAMES[1])].secrets.tolist(),
        "believed": own.believed_secrets.tolist(),
        "answer": int(own.answer.iloc[3]),
        "needed": int(own.needed.iloc[4]),
    }


def test_play_and_beliefs_follow_the_edit_and_stored_matches_do_not(copy, tmp_path):
    before, after = str(tmp_path / "before"), str(tmp_path / "after")
    record_a_thief(before)
    called(copy, record_a_thief, after)
    old = {"held": [2] * 5, "believed": [2] * 5, "answer": 2, "needed": 18}
    new = {"held": [3, 3, 4, 4, 4], "believed": [2, 3, 4, 5, 4], "answer": 4, "needed": 16}
    assert (thiefs_columns(before), thiefs_columns(after)) == (old, new)
    assert called(copy, thiefs_columns, before) == str(old)
    assert called(copy, thiefs_columns, after) == str(new)


def attacks_of_thieves():
    """The attacks in 100 of the search's matches, by seats that only steal until they are sure."""
    from msgspec.structs import replace

    from hiddenroles.games.rozvrat.rules.settings import Settings
    from tools.search import arena
    from tools.search.known import FIRST_GUESS

    habit = {"alarm": -99, "steal": 1, "ready": 19.5, "spread": 0.3, "haste": 0, "panic": 0}
    styles = FIRST_GUESS.without("save").without("see")
    thief = type(styles)(*(replace(style, **habit, punish=0, truce=0) for style in styles))
    settings = Settings(round_cap=100, first_strike=True)
    return int(arena.play([thief] * 3, settings, 100, 1).moves[:, -1].sum())


def test_the_search_follows_the_edit(copy):
    assert attacks_of_thieves() == 0
    assert int(called(copy, attacks_of_thieves)) >= 100
    assert passes(copy, ARENA)


def test_the_reviews_arrays_follow_the_edit(copy):
    assert passes(copy, ARRAYS)


def snooper_holds():
    script = Script("rozvrat", NAMES[:3])
    for _ in range(6):
        script.round(snoop(1), snoop(2))
    return script.state.ledger.held[0][1]


def test_an_edit_beyond_the_numbers_reaches_play_and_the_search_and_fails_the_review(tmp_path):
    copy = edited(tmp_path, *NO_GAIN_BEYOND_THREE)
    assert (snooper_holds(), called(copy, snooper_holds)) == (6, "3")
    assert passes(copy, ARENA)
    assert not passes(copy, ARRAYS)


def test_an_effect_that_could_not_be_played_is_refused_with_its_cause(tmp_path):
    copy = edited(tmp_path, "SEE: Effect()", "SEE: Effect(blocks=1)")
    ended = python(copy, "-c", f"from {__name__} import *; snooper_holds()")
    assert "Only a Sabotage names an action to block." in ended.stderr

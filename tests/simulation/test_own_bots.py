"""A user's bots are told apart from others of their name, and their faults are told briefly."""

import subprocess
import sys

import pytest

from hiddenroles import Bot, Refusal, load, simulate, tournament

SHORT = {"round_cap": 5}


def sitter(name):
    def choose(self, view, options, rng):
        return next(move for move in options if move.type == "save")

    return type(name, (Bot,), {"choose": choose})


def test_a_class_with_a_built_ins_name_is_reported_and_recorded_apart(tmp_path):
    own, size = sitter("Racer"), {"players": 3, "matches": 2, "settings": SHORT, "seed": 1}
    run = simulate("rozvrat", bots=[own, "racer"], **size)
    assert list(run.seats.bot[:3]) == ["racer (own)", "racer", "racer (own)"]
    assert "Racer (own) 1" in run.report()
    for bot in own, "racer":
        simulate("rozvrat", bots=bot, data_dir=tmp_path, **size)
    assert load(tmp_path).seats.bot.value_counts().to_dict() == {"racer": 6, "racer (own)": 6}


def test_two_classes_of_one_name_are_two_bots():
    first, second = sitter("Lurker"), sitter("Lurker")
    run = simulate("rozvrat", players=3, matches=1, bots=[first, second], settings=SHORT)
    assert list(run.seats.bot) == ["lurker", "lurker (2)", "lurker"]
    table = tournament([first, second, sitter("Racer"), "racer"], settings=SHORT, matches=1)
    rates = table.pivot(index="bot", columns="against", values="win_rate")
    assert list(rates.index) == list(rates) == ["lurker", "lurker (2)", "racer", "racer (own)"]


MINE = """\
import os, sys, hiddenroles
{on_import}
class Mine(hiddenroles.Bot):
    def __init__(self):
        {when_made}
    def choose(self, view, options, rng):
        return self.pick(rng)
    def pick(self, rng):
        {in_a_move}
"""


@pytest.mark.parametrize(
    ("place", "code", "jobs", "cause"),
    [
        ("on_import", "sys.exit(0)", 1, "import mine. It called sys.exit(0) (mine.py, line 2)"),
        ("when_made", "1 / 0", 1, "ZeroDivisionError: division by zero (mine.py, line 5)"),
        ("when_made", "sys.exit()", 2, "“mine” failed. It called sys.exit() (mine.py, line 5)"),
        ("in_a_move", "sys.exit(0)", 1, "“mine” failed. It called sys.exit(0) (mine.py, line 9)"),
        ("in_a_move", "rng.choice([])", 1, "from an empty sequence (mine.py, line 9)"),
        ("in_a_move", "raise OSError('a\\nb')", 2, "OSError: a b (mine.py, line 9)"),
        ("in_a_move", "os._exit(0)", 2, "A worker process died"),
    ],
)
def test_the_command_tells_a_bots_fault_in_one_line_and_fails(tmp_path, place, code, jobs, cause):
    parts = dict.fromkeys(["on_import", "when_made", "in_a_move"], "pass") | {place: code}
    (tmp_path / "mine.py").write_text(MINE.format_map(parts))
    command = f"-X utf8 -m hiddenroles simulate rozvrat --players 3 --matches 200 --jobs {jobs}"
    ended = subprocess.run(
        [sys.executable, *command.split(), "--bots", "racer,mine:Mine"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    # When joblib has stopped its workers, it now and then warns of a semaphore at the exit.
    (line,) = [each for each in ended.stderr.splitlines() if "warn" not in each.lower()]
    assert cause in line
    assert (ended.returncode, ended.stdout) == (1, "")


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_python_gets_a_refusal_with_the_error_as_its_cause(game):
    class Broken(Bot):
        def choose(self, view, options, rng):
            return options[999]

    with pytest.raises(Refusal, match=r"“broken” failed. .*\(test_own_bots.py, line") as refusal:
        simulate(game, players=4, matches=1, bots=Broken)
    assert isinstance(refusal.value.__cause__, IndexError)

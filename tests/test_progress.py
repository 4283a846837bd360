"""Long work shows a bar by default, in a real terminal and in a real kernel."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from jupyter_client.manager import run_kernel

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

SET_UP = """
import sys, time, hiddenroles, hiddenroles.progress
from hiddenroles import *

class Sleepy(Bot):
    def choose(self, view, options, rng):
        time.sleep(0.1)
        return options[0]

brief = {"round_cap": 3}
simulate("rozvrat", players=3, matches=3, settings=brief, data_dir="data", progress=False)
archive = load("data")
match = archive.match(archive.matches.match_id[2])
"""
SLOW = 'simulate("rozvrat", players=3, matches=8, bots=Sleepy, settings={"round_cap": 1})'
CALLS = {
    'simulate("insider", players=4, matches=3)': r"Simulating.*/3 matches",
    'compare_rules({"a": brief, "b": {}}, matches=2)': r"Simulating.*/4 matches",
    'tournament("random,racer", settings=brief, matches=2, jobs=2)': r"Simulating.*/8 matches",
    'sweep({"round_cap": [1, 2, 3]}, matches=2)': r"Simulating.*/6 matches",
    "action_worth(brief, players=3, matches=2)": r"Simulating.*/\d+ matches",
    "match.win_chances(playouts=10)": r"Playing out.*/30 matches",
    'match.win_chances(playouts=5, bots="racer")': r"Playing out.*/15 matches",
    "match.debrief()": r"Reading the evening.*/2 matches.*Playing out",
    'load("data")': r"Loading.*/3 matches",
    'archive.filter(player="Ana")': r"Finding the player.*/3 matches",
    "archive.standings(include_simulated=True)": r"Reading results.*/3 matches",
    "archive.events": r"Reading events.*/3 matches",
    'archive.export("out")': r"Exporting.*%",
}


def with_wait(seconds, *calls):
    """Code that makes the calls, with a bar after so many seconds, and a mark after each."""
    lines = (f"{call}; print('<end>', file=sys.stderr)" for call in calls)
    return "\n".join([f"hiddenroles.progress.QUIET_SECONDS = {seconds}", *lines])


def on_a_terminal(code, folder):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    shown = b""
    with subprocess.Popen([sys.executable, "-c", SET_UP + code], stderr=theirs, cwd=folder) as run:
        os.close(theirs)
        with suppress(OSError):  # Linux raises at the end, where macOS reads nothing.
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    assert run.returncode == 0, shown
    return shown.decode()


@pytest.mark.slow
def test_a_terminal_shows_each_bar_and_clears_it(tmp_path):
    code = f"{SLOW}; print('<end>', file=sys.stderr)\n{with_wait(0, *CALLS)}"
    *parts, _rest = on_a_terminal(code, tmp_path).split("<end>")
    for shown, expected in zip(parts, [r"Simulating.*[1-7]/8 m", *CALLS.values()], strict=True):
        assert re.search(expected, shown, re.DOTALL)
        assert re.search(r"\r +\r\Z", shown)


def test_quick_work_and_work_that_is_told_so_show_nothing(tmp_path):
    code = with_wait(600, "compare_rules(matches=1)") + "\n"
    code += with_wait(0, "compare_rules(matches=1, progress=False)")
    assert on_a_terminal(code, tmp_path).split() == ["<end>"] * 2


def test_a_pipe_gets_no_bar(tmp_path):
    code = SET_UP + with_wait(0, "compare_rules(matches=1)", "match.win_chances(5)")
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.stderr.split()) == ("", ["<end>"] * 2)


@pytest.mark.slow
def test_a_long_erasure_shows_a_bar(tmp_path):
    code = """
from pathlib import Path
from hiddenroles.web.server.forgetting import showing_progress
with showing_progress(Path("data")):
    time.sleep(2)
"""
    assert re.search(r"Erasing.*%\|", on_a_terminal(code, tmp_path))


@pytest.mark.slow
def test_a_cell_shows_each_bar_on_one_line_and_clears_it(tmp_path):
    with run_kernel(cwd=tmp_path) as kernel:

        def lines_shown(code):
            messages = []
            reply = kernel.execute_interactive(f"{code};", output_hook=messages.append, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
            assert "stream" not in {each["msg_type"] for each in messages}  # It would be red.
            shown = (each for each in messages if each["msg_type"] == "update_display_data")
            return [each["content"]["data"].get("text/plain", "") for each in shown]

        assert not lines_shown(SET_UP + "pass")
        assert re.search(r"Simulating.*[1-7]/8 matches", " ".join(lines_shown(SLOW)))
        lines_shown("hiddenroles.progress.QUIET_SECONDS = 0")
        for call, expected in CALLS.items():
            lines = lines_shown(call)
            assert re.search(expected, " ".join(lines)), call
            assert lines[-1] == ""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from hiddenroles import load
from hiddenroles.store.folder import DATABASE
from tools.simulated_club import record_sample

DATA = Path(__file__).parents[2] / "data"


def test_the_sample_is_small_simulated_and_mostly_won():
    matches = load(DATA / "sample").matches
    assert (DATA / "sample" / DATABASE).stat().st_size < 1_500_000
    assert matches.simulated.all()
    won = (matches.ending == "won").groupby(matches.game).mean()
    assert min(won["insider"], won["rozvrat"]) > 0.5


def test_the_documented_commands_regenerate_the_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    readme = (DATA / "README.md").read_text(encoding="utf-8")
    for arguments in re.findall(r"^hiddenroles (simulate .*)$", readme, re.MULTILINE):
        subprocess.run([sys.executable, "-m", "hiddenroles", *shlex.split(arguments)], check=True)
    fresh, kept = load("data/sample"), load(DATA / "sample")
    for table in ("seats", "insider", "votes", "actions"):
        same = getattr(fresh, table).equals(getattr(kept, table))
        assert same, "The bots or the rules have changed: run the commands in data/README.md."


def test_the_club_sample_is_simulated_and_can_be_made_again(tmp_path):
    record_sample(tmp_path)
    fresh, kept = load(tmp_path), load(DATA / "sample" / "club")
    assert kept.matches.simulated.all()
    assert kept.seats.person.dropna().str.startswith("Sim ").all()
    assert fresh.seats.equals(kept.seats), "Run the command in data/README.md."

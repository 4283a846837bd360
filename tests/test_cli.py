import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hiddenroles import load
from hiddenroles.store.folder import DATABASE
from tools.server import HOST_KEY, Room, Server, until

ROOT = Path(__file__).parents[1]
LISTS = ROOT / "tests" / "words" / "lists"
SERVE = ["serve", "--address", "127.0.0.1", "--no-browser"]


def run(*arguments, python_flags=(), **env):
    command = [sys.executable, *python_flags, "-m", "hiddenroles", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=120, env=os.environ | env
    )


def complaint(*arguments):
    ended = run(*arguments)
    assert ended.returncode != 0
    (line,) = ended.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("simulate chess --players 5 --matches 1", "insider, rozvrat"),
        ("simulate rozvrat --players 2 --matches 1", "12"),
        ("simulate rozvrat --players 5 --matches 0", "--matches"),
        ("simulate rozvrat --players 5 --matches 1 --bots genius", "strategist"),
        ("simulate rozvrat --players 5 --matches 1 --set speed=2", "round_cap"),
        ("simulate rozvrat --players 5 --matches 1 --set round_cap", "KEY=VALUE"),
        ("export out --data-dir nowhere", "missing"),
        ("export out --data-dir ~nowhere", "~nowhere"),
        ("words nowhere.txt", "nowhere.txt"),
        ("words mine.txt --school", "built-in deck"),
        ("serve --port seven", "--port"),
        ("play", "play"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(arguments, named):
    assert named in complaint(*arguments.split())


OWN_BOTS = """
import hiddenroles

class Sitter(hiddenroles.Bot):
    def choose(self, view, options, rng):
        return next(move for move in options if move.type == "save")

class Unfinished(hiddenroles.Bot):
    pass
"""
SIMULATE = ["simulate", "rozvrat", "--players", "3", "--matches", "60", "--seed", "1", "--bots"]


def test_a_bot_from_the_current_folder_plays_in_any_number_of_jobs(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_BOTS)
    monkeypatch.chdir(tmp_path)
    # -P keeps the current folder off the path, as the installed command does.
    alone, shared = (
        run(
            *SIMULATE,
            "mine:Sitter, racer",
            "--set=round_cap=30",
            f"--jobs={n}",
            python_flags=["-P"],
        )
        for n in (1, 2)
    )
    assert alone.stdout == shared.stdout
    assert "Sitter 1" in alone.stdout, alone.stderr
    assert "Racer 2" in alone.stdout


@pytest.mark.parametrize(
    ("bot", "named"),
    [
        ("nowhere:Sitter", "no module nowhere in"),
        ("mine.py:Siter", "Its bots: Sitter."),
        ("mine:Unfinished", "with a method “choose”"),
        ("../mine:Sitter", "as module:Class"),
        ("needy:Sitter", "No module named 'absent' (needy.py, line 2)"),
        ("typo:Sitter", "(typo.py, line 1)"),
    ],
)
def test_a_bot_that_cannot_be_imported_gets_one_line(tmp_path, monkeypatch, bot, named):
    for name, text in {"mine": OWN_BOTS, "needy": "\nimport absent", "typo": "class :"}.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    assert named in complaint(*SIMULATE, bot)


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in complaint(*SERVE, "--port", port, "--data-dir", tmp_path)


def test_an_unwritable_data_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()  # Even root cannot make a folder inside a file.
    line = complaint(*SERVE, "--port", 0, "--data-dir", tmp_path / "file" / "data")
    assert "Cannot write to the data folder" in line


@pytest.mark.parametrize("arguments", ["--help", "simulate rozvrat --players 3 --matches 2"])
def test_help_and_simulate_do_not_import_panel(arguments):
    ended = run(*arguments.split(), python_flags=["-X", "importtime"])
    imported = {line.split("|")[-1].strip() for line in ended.stderr.splitlines()}
    assert ended.returncode == 0
    assert "click" in imported
    assert "panel" not in imported


@pytest.mark.skipif(sys.platform != "linux", reason="It limits the size of files with prlimit.")
@pytest.mark.parametrize(
    "command", ["simulate rozvrat --players 3 --matches 9", "serve --port 0", "people"]
)
def test_a_full_disk_is_named_as_the_cause(tmp_path, command):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript((ROOT / "tests" / "store" / "format_1.sql").read_text("utf-8"))
    flags = SERVE[1:] if command.startswith("serve") else []
    limited = ["prlimit", "--fsize=4096", sys.executable, "-Bm", "hiddenroles", *command.split()]
    ended = subprocess.run(
        [*limited, *flags, "--data-dir", tmp_path], capture_output=True, text=True, timeout=120
    )
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, "the disk is full" in line) == (1, True), line


def test_simulate_records_only_when_asked_and_export_writes_each_table(tmp_path):
    command = "simulate rozvrat --players 3 --matches 4 --bots racer --set round_cap=9 --seed 1"
    data = {"HIDDENROLES_DATA": str(tmp_path / "data")}
    assert "Win rate" in run(*command.split(), **data).stdout
    assert list(tmp_path.iterdir()) == []
    run(*command.split(), "--data-dir", tmp_path / "data")
    assert load(tmp_path / "data").matches["round_cap"].tolist() == [9] * 4
    assert run("export", tmp_path / "out", **data).returncode == 0
    tables = "actions answers events holdings insider matches questions seats votes"
    assert sorted(path.stem for path in (tmp_path / "out").glob("*.csv")) == tables.split()


def test_words_prints_the_list_and_keeps_remarks_apart():
    ended = run("words", LISTS / "title-and-blank-rows.csv", "--lang", "en")
    assert ended.stdout == (LISTS / "expected.txt").read_text("utf-8")
    assert "Line" in ended.stderr
    whole, school = (run("words", "--lang", "cs", *flag).stdout for flag in ([], ["--school"]))
    assert 1200 <= len(school.splitlines()) < len(whole.splitlines())


def test_a_generated_host_key_is_printed_and_kept(tmp_path):
    server = Server(tmp_path / "data")
    del server.env["HIDDENROLES_HOST_KEY"]
    for _ in range(2):
        with server:
            pass
    first, second = (line for line in server.log.read_text().splitlines() if "key=" in line)
    assert first == second
    assert len(first.partition("key=")[2]) >= 22
    assert HOST_KEY not in first


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_a_demo_deals_its_visitor_in_among_bots(tmp_path, game):
    with Server(tmp_path / "data", command=f"demo {game}") as server:
        code = until(lambda: server.log.read_text().partition("/j/")[2][:4])
        room = Room(server, {"code": code})
        visitor = room.join("Ada")
        assert visitor.phase == "lobby"
        room.start()
        assert [bool(player["bot"]) for player in visitor.view["players"]] == [True] * 4 + [False]
        # A bot that leads may change the word, and then all bots think again.
        until(lambda: visitor.view["waiting_for"] == ["Ada"], seconds=120)
        visitor.post({"type": "leave"})
    with server:  # It closes the old demo's room.
        assert set(load(server.folder).matches["simulated"]) == {True}


def test_help_goes_into_a_pipe_that_has_no_czech_letters():
    ended = run("--help", PYTHONIOENCODING="cp1252")
    assert (ended.returncode, "Zasv?cenec" in ended.stdout) == (0, True)


def test_an_export_warns_of_a_damaged_match_in_one_line_and_succeeds(tmp_path):
    shutil.copy(ROOT / "data" / "sample" / DATABASE, tmp_path)
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db, db:
        db.execute("DELETE FROM matches WHERE id > 3")
        db.execute("UPDATE matches SET settings = substr(settings, 1, 9) WHERE id = 2")
    ended = run("export", tmp_path / "out", "--data-dir", tmp_path)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, line.startswith("Warning: Skipped 1 damaged match")) == (0, True)
    assert len((tmp_path / "out" / "matches.csv").read_text("utf-8").splitlines()) == 1 + 2

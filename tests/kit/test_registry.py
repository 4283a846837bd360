"""Installed games, each time in a new process, since a game that has entered never leaves."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from hiddenroles.starter import write_game
from tools.server import HOST_KEY, Server

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
OFFLINE = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """An empty folder of packages, which every new process has on its path."""
    (site := tmp_path / "site").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(ROOT)]))
    monkeypatch.setenv("PYTHONUTF8", "1")
    return site


def install(name, changes=(), target="site"):
    """The starter under this name, with some texts of its files replaced."""
    folder = write_game(name)
    for path, old, new in changes:
        text = (folder / path).read_text("utf-8")
        assert old in text
        (folder / path).write_text(text.replace(old, new), "utf-8")
    pip = [sys.executable, "-m", "pip", "install", *OFFLINE, "--target", target, f"./{name}"]
    subprocess.run(pip, check=True)
    folder.rename(f"source of {name}")


def python(*arguments, code=0):
    """What it prints, and what it warns of."""
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout, done.stderr


def script(text):
    return python("-W", "error::UserWarning", "-c", dedent(text))[0]


def test_an_installed_game_is_in_the_lobby_the_api_simulate_new_match_and_load(tmp_path):
    install("cake")
    with Server(tmp_path / "data") as server:
        room = server.open_room("cake", ["Ada", "Bob"]).start()
        room.everyone_plays("accuse", suspect=None)
        assert room.players[0].phase == "finished"
        assert "Cake" in server.request("GET", "/rules/insider").text
        other = server.open_room("insider")
        other.send("switch_game", game="cake")
        assert "The cake is gone" in server.request("GET", f"/j/{other.code}").text
        debrief = server.request("GET", f"/debrief/{room.code}")  # A worker draws it.
        assert "The Thief: " in debrief.text
    server.assert_clean_log()
    assert "cake" in python("-m", "hiddenroles", "simulate", "--help")[0]
    script("""
        import hiddenroles
        hiddenroles.simulate("cake", players=3, matches=40, jobs=2, seed=1, data_dir="data")
        assert hiddenroles.new_match("cake", ["Ada", "Bob"]).options("Ada")
        assert list(hiddenroles.load("data").matches.game) == ["cake"] * 41
    """)


def test_matches_from_before_an_event_was_changed_are_skipped_with_that_hint(site):
    install("cake")
    python("-m", "hiddenroles", "simulate", "cake", "--players=3", "--matches=2", "--data-dir=data")
    rules = site / "cake" / "rules.py"
    rules.write_text(
        rules.read_text("utf-8").replace("role: Role\n", "role: Role\n    age: int\n"), "utf-8"
    )
    _, warned = python("-m", "hiddenroles", "export", "out", "--data-dir=data")
    assert "If the events or settings of cake have changed" in warned


def test_matches_outside_a_narrowed_setting_are_skipped_with_that_hint(site):
    setting = (
        "from typing import Annotated\nfrom hiddenroles.kit import About, GameSettings, between\n"
        "class Settings(GameSettings, frozen=True):\n"
        "    cakes: Annotated[int, between(1, 5), About('Cakes', 'How many.')] = 1\n"
        "RULES = Rules(settings=Settings,"
    )
    install("cake", [("cake/rules.py", "RULES = Rules(", setting)])
    flags = "--players=3", "--matches=2", "--set=cakes=5", "--data-dir=data"
    python("-m", "hiddenroles", "simulate", "cake", *flags)
    rules = site / "cake" / "rules.py"
    rules.write_text(rules.read_text("utf-8").replace("between(1, 5)", "between(1,3)"), "utf-8")
    _, warned = python("-c", "import hiddenroles; hiddenroles.load('data')")
    assert "settings of cake have changed, undo it. A setting can only be widened" in warned


def test_a_room_whose_game_has_a_typo_says_so_and_comes_back(site, tmp_path):
    install("cake")
    narration = site / "cake" / "narration.py"
    sound = narration.read_text("utf-8")
    with Server(tmp_path / "data") as server:
        room = server.open_room("cake", ["Ada", "Bob"]).start()
    narration.write_text(sound.replace("view.roles", "view.rols"), "utf-8")
    with server:
        told = server.log.read_text()
    assert f"The game in the room {room.code} has a fault" in told
    assert "(AttributeError in narration.py, line " in told
    assert "The room comes back" in told
    assert "Open a new one" not in told
    narration.write_text(sound, "utf-8")
    with server:
        assert room.players[0].phase == "playing"


def test_a_game_that_comes_after_the_first_load_is_found_with_no_restart():
    install("cake", target="elsewhere")
    script("""
        import shutil, hiddenroles
        hiddenroles.simulate("insider", players=4, matches=40, jobs=2, data_dir="data")
        assert len(hiddenroles.load("data").matches) == 40
        shutil.copytree("elsewhere", "site", dirs_exist_ok=True)
        hiddenroles.simulate("cake", players=3, matches=40, jobs=2, data_dir="data")
        archive = hiddenroles.load("data")
        assert dict(archive.matches.game.value_counts())["cake"] == 40
        assert set(archive.filter(game="cake").seats.role) == {"thief", "neighbour"}
    """)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("sys.path.append('elsewhere')", ""),
        ("", "shutil.copytree('elsewhere', 'site', dirs_exist_ok=True)"),
    ],
    ids=["on the notebook's path alone", "installed while it runs"],
)
def test_the_child_of_serve_and_its_workers_hear_of_it(before, after):
    install("cake", target="elsewhere")
    script(f"""
        import os, shutil, sys, hiddenroles
        from pathlib import Path
        from urllib.parse import urlsplit
        from tools.server import Room, Server

        def debrief(game):
            room = Room(client, {{"code": server.open_room(game).code}})
            for name in "Ada", "Bob", "Cyril":
                room.join(name)
            room.start().players[0].post({{"type": "leave"}})
            return client.request("GET", f"/debrief/{{room.code}}").text

        os.environ["HIDDENROLES_HOST_KEY"] = "{HOST_KEY}"
        {before}
        server = hiddenroles.serve(port=0, address="127.0.0.1", data_dir="data", lang="en")
        client = Server(Path("data"))
        client.port = urlsplit(server.url).port
        try:
            assert "Zasvěcenec" in debrief("insider")
            {after}
            assert "The Thief: " in (page := debrief("cake")), page[-2000:]
        finally:
            server.stop()
    """)


@pytest.mark.parametrize("first", ["cake", "cake.rules", "hiddenroles.kit"])
def test_it_can_be_imported_first_even_if_its_import_lists_the_games(first):
    lists = "import hiddenroles.games\nlist(hiddenroles.games.GAMES)\nGAME = "
    install("cake", [("cake/__init__.py", "GAME = ", lists)])
    script(f"""
        import {first}, cake
        from hiddenroles.games import GAMES
        assert list(GAMES) == ["insider", "rozvrat", "cake"] and GAMES["cake"] is cake.GAME
    """)


SPOILT = {
    "crashes": ("crashes/rules.py", "RULES = ", "1 / 0\nRULES = ", "ZeroDivisionError: .*rules.py"),
    "exits": ("exits/rules.py", "RULES = ", "raise SystemExit(3)\nRULES = ", "SystemExit: 3"),
    "lacks": ("lacks/rules.py", "from dataclasses", "from absent", "No module named 'absent'"),
    "misspelt": ("misspelt/__init__.py", "roles=", "rolse=", "Did you mean 'roles'"),
    "garbled": ("garbled/cs.po", 'msgstr "Soused"', "Soused", "cs.po, line 12, .*Soused"),
    "no_game": ("pyproject.toml", ":GAME", ":RULES", "must be a hiddenroles.kit.Game"),
    "renamed": ("renamed/__init__.py", 'name="renamed"', 'name="other"', "own name, “other”"),
}


def test_a_broken_game_is_refused_with_its_cause_and_the_others_work(tmp_path):
    install("cake")
    for name, (*change, _cause) in SPOILT.items():
        install(name, [change])
    usurps = ("usurper/__init__.py", 'name="usurper"', 'name="insider"')
    install("usurper", [usurps, ("pyproject.toml", "usurper = ", "insider = ")])

    simulate = "-m", "hiddenroles", "simulate", "--players", "3", "--matches", "1"
    warned = python(*simulate, "cake")[1]
    assert "“insider” (usurper:GAME) cannot be used. Its name is taken" in warned
    with Server(tmp_path / "data") as server:
        for name, (*_change, cause) in SPOILT.items():
            refused = server.request(
                "POST", "/api/rooms", {"game": name}, {"Authorization": f"Bearer {HOST_KEY}"}
            )
            for told in warned, refused.text:
                assert re.search(f"“{name}” .* cannot be used.*{cause}", told), told
        assert server.open_room("insider", ["Ada", "Bob", "Cyril"]).start().with_role("leader")
        assert server.open_room("cake", ["Ada", "Bob"]).start().players[0].options("accuse")
    assert "Traceback" not in python(*simulate, "crashes", code=1)[1]


def test_no_games_czech_changes_ours_or_another_games(tmp_path):
    ours = 'msgid "Rules"\nmsgstr "Cizí pravidla"\n\nmsgid "Thief"'
    install("cake", [("cake/cs.po", 'msgid "Thief"', ours)])
    install("pie", [("pie/cs.po", "Zmizel dort", "Zmizel koláč")])
    with Server(tmp_path / "data") as server:
        for name, other, own in ("cake", "koláč", "dort"), ("pie", "dort", "koláč"):
            for path in f"/rules/{name}", f"/j/{server.open_room(name).code}":
                page = server.request("GET", f"{path}?lang=cs").text.replace("\xa0", " ")
                assert f"Zmizel {own}" in page
                assert f"Zmizel {other}" not in page
                assert "Pravidla" in page
                assert "Cizí pravidla" not in page

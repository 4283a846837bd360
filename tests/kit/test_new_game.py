"""`hiddenroles new-game`, and the tutorial that starts from it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from hiddenroles.cli import commands
from tools.pages import holding, tap
from tools.server import Server

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs" / "developing" / "new-game.md").read_text("utf-8")


def new_game(name):
    return CliRunner().invoke(commands, ["new-game", name])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder into which pip has installed a new game, `cake`."""
    assert new_game("cake").exit_code == 0
    offline = "--quiet", "--no-index", "--no-build-isolation"
    pip = sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./cake"
    subprocess.run(pip, check=True)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), str(ROOT)]))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return tmp_path / "site"


def run_its_tests():
    command = sys.executable, "-P", "-m", "pytest", "-q", "--tb=line"
    return subprocess.run(command, cwd="cake", capture_output=True, text=True).stdout


def follow(heading, folder):
    """Make the edits of one section of the tutorial."""
    section = TUTORIAL.split(f"### {heading}\n")[1].split("\n#")[0]
    edits = re.findall(r"```diff\n--- (\S+)\n(.*?)```", section, re.DOTALL)
    assert edits
    for name, diff in edits:
        text = (folder / name).read_text("utf-8")
        for hunk in diff.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(each[1:] for each in lines if each[0] != sign) for sign in "+-")
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        (folder / name).write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Městečko Palermo", "new-game mestecko_palermo "),
        ("my-game", "new-game my_game "),
        ("Cake", "new-game cake "),
        ("cake_", "new-game cake "),
        ("7up", "new-game game_7up "),
        ("games/cake", "new-game games_cake "),
        ("", "starts with a letter"),
        ("x" * 300, f"new-game {'x' * 40} "),
        ("insider", "already installed"),
        ("class", "reserved word"),
        ("tests", "reserved word"),
        ("random", "already has a module"),
        ("winreg", "already has a module"),
        ("hiddenroles", "already has a module"),
        ("pillow", "already has a module or package"),
    ],
)
def test_a_name_that_would_not_work_is_refused_and_nothing_is_written(name, told):
    result = new_game(name)
    assert result.exit_code != 0
    assert told in result.output
    assert list(Path().iterdir()) == []


def test_a_folder_that_exists_is_left_alone():
    assert new_game("two_words").exit_code == 0
    declaration = Path("two_words", "two_words", "__init__.py")
    assert 'title="Two words"' in declaration.read_text("utf-8")
    declaration.write_text("mine")
    assert "already exists" in new_game("two_words").output
    assert declaration.read_text() == "mine"


def test_an_editable_install_is_found_from_the_folder_above_with_no_restart(tmp_path, monkeypatch):
    new_game("cake")
    (metadata := tmp_path / "site" / "cake-1.dist-info").mkdir(parents=True)
    (metadata / "entry_points.txt").write_text("[hiddenroles.games]\ncake = cake:GAME")
    (tmp_path / "site" / "cake.pth").write_text(str(tmp_path / "cake"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), str(ROOT)]))
    script = "from hiddenroles.games import GAMES; print(GAMES['cake'].title)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "Cake"


@pytest.mark.slow
def test_the_new_game_passes_its_tests_and_the_tutorial_goes_as_told(site):
    assert "3 passed" in run_its_tests()
    follow("Add a secret", site)
    assert re.search(r"(?s)BrokenGame: Leak.*1 failed, 2 passed", run_its_tests())
    follow("Say who may know it", site)
    assert "3 passed" in run_its_tests()
    with Server(site.parent / "data") as server:
        for player in server.open_room("cake", [f"Player {n}" for n in range(12)]).start().players:
            page = server.request("GET", f"/p/{player.token}").text
            assert ("The left-over card" in page) == ("witness" in player.view["roles"].values())
    follow("See it catch a mistake", site)
    assert re.search(r"(?s)BrokenGame: Leak.*1 failed, 2 passed", run_its_tests())


def test_the_new_game_plays_on_phones_and_the_board_in_czech(site, tmp_path, devices):
    with Server(tmp_path / "data", "--lang", "cs") as server:
        room = server.open_room("cake", ["Ada", "Bořek"]).start()
        board = devices.open("projector", f"{server.url}/board/{room.code}")
        phones = [devices.open("phone", player.url, locale="cs") for player in room.players]
        roles = [player.view["roles"][player.name] for player in room.players]
        for phone, role in zip(phones, roles, strict=True):
            with holding(phone) as secret:
                expect(secret).to_contain_text("Zloděj" if role == "thief" else "Soused")
        expect(phones[0].get_by_text("koho podezíráte")).to_be_visible()
        tap(phones[0], "Bořek")
        expect(board.locator(".feed")).to_have_text("Ada už má svůj tip.")
        tap(phones[1], "Nikdo")
        winner = "Ada" if "thief" in roles else "Bořek"  # As the Thief, or by naming him.
        for page in board, *phones:
            expect(page.get_by_role("heading", name=winner)).to_be_visible()
    server.assert_clean_log()

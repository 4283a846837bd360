"""A game is one folder: nothing outside names it, and one line adds another."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

import hiddenroles
from hiddenroles.games import GAMES
from tools.pages import holding, tap
from tools.server import HOST_KEY, Server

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


def test_one_line_adds_a_game_that_plays_is_stored_and_has_a_debrief(
    tmp_path, monkeypatch, devices
):
    shutil.copytree(Path(__file__).with_name("highcard"), tmp_path / "highcard")
    (metadata := tmp_path / "highcard-1.dist-info").mkdir()
    (metadata / "entry_points.txt").write_text("[hiddenroles.games]\nhighcard = highcard:GAME")
    monkeypatch.chdir(tmp_path)  # Python finds it there.

    with Server(tmp_path / "data") as server:
        dashboard = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        tap(dashboard, "High card", exact=False)
        tap(dashboard, "Game and settings")
        dashboard.get_by_label("Top card").fill("12")
        tap(dashboard, "Close")
        expect(dashboard.locator("#stage")).to_contain_text("Top card: 12")
        code = dashboard.url[-4:]
        board = devices.open("projector", f"{server.url}/board/{code}")
        phones = {name: devices.open("phone", f"{server.url}/j/{code}") for name in ("Ada", "Bob")}
        for name, phone in phones.items():
            phone.get_by_label("Your nickname").fill(name)
            tap(phone, "Join")
        for phone in phones.values():
            tap(phone, "I'm ready")
        cards = {}
        for name, phone in phones.items():
            with holding(phone) as secret:
                cards[name] = int(secret.inner_text())
        tap(phones["Ada"], "Hold")
        expect(board.locator(".feed")).to_have_text("Ada: Hold")
        expect(board.locator("#stage .card")).to_have_count(0)
        tap(phones["Bob"], "Hold")

        victory = f"Victory: {max(cards, key=cards.get)}"
        for page in board, phones["Ada"]:
            expect(page.get_by_role("heading", name=victory)).to_be_visible()
        tap(board, "What really happened")
        debrief = board.frame_locator("#debrief iframe")
        expect(debrief.get_by_role("heading", name=victory)).to_be_visible()
        debrief.get_by_role("tab", name="Replay").click()
        expect(debrief.get_by_text(f"Bob draws {cards['Bob']}.")).to_be_visible()
        assert "The highest held card wins" in server.request("GET", "/rules/highcard").text
        assert server.request("GET", "/slides/highcard").headers["Location"] == "/rules/highcard"
        dashboard.goto(f"{server.url}/analysis")
        expect(dashboard.get_by_role("gridcell", name="High card")).to_be_visible()
    server.assert_clean_log()

    script = """import hiddenroles
archive = hiddenroles.load("data")
cards = archive.table("cards")
print(dict(zip(cards.player, map(int, cards.card))), *archive.matches["highcard.top_card"])
print(archive.seats.won.sum(), len(hiddenroles.simulate("highcard", players=4, matches=5).seats))
match = hiddenroles.new_match("highcard", ["Ada", "Bob"], seed=1)
for name in "Ada", "Bob":
    match.play(name, match.options(name)[0])
highest = max("Ada", "Bob", key=lambda name: match.view(name)["card"])
print(match.winners == [highest], f"Victory: {highest}" in match.copy()._repr_html_())"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == [f"{cards} 12", "1 20", "True True"]

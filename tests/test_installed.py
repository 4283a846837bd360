"""The package outside its checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import skip_or_fail
from tools.panel_client import big_screen
from tools.server import Server

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def pip(command, *arguments):
    offline = "--quiet", "--no-deps", "--no-index", "--no-build-isolation"
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *arguments], check=True)


def wheel(folder):
    pip("wheel", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        skip_or_fail("This copy is no git repository.")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_serves_with_its_decks_templates_and_translations(tmp_path, monkeypatch, source):
    site = tmp_path / "site"
    pip("install", "--target", site, source(tmp_path))
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "hiddenroles"}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = [sys.executable, "-c", "import hiddenroles; print(hiddenroles.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(site))
    subprocess.run([sys.executable, "-m", "hiddenroles", "new-game", "cake"], check=True)
    assert (tmp_path / "cake" / "cake" / "rules.py").is_file()

    with Server(tmp_path / "data", "--lang", "cs") as server:
        room = server.open_room("insider", ["Ada", "Bořek", "Cyril"]).start()
        leader = room.with_role("leader")
        assert leader.view["word"] in server.request("GET", f"/p/{leader.token}").text
        with big_screen(server, f"/host?board={room.code}") as board:
            assert "je Vedoucí" in json.dumps(json.loads(board.document), ensure_ascii=False)
        assert server.request("GET", "/assets/phone.js").status == 200
        leader.post({"type": "leave"})
        assert "Výsledek" in server.request("GET", f"/debrief/{room.code}").text

"""The whole app under Panel's own command, as the manual gives it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.evening import NAMES, expect_round, open_screens, save_on
from tools.server import PanelServe

pytestmark = pytest.mark.big_screen

ROOT = Path(__file__).parents[2]


def test_panel_serve_runs_the_dashboard_the_phones_and_the_debrief(tmp_path, monkeypatch, devices):
    manual = (ROOT / "docs" / "developing" / "server.md").read_text("utf-8")
    command = re.search(r"^panel serve dashboards/host\.py.*", manual, re.MULTILINE)[0].split()
    server = PanelServe(tmp_path / "data", *command[2:])
    monkeypatch.chdir(ROOT)
    with server:
        room = server.open_room("rozvrat", NAMES, round_cap=1).start()
        assert "//127.0.0.1:" in room.links["join_url"]
        phone, dashboard = open_screens(devices, room, server.url, ["phone", "dashboard"]).values()
        expect_round(dashboard, 1)
        save_on(phone)
        expect(dashboard.locator("#roster .waited")).to_have_count(2)
        for player in room.players[1:]:
            player.play("save")
        expect(dashboard.locator("#stage h2")).to_have_text("The round limit is reached")
        assert "Cyril" in server.request("GET", f"/debrief/{room.code}").text
        assert "/assets/phone.css" in server.request("GET", "/").text
    assert "Traceback" not in server.log_before_stop
    assert room.players[0].token not in server.log.read_text()

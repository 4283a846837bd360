import os
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.store.folder import DATABASE
from tests.support.archives import START, Script
from tools.pages import tap
from tools.server import HOST_KEY, Server

ROOT = Path(__file__).parents[2]
NAMES = ("<img src=//x.org/a>", "$$x$$ @label", "All", "=1+1")


@pytest.fixture(scope="module")
def party(tmp_path_factory):
    """The simulated sample, and three real matches on two days."""
    folder = tmp_path_factory.mktemp("analysis") / "data"
    shutil.copytree(ROOT / "data" / "sample", folder)
    Script("insider", NAMES, word="<b>bear</b>").guessed_by("insider").hands(True).save(folder)
    for seed in (1, 2):
        later = Script("insider", seed=seed, room="WXYZ", session_id="b", started_at=START + 86_400)
        later.missed().save(folder)
    with Server(folder) as server:
        yield server
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def test_the_host_filters_reads_downloads_and_simulates(party, devices):
    page = devices.open("projector", f"{party.url}/enter?key={HOST_KEY}")
    page.get_by_role("link", name="Analysis").click()
    expect(page.get_by_text("3 matches · Page 1 of 1")).to_be_visible()
    choose(page, "Simulated matches", "Included")
    expect(page.locator(".matches .tag", has_text="simulated")).to_have_count(5)
    tap(page, "Older")
    expect(page.get_by_text("101 matches · Page 2 of 13")).to_be_visible()
    choose(page, "First day", "18 Mar 2030")
    expect(page.get_by_text("2 matches · Page 1 of 1")).to_be_visible()
    choose(page, "Player", NAMES[0])
    expect(page.get_by_text("No match meets these filters")).to_be_visible()
    choose(page, "First day", "17 Mar 2030")
    expect(page.locator(".winners .name")).to_have_count(3)
    assert set(page.locator(".winners .name").all_inner_texts()) < set(NAMES)

    tap(page, "Debrief")
    expect(page.frame_locator("iframe").get_by_text("<b>bear</b>").first).to_be_visible()
    with page.expect_download() as debrief:
        page.get_by_role("link", name="Download").click()
    assert debrief.value.path().read_text("utf-8").rstrip().endswith("</html>")
    tap(page, "Close")

    tap(page, "Summaries")
    choose(page, "Grouped by", "Player")
    for name in NAMES:
        expect(page.get_by_role("rowheader", name=f"Zasvěcenec · {name}")).to_be_visible()
    expect(page.get_by_role("cell", name="21% – 100%")).to_have_count(3)

    tap(page, "Downloads")
    choose(page, "Format", "Parquet files in a zip")
    page.get_by_label("Replace nicknames").check()
    with page.expect_download() as tables:
        tap(page, "Download the tables")
    with ZipFile(tables.value.path()) as packed:
        players = pd.read_parquet(packed.open("seats.parquet")).player
    assert [name[:7] for name in players] == ["player-"] * 4

    tap(page, "Lab")
    choose(page, "Players", "3")
    choose(page, "Matches a trial", "10")
    page.get_by_label("strategist").check()
    tap(page, "Simulate")
    expect(page.get_by_role("alert").filter(has_text="Name 1 to 3 bots")).to_be_visible()
    page.get_by_label("strategist").uncheck()
    page.get_by_label("First strike").check()
    tap(page, "Simulate")
    expect(page.locator(".duels tbody td")).to_have_count(9)
    expected = hiddenroles.compare_rules(
        {"own": {"first_strike": True}}, players=3, bots="casual,defender,racer", matches=10
    )
    median = page.get_by_role("row", name="Your house rules").get_by_role("cell").first
    expect(median).to_have_text(f"{expected['median'].own:g}")


def test_without_the_host_key_nothing_is_shown(party, devices):
    page = devices.open("projector", party.open_room("insider").link("host_url"))
    page.goto(f"{party.url}/analysis")
    expect(page.get_by_text("This page is the host's.")).to_be_visible()
    assert "Simulated matches" not in page.content()


class Alone(Server):
    def __init__(self, folder):
        super().__init__(folder, env={"HIDDENROLES_DATA": os.fspath(folder)})
        self.command = [
            sys.executable, "-m", "panel", "serve", ROOT / "dashboards" / "analysis.py",
            "--address", "127.0.0.1", "--port", str(self.port),
        ]  # fmt: skip


def test_alone_it_advises_writes_nothing_and_serves_this_computer_only(tmp_path, devices):
    folder = tmp_path / "data"
    with Alone(folder) as alone:
        page = devices.open("projector", f"{alone.url}/analysis")
        expect(page.get_by_text("Play a match first")).to_be_visible()
        assert not folder.exists()

        folder.mkdir()
        (folder / DATABASE).write_bytes(b"not a database" * 100)
        page.reload()
        expect(page.get_by_text("is damaged")).to_be_visible()

        sample = (ROOT / "data" / "sample" / DATABASE).read_bytes()
        (folder / DATABASE).write_bytes(sample)
        page.reload()
        tap(page, "Include simulated matches")
        expect(page.get_by_text("98 matches · Page 1 of 13")).to_be_visible()
        assert (folder / DATABASE).read_bytes() == sample
        sqlites_own = {DATABASE, f"{DATABASE}-shm", f"{DATABASE}-wal"}
        assert {file.name for file in folder.iterdir()} <= sqlites_own

        for path, headers in ("", {"X-Real-Ip": "192.0.2.7"}), ("?bokeh-session-id=known", {}):
            refused = alone.request("GET", f"/analysis{path}", headers=headers).text
            assert "only on the computer that serves it" in refused
    assert "Traceback" not in alone.log.read_text()

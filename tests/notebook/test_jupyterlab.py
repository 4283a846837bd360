"""The shipped notebooks in a real JupyterLab. `devices` fails a test on any outside request."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.debrief_keys import (
    expect_keys_to_turn_a_shown_match,
    expect_keys_to_turn_and_close_the_debrief,
)
from tools.evening import NAMES
from tools.jupyter import JupyterLab, notebook_environment
from tools.pages import expect_chart, open_tab, tap, tap_and_confirm
from tools.server import HOST_KEY, Room, Server, until

pytestmark = pytest.mark.big_screen

ROOT = Path(__file__).parents[2]
SERVE = """import hiddenroles, os, time, panel as pn
server = hiddenroles.serve(port=0, address="127.0.0.1", data_dir="{folder}")
server"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyter") / "checkout"
    shutil.copytree(ROOT / "dashboards", folder)
    shutil.copytree(ROOT / "data" / "sample", folder / "data" / "sample")
    with JupyterLab(folder, notebook_environment(folder.parent)) as lab:
        yield lab


def hosted_room(lab, notebook, dashboard):
    """The notebook's room, as scripted players and the API reach it."""
    server = Server(lab.folder)
    server.port = int(
        notebook.output(0).get_by_text("<Server at").inner_text().split(":")[2].split(".")[0]
    )
    server.url = f"http://party.test:{server.port}"
    return Room(server, {"code": dashboard.locator("#stage .code").inner_text()})


@pytest.mark.parametrize("name", ["club", "disadvantage", "lab", "tour"])
def test_a_notebook_draws_its_charts_with_no_error(lab, devices, name):
    notebook = lab.open(devices, f"{name}.ipynb")
    notebook.run()
    page = notebook.page
    expect_chart(page.locator(".bk-Figure"))
    expect(page.get_by_text("Javascript Error")).to_have_count(0)
    if name == "tour":
        tap(page, "Include simulated matches")
        expect(page.locator(".count")).to_have_text("98 matches")
        tap(page, "Debrief")
        expect(
            page.frame_locator("#debrief iframe").locator("canvas, .cards").first
        ).to_be_visible()
        expect_keys_to_turn_and_close_the_debrief(page)
        expect_keys_to_turn_a_shown_match(page)
        open_tab(page, "Downloads")
        page.get_by_label("Format").select_option(label="CSV files in a zip")
        with page.expect_download() as download:
            tap(page, "Download the tables")
        assert "seats.csv" in ZipFile(download.value.path()).namelist()
        open_tab(page, "Lab")
        tap(page, "Sweep a number")
        page.get_by_label("Step", exact=True).first.fill("9")
        tap(page, "Simulate")
        expect(page.get_by_text("Done. Matches played: 300")).to_be_visible()
        page.wait_for_function(
            """Bokeh.documents.some((chart) => [...chart.all_models].some(
                (model) => model.data?.point && model.data.matches.join() === "100,100,100"))"""
        )
        open_tab(page, "Summaries")
        expect_chart(page.locator("#app"))
        page.get_by_label("Grouped by").select_option(label="Player")
        page.wait_for_function(
            """Bokeh.documents.some((chart) => [...chart.all_models].some(
                (model) => model.data?.span && model.data.label?.join().includes("(bot)")))"""
        )
    notebook.shut_down()


def test_the_host_notebook_runs_an_evening_and_saves_no_key(lab, devices):
    notebook = lab.open(devices, "host.ipynb")
    notebook.run(0, 0, 1, 2)
    page, dashboard = notebook.page, notebook.output(2)
    room = hosted_room(lab, notebook, dashboard)
    ada = room.join("Ada")
    expect(dashboard.locator("#roster .name")).to_have_text(["casual-1 bot", "racer-1 bot", "Ada"])

    tap(page, "Game and settings")
    page.get_by_label("Round limit").press_sequentially("2")  # Keys that JupyterLab would take.
    page.get_by_label("Open table").check()
    until(lambda: ada.view["settings"]["open_table"] and ada.view["settings"]["round_cap"] == 2)
    tap(page, "Close")
    room.start()
    expect_chart(dashboard.locator(".heatmap"))
    ada.play("snoop", target="racer-1", risky=False)  # It never Saves, so a cell must change.
    expect(dashboard.locator("h1")).to_have_text("Round 2")
    cells = (
        "Bokeh.documents.flatMap((d) => [...d.all_models]).find((m) => m.data?.shade).data.number"
    )
    until(lambda: sum(page.evaluate(cells)))
    tap_and_confirm(page, "Carry on")
    expect(dashboard.locator("#stage h2")).to_have_text("The round limit is reached")
    tap(page, "What really happened")
    expect_chart(debrief := page.frame_locator("#debrief iframe"))
    debrief.get_by_role("tab", name="Review").click()
    expect(debrief.locator("#review h1")).to_contain_text("turning point", timeout=60_000)
    tap(page, "Close")

    notebook.run(3, 4)
    expect_chart(notebook.output(3))
    expect(notebook.output(4).locator(".count")).to_have_text("1 match")
    notebook.save()
    saved = (lab.folder / "host.ipynb").read_text("utf-8")
    assert room.code in saved
    assert [secret for secret in (HOST_KEY, ada.token, "/enter?") if secret in saved] == []

    (child,) = (
        p
        for p in psutil.Process(lab.process.pid).children(True)
        if "notebook.child" in str(p.cmdline())
    )
    child.parent().kill()
    until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_a_busy_cell_holds_no_phone_up_and_a_click_from_before_is_refused(lab, devices, tmp_path):
    go_on = tmp_path / "go-on"
    lab.write(
        "busy.ipynb",
        SERVE.format(folder=tmp_path / "data"),
        'room = server.open_room("rozvrat", {"round_seconds": 600})\n'
        'pn.Column("# Mine", room.dashboard())',
        f'print("busy")\nwhile not os.path.exists("{go_on}"): time.sleep(0.05)',
        "time.sleep(600)",
    )
    notebook = lab.open(devices, "busy.ipynb")
    notebook.run(0, 1)
    page, dashboard = notebook.page, notebook.output(1)
    room = hosted_room(lab, notebook, dashboard)
    for name in NAMES:
        room.join(name)
    room.start()
    expect(dashboard.locator("h1").last).to_have_text("Round 1")

    notebook.start(2)
    expect(notebook.output(2)).to_have_text("busy")
    tap(page, "+30 s")
    room.everyone_plays("save")
    expect(dashboard.locator("h1").last).to_have_text("Round 2")
    room.everyone_plays("save")
    expect(dashboard.locator("h1").last).to_have_text("Round 3")
    go_on.touch()
    notebook.wait()
    expect(page.locator("#toast")).to_contain_text("The game has moved on")
    assert room.players[0].view["hourglass"]["seconds"] == 600
    expect(dashboard.locator("h1").last).to_have_text("Round 3")

    notebook.start(3)
    expect(notebook.cells.nth(3).locator(".jp-InputPrompt")).to_have_text("[*]:")
    notebook.command("notebook:interrupt-kernel")
    notebook.wait()
    tap(page, "Pause")
    until(lambda: room.players[0].view["hourglass"]["paused"])
    notebook.shut_down()

"""The shipped notebooks in a real JupyterLab. `devices` fails a test on any outside request."""

import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

from hiddenroles.games.rozvrat import GAME
from hiddenroles.store.variants import Variants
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
NO_KERNEL = "This output is not connected to a kernel"
# JupyterLab lays out the cells below the fold in its spare time. This page has none until asked.
NO_SPARE_TIME = """const waiting = [];
const soon = (work) => setTimeout(() => work({ timeRemaining: () => 50 }));
window.requestIdleCallback = (work) => waiting.push(work);
window.findTime = () => waiting.forEach((work) => (window.requestIdleCallback = soon)(work));"""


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
    return Room(server, {"code": dashboard.locator(".code, .join b").first.inner_text()})


def expect_keys_to_spare_the_notebook(notebook):
    """Each of these would change or move the cell, if JupyterLab heard it."""
    before = notebook.cell_types()
    for key in "mx1":
        notebook.page.keyboard.press(key)
        assert notebook.cell_types() == before, key


@pytest.mark.parametrize("path", sorted(ROOT.glob("dashboards/*.ipynb")), ids=lambda p: p.name)
def test_no_link_of_a_notebook_leaves_the_folder_that_jupyterlab_serves(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert set(re.findall(r"\]\(([^)#]+)", text)) <= {each.name for each in path.parent.iterdir()}


@pytest.mark.parametrize("name", ["club", "disadvantage", "lab", "steering", "tour"])
def test_a_notebook_draws_its_charts_when_all_is_run_right_after_opening(lab, devices, name):
    notebook = lab.open(devices, f"{name}.ipynb", NO_SPARE_TIME)
    page = notebook.page
    notebook.run_all()
    page.evaluate("findTime()")
    expect(notebook.cells).to_have_count(notebook.cell_types().count("code"))
    notebook.expect_no_error()
    for cell in notebook.cells.filter(has_text="show(").all():
        cell.scroll_into_view_if_needed()
        expect_chart(cell)
    expect(page.get_by_text("Javascript Error")).to_have_count(0)
    if name == "tour":
        notebook.cells.last.get_by_role("heading", name="Analysis").click()
        expect_keys_to_spare_the_notebook(notebook)
        tap(page, "Include simulated matches")
        expect(page.locator(".count")).to_have_text("68 matches")
        tap(page, "Debrief")
        expect(
            page.frame_locator("#debrief iframe").locator("canvas, .cards").first
        ).to_be_visible()
        expect(page.frame_locator("#debrief iframe").locator("html")).to_have_class("framed")
        expect_keys_to_spare_the_notebook(notebook)
        expect_keys_to_turn_and_close_the_debrief(page)
        expect_keys_to_spare_the_notebook(notebook)
        expect_keys_to_turn_a_shown_match(page)
        expect(page.frame_locator("iframe[title=Debrief]").locator("html")).to_have_class("framed")
        expect_keys_to_spare_the_notebook(notebook)
        open_tab(page, "Downloads")
        page.get_by_label("Format").select_option(label="CSV files in a zip")
        with page.expect_download() as download:
            tap(page, "Download the tables")
        assert "seats.csv" in ZipFile(download.value.path()).namelist()
        open_tab(page, "Lab")
        tap(page, "Save as…")
        page.get_by_label("The variant's name").fill("From the tour")
        tap(page, "Save the variant")
        until(Variants(lab.folder.parent / "data", GAME).all)
        assert not (lab.folder / "data" / "sample" / "variants").exists()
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
    dashboard.locator("#stage .code").click()
    expect_keys_to_spare_the_notebook(notebook)
    ada = room.join("Ada")
    expect(dashboard.locator("#roster .name")).to_have_text(["casual-1 bot", "racer-1 bot", "Ada"])

    page.keyboard.press("g")
    page.get_by_label("Round limit").click()
    page.keyboard.type("2")  # A key that JupyterLab would take.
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
    page.go_back()
    expect(page.locator("#debrief[open]")).to_have_count(0)
    expect_keys_to_spare_the_notebook(notebook)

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


def test_the_host_notebook_gets_back_to_its_match_in_any_order(lab, devices, tmp_path):
    cells = nbformat.read(ROOT / "dashboards" / "host.ipynb", 4).cells
    first, *others = (cell.source for cell in cells if cell.cell_type == "code")
    own_folder = f"%env HIDDENROLES_DATA={tmp_path}\n"
    lab.write("resumed.ipynb", own_folder + first, *others)
    notebook = lab.open(devices, "resumed.ipynb")
    page, dashboard = notebook.page, notebook.output(2)
    notice = dashboard.get_by_role("alert").filter(has_text=NO_KERNEL)
    notebook.run(0, 3, 1, 1, 2)
    room = hosted_room(lab, notebook, dashboard)
    ada = room.join("Ada")
    room.start()
    expect(dashboard.locator("h1")).to_have_text("Round 1")

    notebook.restart_kernel()
    expect(notice).to_be_visible()
    notebook.run_all()
    resumed = hosted_room(lab, notebook, dashboard)
    assert resumed.code == room.code
    assert len(resumed.call().json["players"]) == 3
    ada.server = resumed.server
    ada.play("save")
    expect(dashboard.locator("h1")).to_have_text("Round 2")

    notebook.command("notebook:clear-all-cell-outputs")
    notebook.reload()
    notebook.run(4, 2)
    expect(notebook.output(4).get_by_text("No match has ended yet")).to_be_visible()
    ada.play("save")
    expect(dashboard.locator("h1")).to_have_text("Round 3")

    notebook.reload()  # The kernel lives, but the saved output shows round 2.
    expect(notice).to_be_visible()
    resumed.send("end_match")
    notebook.run(3, 2)
    expect_chart(notebook.output(3))
    tap(page, "What really happened")
    expect_chart(page.frame_locator("#debrief iframe"))
    tap(page, "Close")

    notebook.command("notebook:clear-all-cell-outputs")  # Panel's scripts go with them.
    notebook.run(4)
    notebook.reload()
    expect(notebook.output(4).get_by_text(NO_KERNEL).filter(visible=True)).to_have_count(1)
    notebook.shut_down()


def test_a_busy_cell_holds_no_phone_up_and_a_click_from_before_is_refused(lab, devices, tmp_path):
    go_on = tmp_path / "go-on"
    lab.write(
        "busy.ipynb",
        SERVE.format(folder=tmp_path / "data"),
        'room = server.open_room("rozvrat", {"round_seconds": 600})\n'
        '(mine := pn.Column("# Mine", room.dashboard()))',
        f'print("busy")\nwhile not os.path.exists("{go_on}"): time.sleep(0.05)',
        "time.sleep(600)",
        'mine.append(pn.pane.Str("Added later"))',
    )
    notebook = lab.open(devices, "busy.ipynb")
    notebook.run(0, 1)
    page, dashboard = notebook.page, notebook.output(1)
    room = hosted_room(lab, notebook, dashboard)
    notebook.run(4)  # Panel would take the styles of the first late component from a CDN.
    expect(dashboard.get_by_text("Added later")).to_be_visible()
    for name in NAMES:
        room.join(name)
    room.start()
    expect(dashboard.locator("h1").last).to_have_text("Round 1")

    dashboard.locator("h1").last.click()  # In a layout, the screen lies in a shadow root.
    expect_keys_to_spare_the_notebook(notebook)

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

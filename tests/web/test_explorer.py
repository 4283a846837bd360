import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import panel as pn
import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.store.folder import DATABASE
from tests.support.archives import START, Script
from tools.evening import expect_live
from tools.pages import expect_chart, finish_drawing, open_tab, tap
from tools.server import HOST_KEY, PanelServe, Server, until

pytestmark = pytest.mark.big_screen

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
    server.assert_clean_log()


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)


def open_explorer(server, devices):
    page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
    page.get_by_role("link", name="Analysis").click()
    return page


def expect_count(page, text):
    expect(page.locator(".count")).to_have_text(text)


def column(page, name):
    return page.locator(f".tabulator-cell[tabulator-field={name}]")


def choices(page, label):
    return page.get_by_label(label, exact=True).locator("option")


def selected_by_its_python(page):
    finish_drawing(page)
    return eval(page.locator(".python code").inner_text(), {"hiddenroles": hiddenroles})


def test_the_filters_are_linked_and_their_python_selects_the_same(party, devices):
    page = open_explorer(party, devices)
    expect_count(page, "3 matches")
    expect(choices(page, "Room")).to_have_text(["All", "ABCD", "WXYZ"])
    for label, option, count in [
        ("Simulated matches", "Included", "71 matches"),
        ("First day", "17 Mar 2030", "3 matches"),
        ("Player", NAMES[0], "1 match"),
        ("Player", "All ", "3 matches"),
        ("Last day", "17 Mar 2030", "1 match"),
    ]:
        choose(page, label, option)
        expect_count(page, count)
        assert len(selected_by_its_python(page)) == int(count.split()[0])
    expect(choices(page, "Room")).to_have_text(["All", "ABCD"])
    expect(choices(page, "Game")).to_have_text(["All", "Zasvěcenec"])
    assert set(choices(page, "Player").all_inner_texts()) == {"All ", *NAMES}
    choose(page, "Simulated matches", "Only those")
    expect(page.get_by_text("No match meets these filters")).to_be_visible()


def test_the_table_sorts_and_pages_and_opens_the_debrief_of_the_row_on_show(party, devices):
    page = open_explorer(party, devices)
    choose(page, "Simulated matches", "Included")
    expect_count(page, "71 matches")
    expect(column(page, "title").filter(has_text="simulated")).to_have_count(5)
    page.get_by_role("columnheader", name="Start (UTC)").click()
    starts = sorted(hiddenroles.load(party.folder).matches.started_at.dt.strftime("%Y-%m-%d %H:%M"))
    expect(column(page, "started")).to_have_text(starts[:8])
    tap(page, "Last page")
    expect(column(page, "started")).to_have_text(starts[64:])

    page.get_by_role("row", name="ABCD").get_by_role("button", name="Debrief").click()
    expect(page.frame_locator("iframe").get_by_text("<b>bear</b>").first).to_be_visible()
    with page.expect_download() as debrief:
        tap(page, "Download")
    saved = debrief.value.path().read_text("utf-8")
    assert saved.rstrip().endswith("</html>")
    assert "static/js/" not in saved


def test_the_filters_and_the_tab_survive_a_reload_back_and_new_matches(tmp_path, devices):
    folder = tmp_path / "data"
    Script("insider").missed().save(folder)
    Script("rozvrat").round().abort().save(folder)
    with Server(folder) as server:
        page = open_explorer(server, devices)
        choose(page, "Game", "Rozvrat")
        expect_count(page, "1 match")
        open_tab(page, "Downloads")
        page.wait_for_url("**tab=downloads*")
        page.reload()
        expect(page.get_by_role("heading", name="1 match")).to_be_visible()
        page.get_by_role("link", name="Rooms").click()
        expect(page.get_by_text("What are we playing?")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name="1 match")).to_be_visible()

        for game in "insider", "rozvrat":
            Script(game).abort().save(folder)
        tap(page, "Load new matches")
        expect(page.get_by_role("heading", name="2 matches")).to_be_visible()
        page.go_back()
        expect_count(page, "2 matches")
        page.go_back()
        expect_count(page, "4 matches")

        page.goto(f"{server.url}/analysis?game=chess&since=never&tab=x&room=ABCD&player=nobody")
        expect(page.get_by_text("No match meets these filters")).to_be_visible()
        choose(page, "Player", "All ")
        expect_count(page, "4 matches")
    server.assert_clean_log()


# Tabulator builds itself on a timer, which a busy laptop runs late.
HOLD_TABLES = """{
  const later = setTimeout;
  window.heldTables = [];
  window.setTimeout = (act, ...rest) =>
    String(act).includes("this._create()") ? heldTables.push(act) : later(act, ...rest);
}"""


@pytest.mark.parametrize(
    ("tab", "field", "expected"),
    [("matches", "room", ["ABCD"]), ("summaries", "c1", ["1", "1", "1"])],
)
def test_a_table_follows_a_filter_chosen_before_it_was_drawn(party, devices, tab, field, expected):
    page = open_explorer(party, devices)
    expect_count(page, "3 matches")
    page.add_init_script(HOLD_TABLES)
    page.goto(f"{party.url}/analysis?tab={tab}")
    page.wait_for_function("heldTables.length")
    rows = """JSON.stringify([...Bokeh.documents[0].all_models]
        .filter((model) => model.type.endsWith("DataTabulator"))
        .map((table) => table.source.data))"""
    before = page.evaluate(rows)
    choose(page, "Room", "ABCD")
    page.wait_for_function(f"(before) => {rows} !== before", arg=before)
    page.evaluate("heldTables.forEach((build) => build())")
    expect(column(page, field)).to_have_text(expected)


def test_the_host_reads_summaries_and_downloads(party, devices):
    page = open_explorer(party, devices)
    choose(page, "Room", "ABCD")
    open_tab(page, "Summaries")
    choose(page, "Grouped by", "Player")
    for name in NAMES:
        expect(page.get_by_role("gridcell", name=f"Zasvěcenec · {name}")).to_be_visible()
    expect(page.get_by_role("gridcell", name="21% – 100%")).to_have_count(3)
    expect_chart(page)
    scope = page.get_by_text("This counts everyone")
    expect(scope).to_be_hidden()
    choose(page, "Player", NAMES[0])
    expect(scope).to_have_text(f"This counts everyone in the matches that {NAMES[0]} played.")
    choose(page, "Summary", "Time to guess the word")
    choose(page, "Grouped by", "Word")
    expect(page.get_by_role("gridcell", name="<b>bear</b>")).to_be_visible()
    page.wait_for_url("**by=word*")
    page.reload()
    expect(page.get_by_role("gridcell", name="<b>bear</b>")).to_be_visible()

    open_tab(page, "Downloads")
    choose(page, "Format", "Parquet files in a zip")
    page.get_by_label("Replace nicknames").check()
    with page.expect_download() as tables:
        tap(page, "Download the tables")
    with ZipFile(tables.value.path()) as packed:
        players = pd.read_parquet(packed.open("seats.parquet")).player
    assert [name[:7] for name in players] == ["player-"] * 4


def test_every_summary_can_be_grouped_every_way_that_is_offered():
    explorer = hiddenroles.load(ROOT / "data" / "sample").dashboard("cs")
    explorer.select(pn.Tabs)[0].active = 1
    explorer.select(pn.widgets.Select)[6].value = "with"
    kind, by = explorer.select(pn.Tabs)[0][1].select(pn.widgets.Select)[7:]
    for summary in list(kind.values):
        kind.value, tables = summary, set()
        for grouping in list(by.values):
            by.value = grouping
            tables |= {
                table.value.to_csv()
                for table in explorer.select(pn.Tabs)[0][1].select(pn.widgets.Tabulator)
            }
        assert len(tables) >= len(by.values) / 2, kind.value


def test_the_board_does_not_load_the_explorers_scripts(party, devices):
    expect_count(open_explorer(party, devices), "3 matches")
    devices.requested.clear()
    expect_live(devices.open("projector", party.open_room("insider").link("board_url")))
    assert [url for url in devices.requested if "tabulator" in url] == []


def test_without_the_host_key_nothing_is_shown(party, devices):
    page = devices.open("projector", party.open_room("insider").link("host_url"))
    page.goto(f"{party.url}/analysis")
    expect(page.get_by_text("This page is the host's.")).to_be_visible()
    assert page.get_by_text("Downloads").count() == 0


def test_alone_it_advises_writes_nothing_and_serves_this_computer_only(tmp_path, devices):
    folder = tmp_path / "data"
    with PanelServe(folder, ROOT / "dashboards" / "analysis.py") as alone:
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
        expect_count(page, "68 matches")
        assert (folder / DATABASE).read_bytes() == sample
        sqlites_own = {DATABASE, f"{DATABASE}-shm", f"{DATABASE}-wal"}
        assert {file.name for file in folder.iterdir()} <= sqlites_own

        for path, headers in ("", {"X-Real-Ip": "192.0.2.7"}), ("?bokeh-session-id=known", {}):
            refused = alone.request("GET", f"/analysis{path}", headers=headers).text
            assert "only on the computer that serves it" in refused
    assert "Traceback" not in alone.log_before_stop


HOLD_BACK_READY = """
const send = WebSocket.prototype.send, frames = [];
WebSocket.prototype.send = function (frame) {
  if (frames.push(frame) < 3) return; // A message of Bokeh's has three.
  const message = frames.splice(0);
  if (String(frame).includes("document_ready")) window.heldBack = true;
  else for (const each of message) send.call(this, each);
};
"""


def test_an_answer_shows_even_if_it_comes_before_the_page_has_loaded(tmp_path, devices):
    with Server(tmp_path / "data") as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.add_init_script(HOLD_BACK_READY)
        page.goto(f"{server.url}/analysis")
        expect(page.get_by_text("No match has ended yet")).to_be_visible()
        until(lambda: page.evaluate("window.heldBack"))


def test_it_goes_on_without_a_damaged_match_or_a_missing_game_and_says_so(tmp_path, devices):
    for seed in 1, 2, 3:
        Script("insider", seed=seed).missed().save(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE)) as db, db:
        db.execute("UPDATE matches SET settings = substr(settings, 1, 9) WHERE id = 1")
        db.execute("UPDATE matches SET game = 'chess' WHERE id = 2")
    with Server(tmp_path / "data") as server:
        page = open_explorer(server, devices)
        expect_count(page, "1 match")
        expect(page.locator(".notice")).to_have_text(
            "The game “chess” is not installed. Matches left out: 1. "
            "Damaged matches that are left out: 1"
        )

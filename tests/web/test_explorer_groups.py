"""The Explorer over several groups whose people share their names."""

import re
from io import BytesIO
from zipfile import ZipFile

import pandas as pd
import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.club.people import People
from tests.support.club import Club
from tests.support.explorer import NotebookExplorer, words
from tools.pages import expect_chart, tap
from tools.server import HOST_KEY, Server, until

pytestmark = pytest.mark.big_screen

ODD = '<b>"=1+1'


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """Each class has an Anna, who wins in 4.A only. Another plays in a room with no group."""
    club = Club(tmp_path_factory.mktemp("school") / "data")
    for _week in range(5):
        club.evening("Anna", "Jakub", "Cyril", group="4.A")
        club.evening("Dana", "Anna", "Jakub", group=ODD)
    club.evening("Nela", "Anna", "Jakub", group="4.A")
    club.table("Anna", "Eva", "Filip", title="Party").won_by("Eva").close()
    club.table(group="5.A").close()
    club.rooms.close()
    return club.folder


def explore(folder, tab):
    return NotebookExplorer(hiddenroles.load(folder)).open(tab)


def rows(explorer):
    return [words(row) for row in re.findall(r"<tr.*?</tr>", explorer.html)][1:]


def test_the_group_filter_is_linked_to_the_others_and_its_python_selects_the_same(school):
    explorer = explore(school, "Matches")
    assert set(explorer.widget("Group").options) == {"All ", "4.A", ODD, "No group "}
    annas = {each for each in explorer.widget("Player").options if each.startswith("Anna")}
    assert annas == {"Anna (4.A)", f"Anna ({ODD})", "Anna (1)"}
    for group, count in ("No group ", 1), ("4.A", 6), (ODD, 5):
        explorer.choose("Group", group)
        assert len(explorer.table) == len(explorer.python()) == count
    assert all(room.startswith(f"{ODD} · ") for room in explorer.table.room)
    assert "Cyril" not in explorer.widget("Player").options
    explorer.choose("Player", f"Anna ({ODD})")
    assert f"filter(person='Anna ({ODD})', group='{ODD}'" in explorer.text
    assert len(explorer.python()) == 5
    assert f"the matches that Anna ({ODD}) played" in explorer.open("Summaries").text


def test_a_summary_can_be_grouped_by_group(school):
    explorer = explore(school, "Summaries")
    explorer.choose("Summary", "Match length in rounds")
    explorer.choose("Grouped by", "Group")
    found = dict(zip(explorer.table.c0, explorer.table.c1, strict=True))
    assert found == {"Rozvrat · 4.A": 6, f"Rozvrat · {ODD}": 5, "Rozvrat · No group ": 1}
    for summary in explorer.widget("Summary").options:
        explorer.choose("Summary", summary)
    assert explorer.refusals == []


def test_the_season_shows_one_group_at_a_time_and_a_newcomer_has_no_rank(school):
    explorer = explore(school, "Season")
    assert len(rows(explorer)) == 3
    assert any(row.startswith("4.A 4 6 6 ") for row in rows(explorer))
    assert "Anna" not in explorer.text
    explorer.tap("4.A")
    assert "Standings · 4.A" in explorer.text
    assert rows(explorer)[0].startswith("1. Anna 6 5 ")
    assert rows(explorer)[-1] == "Nela new 1 1"
    assert set(explorer.python().group) == {"4.A"}
    explorer.tap("Anna")
    assert re.search(r"Anna · 4\.A .* Rank 1\. / 3 Matches 6 Wins 5", explorer.text)

    explorer.choose("Group", ODD)
    assert "no match that counts" not in explorer.text
    explorer.tap("Anna")
    assert "Matches 5 Wins 0" in explorer.text
    assert "Nemesis Dana" in explorer.text
    explorer.tap("← Standings")
    explorer.tap("← All groups")
    explorer.tap(next(label for label in explorer.buttons() if label.startswith("Party")))
    assert rows(explorer) == ["Eva new 1 1", "Anna new 1 0", "Filip new 1 0"]
    assert len(explorer.python()) == 3
    assert explorer.refusals == []


def test_a_download_follows_the_group_and_links_people_only_when_asked(school):
    explorer, files = explore(school, "Downloads"), []
    explorer.screen.send_file = lambda name, content: files.append(content)
    explorer.choose("Group", ODD)
    explorer.choose("Format", "Parquet files in a zip")

    def people():
        explorer.tap("Download the tables")
        until(lambda: files)
        with ZipFile(BytesIO(files.pop())) as packed:
            return set(pd.read_parquet(BytesIO(packed.read("seats.parquet"))).person)

    def tick(start, on=True):
        boxes = explorer.select(type(explorer.widget("")))
        (box,) = (each for each in boxes if each.options[0].startswith(start))
        box.value = box.options[:on]

    assert people() == {"Dana", f"Anna ({ODD})", f"Jakub ({ODD})"}
    tick("Replace")
    assert len(people()) == 3 * 5
    tick("Keep one pseudonym")
    assert len(people()) == 3
    tick("Replace", on=False)
    tick("Replace")
    assert len(people()) == 3 * 5


def test_an_address_names_a_group_or_a_person_by_id_or_by_name(school, devices):
    people = People([school])
    group, empty = people.group_named(ODD).group_id, people.group_named("5.A").group_id
    with Server(school) as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")

        def visit(query, text):
            page.goto(f"{server.url}/analysis?{query}")
            expect(page.get_by_text(text).first).to_be_visible()

        def expect_group(name):
            chosen = page.get_by_label("Group", exact=True).locator("option:checked")
            expect(chosen).to_have_text(name)

        visit(f"tab=season&group={group}", f"Standings · {ODD}")
        expect_group(ODD)
        tap(page, "Anna")
        page.wait_for_url(f"**profile={people.named(f'Anna ({ODD})').person_id}*")
        page.get_by_label("Group", exact=True).select_option(label="4.A")
        expect(page.get_by_text("Standings · 4.A")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name=f"Anna · {ODD}")).to_be_visible()

        visit(f"tab=people&group={group}", "Export the group")
        tap(page, "Export the group")
        expect(page.get_by_role("button", name="Download the tables")).to_be_visible()
        page.go_back()
        assert page.url.endswith(f"tab=people&group={group}")

        visit("group=4.a&person=anna", "6 matches")
        expect_group("4.A")
        visit(f"tab=season&group={empty}", "No match meets these filters")
        expect_group("5.A")
        visit("person=Anna", "“Anna” could be several people. Choose from: Anna (")
        visit("group=4.C", "“4.C” is not the name of one group.")
        page.get_by_label("Group", exact=True).select_option(label="All ")
        expect(page.locator(".count")).to_have_text("12 matches")

        page.set_viewport_size({"width": 360, "height": 640})
        visit("tab=summaries&by=player", "Rozvrat · Nela")
        bars_width = """() => Bokeh.index.roots.flatMap((root) => [...root.model.references()])
            .find((model) => model.type === "Figure").inner_width"""
        assert expect_chart(page).evaluate(bars_width) > 250
        cut = "(cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length"
        assert page.locator(".tabulator-cell:not(.empty)").evaluate_all(cut) == 0
    server.assert_clean_log()

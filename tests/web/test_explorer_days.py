"""The Explorer's days are the viewer's, its long lists have pages, and it keeps its language."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

import hiddenroles
from tests.support.archives import Script
from tests.support.explorer import NotebookExplorer
from tools.server import HOST_KEY, Server

pytestmark = pytest.mark.big_screen


def play_at(folder, *moments):
    for moment in moments:
        started_at = datetime.fromisoformat(moment).timestamp()
        Script("insider", started_at=started_at).missed().save(folder)


@pytest.mark.parametrize(
    ("zone", "day", "first", "next_first"),
    [
        ("Europe/Prague", "17 Jan 2030", "2030-01-16 23:00Z", "2030-01-17 23:00Z"),
        ("Europe/Prague", "31 Mar 2030", "2030-03-30 23:00Z", "2030-03-31 22:00Z"),
        ("Europe/Prague", "27 Oct 2030", "2030-10-26 22:00Z", "2030-10-27 23:00Z"),
        # Clocks that skip midnight, and that repeat the hour before it.
        ("America/Sao_Paulo", "4 Nov 2018", "2018-11-04 03:00Z", "2018-11-05 02:00Z"),
        ("America/Sao_Paulo", "17 Feb 2018", "2018-02-17 02:00Z", "2018-02-18 03:00Z"),
        ("Asia/Calcutta", "17 Jan 2030", "2030-01-16 18:30Z", "2030-01-17 18:30Z"),
        ("No/Such <b>zone", "17 Jan 2030", "2030-01-17 00:00Z", "2030-01-18 00:00Z"),
    ],
)
def test_a_day_is_the_viewers_and_its_python_agrees(tmp_path, zone, day, first, next_first):
    edges = [datetime.fromisoformat(each).timestamp() for each in (first, next_first)]
    ids = [
        Script("insider", started_at=edge + off).missed().save(tmp_path).id
        for edge in edges
        for off in (-0.001, 0)
    ]
    explorer = NotebookExplorer(hiddenroles.load(tmp_path))
    explorer.report_zone(zone)
    explorer.choose("First day", day)
    explorer.choose("Last day", day)
    assert explorer.python().matches.match_id.tolist() == ids[1:3]
    assert (
        explorer.table.started.str[:10].tolist()
        == [f"{datetime.strptime(day, '%d %b %Y'):%Y-%m-%d}"] * 2
    )


def test_a_first_day_after_the_last_is_named_and_can_be_swapped(tmp_path):
    play_at(tmp_path, "2030-01-01 12:00Z", "2030-01-02 12:00Z", "2030-01-03 12:00Z")
    explorer = NotebookExplorer(hiddenroles.load(tmp_path))
    explorer.choose("First day", "2 Jan 2030")
    explorer.choose("Last day", "1 Jan 2030")
    assert "The first day is after the last" in explorer.text
    explorer.tap("Swap the days")
    assert len(explorer.table) == 2


def test_every_group_of_a_summary_is_on_some_page(tmp_path):
    words = [f"word {n}" for n in range(33)]
    for word in [*words, words[-1]]:
        Script("insider", word=word).guessed_by("insider").hands(True).save(tmp_path)
    explorer = NotebookExplorer(hiddenroles.load(tmp_path)).open("Summaries")
    explorer.choose("Summary", "Time to guess the word")
    explorer.choose("Grouped by", "Word")
    first = explorer.table.c0.tolist()
    assert "1–30 of 33" in explorer.text
    assert words[-1] in first
    for _tap in range(2):  # A disabled button still fires.
        explorer.tap("Next page")
    assert "31–33 of 33" in explorer.text
    assert sorted(first + explorer.table.c0.tolist()) == sorted(words)


def test_a_browser_in_prague_keeps_its_days_and_its_language(tmp_path, devices):
    play_at(tmp_path / "data", "2030-07-01 21:30Z", "2030-07-01 22:30Z")
    with Server(tmp_path / "data", "--lang", "en") as server:
        url = f"{server.url}/enter?key={HOST_KEY}"
        page = devices.open("projector", url, timezone_id="Europe/Prague")
        page.get_by_role("link", name="Analysis").click()
        page.get_by_label("First day").select_option(label="2 Jul 2030")
        starts = page.locator(".tabulator-cell[tabulator-field=started]")
        expect(starts).to_have_text(["2030-07-02 00:30"])
        expect(page.get_by_role("columnheader", name="Start (Europe/Prague)")).to_be_visible()
        assert "Prague" not in page.url  # A link opens in its own viewer's zone.

        page.get_by_role("link", name="Česky").click()
        expect(page.get_by_role("heading", name="Analýza")).to_be_visible()
        expect(starts).to_have_text(["2030-07-02 00:30"])
        page.goto(f"{server.url}/analysis")
        page.get_by_role("link", name="Místnosti").click()
        page.get_by_role("link", name="English").click()
        page.get_by_role("link", name="Analysis").click()
        expect(page.locator(".count")).to_have_text("2 matches")
    server.assert_clean_log()

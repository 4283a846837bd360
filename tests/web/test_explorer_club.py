"""The Explorer's Season, and its filters by group, by person and by room."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.engine.messages import EVERYONE, Abandoned
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.store.writer import Database
from tests.support.archives import START, Script
from tests.support.explorer import NotebookExplorer, words
from tools.pages import expect_chart, open_tab, tap
from tools.server import HOST_KEY, Server

pytestmark = pytest.mark.big_screen

DAY = 86_400
ABANDONED = [(EVERYONE, Abandoned())]
ODD = "<img src=//x.org/a>"


def insider(folder, evening, names, group_wins=True, number=0, **header):
    """The names are the Leader's, the Insider's and the Civilians'. The Insider guesses."""
    header.setdefault("group", "Club")
    deal = Script("insider", names).state
    roles = [deal.holder("leader"), deal.holder("insider")]
    seats = [*roles, *(seat for seat in range(len(names)) if seat not in roles)]
    seated = [names[seats.index(seat)] for seat in range(len(names))]
    started_at = START + evening * DAY + number * 600
    match = Script("insider", seated, session_id=f"e{evening}", started_at=started_at, **header)
    match.with_ids({name: f"e{evening}-{name}" for name in names})
    return match.guessed_by("insider").hands(group_wins).save(folder)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Anna's team wins whenever Ben is in it, and else loses to Zora. Anička comes once."""
    folder = tmp_path_factory.mktemp("club") / "data"
    for number in range(6):
        insider(folder, 0, ("Dana", "Cyril", "Anna", "Ben"), True, number)
        insider(folder, 1, ("Dana", "Zora", "Anna", ODD), False, number)
    for number in range(5):
        at = START + 2 * DAY + number * 600
        duel = Script(
            "rozvrat", ("anna", "Ben", "Cyril"), session_id="e2", started_at=at, group="Club"
        )
        duel.round(Choice("snoop", 1)).round().time_up().leave(1).leave(2).save(folder)
    insider(folder, 3, ("Dana", "Ben", "Anička", "Cyril"), room="WXYZ")
    stopped = Script(
        "rozvrat", ("Dana", "Ben", "Eva"), session_id="e4", started_at=START + 4 * DAY, group="Club"
    )
    stopped.happen(ABANDONED).abort().save(folder)
    database = Database(folder)
    database.save_title("e1", "7.B, <b>window</b>")
    database.close()
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return Path(shutil.copytree(original, tmp_path / "data"))


def explore(tab, *paths):
    return NotebookExplorer(hiddenroles.load(*paths)).open(tab)


def rows(explorer):
    return [words(row) for row in re.findall(r"<tr.*?</tr>", explorer.html)]


def test_the_table_is_that_of_standings_for_the_season_and_the_game(original):
    explorer = explore("Season", original)

    def check(expected):
        assert explorer.python().equals(expected)
        rated, new = expected[~expected.provisional], expected[expected.provisional]
        shown = rows(explorer)[1:]
        assert shown[: len(rated)] == [
            f"{r.rank}. {r.person} {r.matches} {r.wins} {r.rating:.0f} {r.low:.0f}–{r.high:.0f}"
            for r in rated.itertuples()
        ]
        assert sorted(shown[len(rated) :]) == sorted(
            f"{r.person} new {r.matches} {r.wins}" for r in new.itertuples()
        )

    archive = hiddenroles.load(original)
    check(archive.standings())
    assert rows(explorer)[-1] == "Anička new 1 1"
    explorer.open("Matches").choose("Player", "Zora")
    explorer.open("Season")
    check(archive.standings())
    explorer.tap("Zasvěcenec")
    check(archive.standings("insider"))
    explorer.choose("First day", "18 Mar 2030")
    check(archive.filter(since="2030-03-18").standings("insider"))
    explorer.tap("All games")
    explorer.choose("First day", "21 Mar 2030")
    assert "Nobody has a rating yet" in explorer.text


def test_a_persons_page_has_their_roles_habits_ally_and_nemesis(original):
    explorer = explore("Season", original)
    explorer.tap("Anna")
    assert {
        "Civilian Wins: 6 of 12 50% 57%",  # The others won 8 of 14.
        "Rozvrat Wins: 5 of 5 100% 0%",
        "Guesses the word of the matches as a Civilian 0% 0%",
        "Spies (Snoop) of the choices 50% 0%",  # A Save by default is no choice.
        "Defends (Save) of the choices 50% 100%",
    } <= set(rows(explorer))
    assert "Attacks with success" not in explorer.text
    assert "Best ally Ben Wins in one team: 6 of 6" in explorer.text
    assert "Nemesis Zora Leads 6 : 0" in explorer.text

    explorer.tap("Zora")
    assert "Gives the word away as a guess of the matches as the Insider 100% 100%" in rows(
        explorer
    )
    assert not re.search("Best ally|Nemesis", explorer.text)
    explorer.tap("Rozvrat")
    assert "“Zora” has no match that counts" in explorer.text


def test_a_civilians_votes_and_accusations_are_habits(tmp_path):
    for number in range(5):
        match = Script("insider", voting="phones", started_at=START + 600 * number)
        sought = match.state.holder("insider")
        guesser, other = (s for s in range(4) if s not in (sought, match.state.leader))
        match.confirm_all().lead(m.Guessed(guesser))
        if match.state.phase == "discussion":
            match.lead(m.EndDiscussion())
        for seat in match.game.rules.waiting_for(match.state):
            match.do(seat, m.RaiseHand(False))
        for seat in match.game.rules.waiting_for(match.state):  # Twice they blame the other.
            blamed = other if number < 2 and seat != other else sought
            match.do(seat, m.Vote(other if blamed == seat else blamed))
        match.lead(m.Reveal()).save(tmp_path)
    explorer = explore("Season", tmp_path)
    explorer.tap(match.state.names[other])
    assert rows(explorer)[-3:] == [
        "Guesses the word of the matches as a Civilian 0% 100%",
        "Is wrongly accused of the verdicts as a Civilian 40% 0%",
        "Spots the Insider of the phone votes as a Civilian 100% 60%",
    ]


def test_a_page_says_nothing_that_few_matches_cannot_tell(original):
    explorer = explore("Season", original)
    explorer.tap("Anička")
    assert rows(explorer)[1:] == ["Civilian Wins: 1 of 1 too few"]
    assert "Anička new · Club" in explorer.text
    assert not re.search("Best ally|Nemesis|Habits|Rating|Rank|interval", explorer.text)


def test_the_filters_go_by_person_and_tell_rooms_apart(original):
    explorer = explore("Matches", original)
    assert explorer.table.winners[0] == "Abandoned"
    rooms = ["ABCD · 17 Mar 2030", "ABCD · 19 Mar 2030", "ABCD · 21 Mar 2030", "WXYZ"]
    titled = "7.B, <b>window</b> · ABCD"
    assert set(explorer.widget("Room").options) == {"All ", titled, *rooms}
    assert "anna" not in explorer.widget("Player").options
    explorer.choose("Player", "Anna")
    assert len(explorer.table) == len(explorer.python()) == 17
    explorer.choose("Room", titled)
    assert explorer.table.room.tolist() == [f"Club · {titled}"] * 6
    assert len(explorer.python()) == 6
    assert "Abandoned matches do not count." in explorer.open("Summaries").text


def test_a_word_guessed_in_an_abandoned_match_is_in_no_summary(tmp_path):
    Script("insider").guessed_by("insider").happen(ABANDONED).abort().save(tmp_path)
    explorer = explore("Summaries", tmp_path)
    for summary in explorer.widget("Summary").options:
        explorer.choose("Summary", summary)
        assert "None of these matches counts" in explorer.text
    assert explorer.refusals == []


def test_a_long_table_comes_in_pages(tmp_path):
    for evening in range(5):
        for number in range(5):
            insider(
                tmp_path, evening, [f"{letter}{evening}" for letter in "mnopqrstuvwx"], True, number
            )
    explorer = explore("Season", tmp_path)
    assert "1–50 of 60" in explorer.text
    explorer.tap("Next page")
    last = hiddenroles.load(tmp_path).standings()[50:]
    expected = [[f"{row.rank}.", row.person.split()[0]] for row in last.itertuples()]
    assert [row.split()[:2] for row in rows(explorer)[1:]] == expected


def test_the_open_person_is_in_the_address_and_an_old_address_works(folder, devices):
    with Server(folder) as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.goto(f"{server.url}/analysis?player=ANIČKA&room=wxyz")
        expect(page.locator(".count")).to_have_text("1 match")
        expect(page).to_have_title("Matches · Analysis · hiddenroles")
        page.get_by_label("Room").select_option(label="All ")
        open_tab(page, "Season")
        tap(page, ODD)
        expect_chart(page)
        page.wait_for_url("**profile=*")
        page.reload()
        expect(page.get_by_role("heading", name=ODD)).to_be_visible()
        expect(page).to_have_title(f"{ODD} · Season · Analysis · hiddenroles")
        page.go_back()
        expect(page.get_by_role("heading", name="Standings")).to_be_visible()
        expect(page.get_by_role("button", name="Next page")).to_be_hidden()

        open_tab(page, "Matches")
        page.get_by_label("Player").select_option(label="Cyril")
        expect(page.locator(".count")).to_have_text("12 matches")
        page.get_by_role("columnheader", name="Start").click()
        expect(page.get_by_role("row", name="WXYZ")).to_have_count(0)
        tap(page, "Last page")
        expect(page.get_by_role("row", name="WXYZ")).to_be_visible()
        tap(page, "Delete a match…")
        page.get_by_role("row", name="WXYZ").get_by_role("button", name="Delete…").click()
        expect(page.get_by_text("This cannot be undone.")).to_be_visible()
        tap(page, "Delete for good")
        expect(page.locator(".count")).to_have_text("11 matches")
        expect(page.get_by_role("button", name="Delete…")).to_have_count(0)
        assert "WXYZ" not in set(hiddenroles.load(folder).matches.room)
    server.assert_clean_log()

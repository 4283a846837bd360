"""The Explorer's People tab: a group's members and evenings, and the corrections to them."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hiddenroles
from hiddenroles.club.editor import editing
from hiddenroles.club.people import People
from hiddenroles.store.folder import DATABASE
from tests.support.club import Club
from tests.support.explorer import NotebookExplorer, from_browser, words
from tools.pages import open_tab, tap
from tools.server import HOST_KEY, PanelServe, Server, until

pytestmark = pytest.mark.big_screen

ROOT = Path(__file__).parents[2]
ODD, ODD_GROUP = "<img src=//x.org/a>", '<b>"=1+1'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("school") / "data")
    club.evening("Anna", "Bob", "Cyril", group="4.A")
    club.evening("Anička", "Bob", "Cyril", "Cyrda", group="4.A")
    club.evening("Anna", "Dana", ODD, group=ODD_GROUP)
    club.evening("anna", "Bob", "Filip")
    club.evening("Anna", "Gita", "Hana")
    club.rooms.close()
    return club.folder


@pytest.fixture
def folder(original, tmp_path):
    return Path(shutil.copytree(original, tmp_path / "data"))


def explore(*paths, group=None):
    explorer = NotebookExplorer(hiddenroles.load(*paths)).open("People")
    if group:
        explorer.tap(group)
    return explorer


def members(explorer):
    """Each row's name, with its other nicknames."""
    return [words(row) for row in re.findall(r'<th scope="row">.*?</th>', explorer.html)]


def played(folder, group="4.A"):
    """How many matches each member has."""
    persons = hiddenroles.load(folder).filter(group=group).seats.person
    return persons.str.removesuffix(f" ({group})").value_counts().to_dict()


def tick(explorer, sought):
    explorer.tap(next(label for label in explorer.buttons() if sought in label))


def test_each_group_lists_only_its_own_and_namesakes_with_no_group_look_different(original):
    explorer = explore(original)
    assert "4.A 5 members" in explorer.text
    assert members(explorer) == ["anna (1)", "Anna (2)", "Bob", "Filip", "Gita", "Hana"]
    explorer.tap(ODD_GROUP)
    assert set(members(explorer)) == {"Anna", "Dana", ODD}
    assert not re.search('<img|<b>"|Bob', explorer.html)
    explorer.tap("Export the group")
    assert len(explorer.python()) == 1
    assert explorer.widget("Download the tables")


def test_a_merge_a_rename_and_given_matches_are_stored_and_undone_in_turn(folder):
    explorer, before = explore(folder, group="4.A"), played(folder)
    explorer.tap("Merge: Anička → Anna")
    assert "Merged: Anička → Anna" in explorer.text
    assert members(explorer)[0] == "Anna Anička"

    explorer.tap("Edit: Anna")
    explorer.widget("New name").value_input = "BOB"
    explorer.tap("Save the name")
    assert "another person has that name" in explorer.refusals.pop()
    explorer.widget("New name").value_input = "Anna K."
    save = explorer.widget("Save the name")
    for _tap in range(2):
        save.clicks += 1

    explorer.tap("Edit: Bob")
    explorer.tap("Give matches")
    explorer.tap("Give the matches")
    assert "Tick the matches" in explorer.refusals.pop()
    visits = explorer.widget("")
    visits.value = [next(v for label, v in visits.options.items() if label.startswith("1. Bob"))]
    explorer.choose("Give them to", "Cyrda")
    explorer.tap("Give the matches")
    assert played(folder) == {"Anna K.": 2, "Bob": 1, "Cyrda": 2, "Cyril": 2}

    explorer.tap("Edit: Bob")
    explorer.tap("Give matches")
    explorer.choose("Give them to", "Someone new ")
    explorer.widget("The other person's name").value_input = "Ota"
    explorer.tap("Give the matches")
    assert played(folder) == {"Anna K.": 2, "Ota": 1, "Cyrda": 2, "Cyril": 2}

    undo = json.loads(explorer.buttons()["Undo"])
    for _tap in range(2):  # Both were aimed at the same change.
        from_browser(explorer.screen, dict(undo))
    assert "Matches given: Bob → Cyrda" in explorer.text
    for _edit in range(3):
        explorer.tap("Undo")
    assert (played(folder), explorer.refusals) == (before, [])


def test_a_dismissed_pair_can_still_be_merged_and_the_other_tabs_follow(folder):
    explorer = explore(folder, group="4.A")
    explorer.tap("Two people: Anička, Anna")
    assert "One person under two names?" not in explorer.text
    explorer.tap("Edit: Anna")
    explorer.tap("Merge")
    assert list(explorer.widget("Merge into").options) == ["Choose… ", "Anička", "Cyrda"]
    explorer.choose("Merge into", "Anička")
    explorer.tap("Merge the two")
    assert explorer.open("Matches").table.winners.tolist() == ["Anička", "Anička"]


def test_a_just_tonight_evening_is_put_into_a_group_and_taken_out_again(folder):
    explorer, before = explore(folder), played(folder)
    tick(explorer, "anna (1) , Bob , Filip")
    explorer.tap("Move 1 evening…")
    explorer.tap("Move")
    assert "Choose from the list" in explorer.refusals.pop()
    explorer.choose("Move to", "4.A")
    explorer.tap("Move")
    assert played(folder) == before | {"Anna": 2, "Bob": 3, "Filip": 1}
    assert "Evening moved: Just tonight → 4.A" in explorer.text
    explorer.tap("4.A")
    tick(explorer, "Anna , Bob , Filip")
    explorer.tap("Move 1 evening…")
    explorer.choose("Move to", "Just tonight, in no group ")
    explorer.tap("Move")
    assert played(folder) == before


def test_a_mix_of_two_classes_is_divided_in_a_few_taps_and_with_one_undo(tmp_path):
    club = Club(tmp_path)
    for week in range(14):
        club.evening("Anna", "Bob", "Cyril", f"Guest {week}", group="Earlier")
        club.evening("Anna", "Dana", "Eva", group="Earlier")
    with club.rooms.editing() as editor:
        editor.change_group(editor.group_called("Earlier").group_id, confirmed=False)
    club.rooms.close()
    explorer, before = explore(tmp_path), played(tmp_path, "Earlier")
    assert "Is this one group?" in explorer.text

    def move(group):
        explorer.tap("Move 14 evenings…")
        explorer.widget("The new group's name").value_input = group
        explorer.choose("Move to", "A new group ")
        explorer.tap("Move")
        assert f"Evenings moved (14): Earlier → {group}" in explorer.text

    explorer.widget("Find an evening by title, day or player").value_input = "DANA"
    explorer.tap("Tick all")
    move("4.B")
    explorer.tap("Undo")
    assert played(tmp_path, "Earlier") == before
    assert len(People([tmp_path]).groups) == 1

    explorer.widget("Find an evening by title, day or player").value_input = ""
    tick(explorer, "Guest 13")
    explorer.tap("Add 13 with the same people")
    move("4.A")
    explorer.tap("Yes, it is one group")
    assert "Is this one group?" not in explorer.text
    assert played(tmp_path, "Earlier") == {"Anna": 14, "Dana": 14, "Eva": 14}
    assert played(tmp_path, "4.A")["Anna"] == 14
    assert all(group.confirmed for group in People([tmp_path]).groups.values())


def test_a_group_with_no_match_is_searched_renamed_and_removed(tmp_path):
    with editing(tmp_path) as editor:
        pupils = [f"Pupil {number}" for number in range(58)]
        editor.add_members(editor.add_group("4.A").group_id, [*pupils, "Žofie", "Žofei"])
        editor.add_group("Chess")
    explorer = explore(tmp_path, group="4.A")
    assert "1–25 of 60" in explorer.text
    explorer.widget("Find a name").value_input = "ZOF"
    for label in "Edit: Žofei", "Remove", "Remove from the group", "Rename the group":
        explorer.tap(label)
    explorer.widget("New name").value_input = "chess"
    explorer.tap("Save the name")
    assert "another group has that name" in explorer.refusals.pop()
    explorer.widget("New name").value_input = "5.A"
    explorer.tap("Save the name")
    assert members(explorer) == ["Žofie"]
    explorer.tap("Remove the group")
    assert [group.name for group in People([tmp_path]).groups.values()] == ["Chess"]
    explorer.tap("Undo")
    explorer.tap("← All groups")
    assert ("5.A 59 members" in explorer.text, explorer.refusals) == (True, [])


def test_with_no_data_folder_yet_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("HIDDENROLES_DATA", str(tmp_path / "none"))
    assert "Nothing has been played yet" in explore().text


def erase(explorer, *labels):
    for label in labels:
        explorer.tap(label)
    explorer.tap("Erase for good")
    until(lambda: "Working" not in explorer.text)
    explorer.screen.run(explorer.screen.parts[1].close)


def test_an_erased_person_has_no_edit_or_undo_and_an_erased_group_leaves_the_rest(folder):
    explorer, other = explore(folder, group="4.A"), played(folder, ODD_GROUP)
    explorer.tap("Merge: Anička → Anna")
    erase(explorer, "Edit: Anna", "Erase", "Erase this person…")
    until(lambda: not re.search("Anna|Anička", explorer.text))
    assert len([label for label in explorer.buttons() if label.startswith("Edit")]) == 3
    erase(explorer, "Erase the group…")
    until(lambda: "Groups" in explorer.text)
    assert "4.A" not in explorer.text
    assert played(folder, ODD_GROUP) == other


@pytest.mark.parametrize("cause", ["a lone file", "several places", "is read-only"])
def test_people_says_why_it_cannot_edit(folder, original, tmp_path, monkeypatch, cause):
    merge = json.loads(explore(folder, group="4.A").buttons()["Merge: Anička → Anna"])
    paths = {
        "a lone file": [shutil.copy(folder / DATABASE, tmp_path / "backup.sqlite3")],
        "several places": [folder, original],
        "is read-only": [folder],
    }[cause]
    if cause == "is read-only":  # Permissions would not stop root.
        monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    explorer = explore(*paths, group="4.A")
    assert cause in explorer.text
    assert set(explorer.buttons()) == {"← All groups", "Export the group", *played(folder)}
    from_browser(explorer.screen, merge)
    assert cause in explorer.refusals.pop()
    assert "Anička" in played(folder)


def test_a_link_opens_a_group_whose_evening_is_moved_in_the_browser(folder, devices):
    with Server(folder) as server:
        page = devices.open("projector", f"{server.url}/enter?key={HOST_KEY}")
        page.goto(f"{server.url}/analysis?tab=people&group=4.C")
        expect(page.get_by_text("“4.C” is not the name of one group")).to_be_visible()
        tap(page, "4.A")
        page.get_by_role("checkbox", name="Cyrda").click()
        expect(page.get_by_role("checkbox", name="Cyrda")).to_be_checked()
        tap(page, "Move 1 evening…")
        page.get_by_label("Move to").select_option(label=ODD_GROUP)
        tap(page, "Move")
        expect(page.get_by_text(f"Evening moved: 4.A → {ODD_GROUP}")).to_be_visible()
        open_tab(page, "Matches")
        expect(page.locator(".count")).to_have_text("1 match")
    server.assert_clean_log()


def test_alone_it_renames_a_person_and_takes_that_back(folder, devices):
    with PanelServe(folder, ROOT / "dashboards" / "analysis.py") as alone:
        page = devices.open("projector", f"{alone.url}/analysis?tab=people")
        tap(page, ODD_GROUP)
        tap(page, f"Edit: {ODD}")
        page.get_by_label("New name").fill("Olga")
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"Renamed: {ODD} → Olga")).to_be_visible()
        assert "Olga" in played(folder, ODD_GROUP)
        tap(page, "Undo")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        assert ODD in played(folder, ODD_GROUP)
    assert "Traceback" not in alone.log_before_stop

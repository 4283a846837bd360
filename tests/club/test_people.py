"""`hiddenroles people`, beside a folder that is in use."""

import shlex
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from hiddenroles import Refusal, load
from hiddenroles.cli import commands
from hiddenroles.store.folder import DATABASE
from tests.store.test_frozen import DUMP

ODD = '<b>"=1+1'


def people(folder, flags=""):
    arguments = ["people", *shlex.split(flags), "--data-dir", str(folder)]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False).output


@pytest.fixture
def folder(club):
    club.evening("Anna", "Bob", "Cyril", group="4.A")
    club.evening("Anička", "Bob", "Cyril", "Cyrda", group="4.A")
    club.evening("Bob", "Anna", "Cyril", group="4.A")
    club.evening("Anna", "Dana", "Eva", group=ODD)
    club.evening("Dana", "Filip", "Gita")
    return club.folder


def test_the_list_goes_by_group_and_suggests_only_pairs_that_can_be_one_person(folder):
    listed, suggested = people(folder, "--group 4.a").split("\n\n")
    assert [line.split()[:3] for line in listed.splitlines()[:5]] == [
        ["Group:", "4.A"],
        ["Person", "Evenings", "Matches"],
        ["Anička", "1", "1"],
        ["Anna", "2", "2"],
        ["Bob", "3", "3"],
    ]
    assert suggested.splitlines()[1:] == ["  Anička  →  Anna"]
    parts = {part.splitlines()[0]: part for part in people(folder).split("\n\n")}
    assert parts["Group: 4.A"] == listed
    assert "Eva" in parts[f"Group: {ODD}"]
    assert "Dana (1)" in parts["Just tonight, in no group"]


def test_a_merge_stays_in_its_group_and_can_be_undone(club, folder):
    before = club.wins
    assert "Merged: Anička → Anna" in people(folder, "--group 4.A --merge anicka Anna")
    assert (club.wins["Anna (4.A)"], club.wins[f"Anna ({ODD})"]) == (2, 1)
    assert "Anička" in people(folder, "--group 4.A").splitlines()[2]
    people(folder, "--rename 'Dana (1)' Danuše")
    assert people(folder, "--undo --group 4.A") == "Taken back. Merged: Anička → Anna\n"
    people(folder, "--undo")
    assert club.wins == before


def test_edits_build_on_each_other_and_are_undone_last_first(club, folder):
    assert people(folder, "--visits Bob").splitlines()[3].split()[0] == "3"
    people(folder, "--split Bob '2, 3' 'Bob Novák'")
    assert "Bob  →" not in people(folder)
    people(folder, "--rename 'Bob Novák' =Robert")
    people(folder, "--split Bob 1 =robert")
    assert club.people("Bob") == ["=Robert"] * 3
    people(folder, "--undo")
    assert club.people("Bob") == ["Bob", "=Robert", "=Robert"]
    people(folder, "--undo")
    assert club.people("Bob") == ["Bob", "Bob Novák", "Bob Novák"]
    people(folder, "--undo")
    assert club.people("Bob") == ["Bob"] * 3


def test_a_wrong_edit_names_its_cause_and_changes_nothing(club, folder):
    before = club.archive.seats
    for flags, cause in {
        "--rename Anna Hana": "could be several people. Choose from: .*Anna \\(4.A\\)",
        "--visits Dana": "Dana \\(1\\)",
        "--group 4.C": "not the name of one group. Choose from: .*4.A",
        "--group 4.A --rename Eva Hana": "Choose from: Anička, Anna, Bob, Cyrda, Cyril.",
        "--group 4.A --merge Anna Bob": "two seats in one match",
        "--merge Bob BOB": "one person already",
        "--merge Bob Eva": "not in one group",
        "--rename Bob cyril": "another person has that name",
        "--split Bob 4 Zora": "from 1 to 3",
        "--split Bob , Zora": "at least one",
        "--undo": "no such change",
    }.items():
        with pytest.raises(Refusal, match=cause):
            people(folder, flags)
    assert club.archive.seats.equals(before)


def test_the_first_release_has_people_who_can_be_merged(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.executescript(DUMP.read_text(encoding="utf-8"))
    before = load(tmp_path)
    persons, events = set(before.seats.person), before.events
    assert "Confirm or divide it" in people(tmp_path)
    people(tmp_path, "--merge Ivo Ada")
    assert persons - set(load(tmp_path).seats.person) == {"Ivo"}
    assert load(tmp_path).events.equals(events)

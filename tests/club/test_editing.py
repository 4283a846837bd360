"""`hiddenroles people`, beside a folder that is in use."""

import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from hiddenroles import Refusal, load
from hiddenroles.cli import commands
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.writer import Database
from tests.store.test_frozen import DUMP


def people(folder, *flags):
    arguments = ["people", *flags, "--data-dir", str(folder)]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False).output


@pytest.fixture
def folder(club):
    club.evening("Anna", "Bob", "Cyril")
    club.evening("Anička", "Bob", "Cyril", "Cyrda")
    club.evening("Bob", "Anna", "Cyril")
    return club.folder


def test_the_list_suggests_only_pairs_that_can_be_one_person(folder):
    listed, suggested = people(folder).split("\n\n")
    assert [line.split()[:3] for line in listed.splitlines()[1:4]] == [
        ["Anička", "1", "1"],
        ["Anna", "2", "2"],
        ["Bob", "3", "3"],
    ]
    assert suggested.splitlines()[1:] == ["  Anička  →  Anna"]


def test_a_merge_holds_for_later_evenings_changes_no_event_and_can_be_undone(club, folder):
    events = club.archive.events
    assert "Merged: Anička → Anna" in people(folder, "--merge", "anicka", "Anna")
    assert club.archive.events.equals(events)
    club.evening("Anička", "Bob", "Cyril")
    assert (club.wins["Anna"], "Anička" in club.wins) == (3, False)
    assert len(club.archive.filter(person="Anička")) == 4
    people(folder, "--undo")
    assert (club.wins["Anna"], club.wins["Anička"]) == (1, 2)


def test_edits_build_on_each_other_and_are_undone_last_first(club, folder):
    assert people(folder, "--visits", "Bob").splitlines()[3].split()[0] == "3"
    people(folder, "--split", "Bob", "2, 3", "Bob Novák")
    assert "Bob  →" not in people(folder)
    people(folder, "--rename", "Bob Novák", "=Robert")
    assert club.people("Bob") == ["Bob", "=Robert", "=Robert"]
    people(folder, "--undo")
    assert club.people("Bob") == ["Bob", "Bob Novák", "Bob Novák"]
    people(folder, "--undo")
    assert club.people("Bob") == ["Bob"] * 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--merge Anna Bob", "have played in one match"),
        ("--merge Anna ANNA", "one person already"),
        ("--merge Anna Zora", "Nobody called “Zora”"),
        ("--rename Anna bob", "another person has that name"),
        ("--split Anna 1,2 Zora", "but not all"),
        ("--split Anna 3 Zora", "from 1 to 2"),
        ("--undo", "no such change"),
    ],
)
def test_a_wrong_edit_names_its_cause_and_changes_nothing(club, folder, flags, cause):
    before = club.archive.seats
    with pytest.raises(Refusal, match=cause):
        people(folder, *flags.split())
    assert club.archive.seats.equals(before)


def test_edits_titles_and_nicknames_move_with_the_data_folder(club, folder, tmp_path):
    club.table("Dana", "Bob", "Cyril", title="7.B").won_by("Dana").rename("Dana", "Danuše").close()
    people(folder, "--merge", "Anička", "Anna")
    with closing(Database(folder)) as old, closing(Database(tmp_path / "new")) as new:
        old.copy_into(new)
        old.copy_into(new)
    moved = load(tmp_path / "new")
    assert moved.seats.equals(club.archive.seats)
    assert moved.matches.title.iloc[-1] == "7.B"
    people(tmp_path / "new", "--undo")
    assert "Anička" in set(load(tmp_path / "new").seats.person)


def test_the_first_release_has_people_who_can_be_merged(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.executescript(DUMP.read_text(encoding="utf-8"))
    before = load(tmp_path)
    assert before.seats[before.seats.player == "Ada"].person.unique().tolist() == ["Ada"]
    events = before.events
    people(tmp_path, "--merge", "Ivo", "Ada")
    assert set(before.seats.person) - set(load(tmp_path).seats.person) == {"Ivo"}
    assert load(tmp_path).events.equals(events)


def test_if_two_merged_nicknames_share_a_table_the_persons_own_name_keeps_the_record(club, folder):
    people(folder, "--merge", "Anička", "Anna")
    club.evening("Anička", "Bob", "Cyril")
    club.evening("Anička", "Anna", "Bob")
    assert (club.wins["Anna"], club.wins["Anička"]) == (3, 1)

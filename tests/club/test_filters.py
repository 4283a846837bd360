"""Filters by group, by person and by lists, and the columns that say who is who."""

from datetime import date

import pytest

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.club.editor import editing
from hiddenroles.intervals import wilson
from tests.support.archives import Script, rows
from tests.support.rooms import DAY


def test_every_condition_takes_a_list_and_any_of_its_values_meets_it(club):
    tables = [club.evening(name, "Bob", "Cyril", group="Club") for name in ("Anna", "Dana", "Eva")]
    archive = club.archive
    ids = list(archive.matches.match_id)
    days = [date.fromtimestamp(start.timestamp()) for start in archive.matches.started_at]

    def found(**conditions):
        chosen = archive.filter(**conditions)
        again = eval(chosen._set.recipe.as_python(), {"hiddenroles": hiddenroles})
        assert again.matches.equals(chosen.matches)
        return [ids.index(each) for each in chosen.matches.match_id]

    assert found(person=["anna", "Eva", "Nobody"]) == found(player=("ANNA", "Eva")) == [0, 2]
    assert found(person=archive.seats.person[:1]) == [0]
    assert found(room={table.host.lobby.code.lower() for table in tables[1:]}) == [1, 2]
    assert found(session_id=archive.matches.session_id[:2], person="Bob") == [0, 1]
    assert found(game=["insider", "rozvrat"], simulated=[True, False]) == [0, 1, 2]
    assert found(since=[days[2], str(days[1])], until=[date(2000, 1, 1), days[1]]) == [1]
    assert found(person=[]) == found(since=[]) == found(person="Nobody") == []


def test_a_title_outlasts_its_room(club):
    club.table("Anna", "Bob", "Cyril", title="7.B, by the window").won_by("Anna").close()
    club.evening("Anna", "Bob", "Cyril")
    assert rows(club.archive.matches, "title") == [("7.B, by the window",), (None,)]


@pytest.fixture
def school(club):
    """An Anna in each of two classes, and another in a room with no group."""
    club.evening("Anna", "Jiri", "Cyril", group="4.A")
    club.evening("Anna", "Jiří", "Dana", group="4.B")
    club.evening("Anna", "Eva", "Filip")
    club.evening("Cyril", "Anna", "Jiri", group="4.A")
    return club


def groups(archive):
    return [group for (group,) in rows(archive.matches, "group")]


def test_namesakes_have_their_own_ids_and_names(school):
    assert groups(school.archive) == ["4.A", "4.B", None, "4.A"]
    assert school.people("Anna") == ["Anna (4.A)", "Anna (4.B)", "Anna (1)", "Anna (4.A)"]
    seats = school.archive.seats
    assert (
        seats.person_id.nunique()
        == seats.person.nunique()
        == len(set(rows(seats, "person", "person_id")))
        == 9
    )


def test_a_group_is_a_condition_like_the_others(school):
    archive = school.archive
    assert groups(archive.filter(group="4.a")) == ["4.A", "4.A"]
    assert groups(archive.filter(group=["4.B", None])) == ["4.B", None]
    assert (
        groups(archive.filter(group="4.A").filter(group="4.B"))
        == groups(archive.filter(group=[]))
        == []
    )
    chosen = archive.filter(group=archive.matches.group[1:3])
    assert groups(eval(chosen._set.recipe.as_python(), {"hiddenroles": hiddenroles})) == [
        "4.B",
        None,
    ]
    school.table("Gita", group="5.A")
    assert groups(school.archive.filter(group="5.A")) == []


def test_an_unknown_or_ambiguous_group_is_refused_with_the_candidates(school):
    for name in "Míla", "Mílá":
        school.table(group=name)
    for name in "4.C", "", 4:
        with pytest.raises(Refusal, match=r"Choose from: 4.A, 4.B, Míl"):
            school.archive.filter(group=name)
    with pytest.raises(Refusal, match=r"Choose from: Míl., Míl.\.$"):
        school.archive.filter(group="mila")


def test_a_person_is_looked_for_in_the_chosen_group_and_namesakes_are_refused(school):
    archive = school.archive
    with pytest.raises(Refusal, match=r"Anna \(1\), Anna \(4.A\), Anna \(4.B\)"):
        archive.filter(person="anna")
    with pytest.raises(Refusal, match=r"from: Anna \(4.A\), Anna \(4.B\)"):
        archive.filter(person="Anna", group=["4.A", "4.B"])
    assert groups(archive.filter(person="Anna", group="4.B")) == ["4.B"]
    assert groups(archive.filter(group="4.A").filter(person="Anna")) == ["4.A", "4.A"]
    assert groups(archive.filter(person=["Anna (1)", "Dana (4.B)"])) == ["4.B", None]
    assert groups(archive.filter(person=archive.seats.person_id[3])) == ["4.B"]
    assert groups(archive.filter(person="Anna (4.B)", group="4.A")) == []
    assert groups(archive.filter(person="Jiri", group="4.B")) == ["4.B"]
    assert groups(archive.filter(person="Jiri", room=archive.matches.room[1])) == []


def test_an_archive_keeps_the_people_that_it_was_loaded_with(club):
    club.evening("Anna", "Bob", "Cyril", group="4.A")
    club.table("Anna", "Bob", "Dana", group="4.B").start()
    archive = club.archive
    with editing(club.folder) as editor:
        editor.rename(club.archive.seats.person_id[2], "Cyda")
    assert list(archive.seats.person) == ["Anna", "Bob", "Cyril"]
    assert list(club.archive.seats.person) == ["Anna", "Bob", "Cyda"]
    assert len(archive.filter(person="Anna")) == 1


def test_two_laptops_groups_of_one_name_stay_apart(club, tmp_path):
    club.evening("Ana", "Bob", "Cyril", group="Club")
    for name in "Club", "Club (2)":
        Script("insider", session_id=name, group=name).missed().save(tmp_path / "other")
    archive = hiddenroles.load(club.folder, tmp_path / "other", club.folder)
    assert sorted(groups(archive)) == ["Club", "Club (2)", "Club (3)"]
    assert archive.seats.person.is_unique


def test_a_room_that_stays_open_has_several_evenings_and_the_intervals_know(club):
    table = club.table("Anna", "Bob", "Cyril")
    for winner in "Anna", "Bob", "Anna", "Bob":
        club.now += DAY
        for _match in range(3):
            table.won_by(winner)
    archive = club.archive
    assert archive.matches.session_id.nunique() == 1
    assert list(archive.matches.evening_id.value_counts()) == [3] * 4
    assert len(archive.match(archive.matches.match_id[4]).evening) == 2
    anna = archive.win_rates("person").iloc[0]
    assert (anna.n, anna.rate) == (12, 0.5)
    assert anna.low < wilson(6, 12)[0] - 0.05

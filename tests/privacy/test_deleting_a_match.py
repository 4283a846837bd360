"""Who goes with a deleted match, in the database and in its backups."""

import shutil
from contextlib import closing

import pytest

from hiddenroles.club.editor import editing
from hiddenroles.store.club import Person, Seating
from hiddenroles.store.folder import DATABASE
from tests.support.club import Club
from tests.support.forgetting import back_up, files_with, forget, rows


def test_a_deleted_match_takes_its_deal_its_seatings_and_its_edits(club):
    club.evening("Ada", "Bob", "Cyril", group="Club")
    club.evening("Ada", "Bob", "Kvido", group="Club")
    club.rooms.close()
    *_, seating = rows(club.folder, Seating)
    with editing(club.folder) as editor:
        editor.give([seating], "Vendelín")
    forget(club.folder, "--match", seating.match_id)
    assert files_with(club.folder, seating.match_id, "Kvido") == []
    assert rows(club.folder, Person)[-1].name == "Vendelín"  # The host has listed him.
    assert club.wins == {"Ada": 1, "Bob": 0, "Cyril": 0}


@pytest.mark.parametrize("is_given_away", [False, True])
@pytest.mark.parametrize("moment", ["lobby", "running", "ended", "left"])
def test_who_played_no_other_match_leaves_the_room_that_a_backup_has_open(
    club, tmp_path, moment, is_given_away
):
    club.evening("Ada", "Bob", "Cyril", group="Club")
    table = club.table("Ada", "Bob", "Kvido", group="Club")
    for name, step in [
        ("lobby", lambda: None),
        ("running", table.start),
        ("ended", lambda: table.finish("Ada")),
        ("left", lambda: table.leave("Kvido")),
    ]:
        step()
        if name == moment:
            backup = back_up(club, 1)
    table.close()
    club.rooms.close()
    *_, seating = rows(club.folder, Seating)
    if is_given_away:
        with editing(club.folder) as editor:
            editor.give([seating], "Cyril")

    forget(club.folder, "--match", seating.match_id)
    assert files_with(club.folder, seating.match_id, "Kvido") == []

    (tmp_path / "restored").mkdir()
    shutil.copy(backup, tmp_path / "restored" / DATABASE)
    with closing(Club(tmp_path / "restored").rooms) as rooms:
        assert rooms.notices == []
        (board,) = rooms.boards()
        assert [player.name for player in board.lobby.players] == ["Ada", "Bob"]


def test_a_player_stays_in_a_backups_room_until_their_last_match_goes(club):
    table = club.table("Ada", "Bob", "Kvido", group="Club").won_by("Ada")
    backup = back_up(club, 1)
    table.close()
    club.evening("Ada", "Bob", "Kvido", group="Club")
    club.evening("Ada", "Bob", "Cyril", group="Club")
    club.rooms.close()
    first, second, _third = club.archive.matches.match_id

    forget(club.folder, "--match", first)
    assert [person.name for person in rows(backup, Person)] == ["Ada", "Bob", "Kvido"]
    forget(club.folder, "--match", second)
    assert files_with(club.folder, "Kvido") == []
    assert [person.name for person in rows(backup, Person)] == ["Ada", "Bob"]

"""Filters by person and by lists, and the rooms' titles."""

from datetime import date

import hiddenroles
from tests.support.archives import rows


def test_every_condition_takes_a_list_and_any_of_its_values_meets_it(club):
    tables = [club.evening(name, "Bob", "Cyril", group="Club") for name in ("Anna", "Dana", "Eva")]
    archive = club.archive
    ids = list(archive.matches.match_id)
    days = [date.fromtimestamp(start.timestamp()) for start in archive.matches.started_at]

    def found(**conditions):
        chosen = archive.filter(**conditions)
        again = eval(chosen._recipe.as_python(), {"hiddenroles": hiddenroles})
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

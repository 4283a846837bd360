"""The season as a room sees it: the rows of its board, and each phone's record."""

from datetime import date

import pytest
from hiddenroles.club.tonight import Present

from hiddenroles.club.tonight import Gathering, reports
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.rooms.season_start import first_day
from tests.support.rooms import DAY


def report_of(club, table, since=0.0):
    lobby = table.host.lobby
    players = tuple(Present(p.player_id, p.name, lobby.session_id) for p in lobby.players)
    room = Gathering(lobby.session_id, players, since)
    return reports(club.folder, [room], ["insider", "rozvrat"], club.clock().wall)[0]


def rows_of(club, table, game="", since=0.0):
    return report_of(club, table, since).tables[game].rows


def places_of(club, table, **options):
    return {row.name: row.place for row in rows_of(club, table, **options)}


def record_of(club, table, name):
    return report_of(club, table).records[table.host.lobby.player_named(name).player_id]


def test_the_board_agrees_with_the_archive_and_tells_who_rose_and_fell_tonight(club):
    club.evening("Anna", "Bob", "Cyril")
    before = club.archive.standings().set_index("person")
    club.now += 7 * DAY
    table = club.table("Anna", "Bob", "Cyril", "Dana")
    assert [place and place.climb for place in places_of(club, table).values()] == [0, 0, 0, None]

    table.won_by("Cyril").won_by("Cyril")
    after, places = club.archive.standings().set_index("person"), places_of(club, table)
    assert list(places) == list(after.index)
    assert [place.now.rating for place in places.values()] == list(after.rating)
    assert places.pop("Dana").before is None
    among_regulars = after["rank"].drop("Dana").rank(method="min")
    for name, place in places.items():
        assert place.climb == before["rank"][name] - among_regulars[name]
        assert place.gain == round(after.rating[name]) - round(before.rating[name])
    assert places["Cyril"].climb > 0 > places["Anna"].climb


def test_a_room_that_stays_open_for_a_week_has_two_evenings(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna")
    club.now += 7 * DAY
    assert not any(place.has_played_tonight for place in places_of(club, table).values())
    table.won_by("Bob")
    assert {place.before.matches for place in places_of(club, table).values()} == {1}


def test_only_ended_matches_of_the_season_and_the_game_count(club):
    club.evening("Anna", "Bob", "Cyril")
    club.now += DAY
    since = club.clock().wall
    table = club.table("Anna", "Bob", "Cyril").won_by("Bob")
    table.start().command("end_match").start()
    assert places_of(club, table)["Anna"].now.matches == 2
    assert places_of(club, table, since=since)["Anna"].now.matches == 1
    assert places_of(club, table, game="insider")["Anna"] is None


def test_a_returning_player_has_a_record_before_playing_and_a_look_alike_does_not(club):
    club.evening("Šárka", "Bob", "Cyril")
    club.now += DAY
    table = club.table("Sarka", "Šárka", "bob", "Dana")
    assert record_of(club, table, "Šárka").places[""][0].now.wins == 1
    assert list(record_of(club, table, "bob").places) == ["", "rozvrat"]
    for newcomer in "Sarka", "Dana":
        assert record_of(club, table, newcomer) == ({}, True)


def test_a_board_names_other_people_only_if_half_of_its_table_has_played_with_them(club):
    club.evening("Zora", "Anna", "Bob")
    club.evening("Zora", "Yveta", "Xaver")
    club.now += DAY
    friends = club.table("Anna", "Bob", "Cyril", "Dana")
    assert {row.name for row in rows_of(club, friends)} - {""} == {*friends.tokens, "Zora"}
    friends.close()

    for names in ["Anna"], ["Anna", "Bob", "Emil", "Filip", "Gita"]:
        strangers = club.table(*names)
        leader, *rest = rows_of(club, strangers)
        assert (leader.name, leader.place.now.rank) == ("", 1)
        assert "Zora" not in repr(report_of(club, strangers))
        assert {row.name for row in rest} - {""} == set(names)
        strangers.close()


def test_a_full_table_finds_itself_in_a_large_club(club):
    names = [f"Player {n}" for n in range(30)]
    for first in range(0, 30, 10):
        club.evening(*names[first : first + 10])
    table = club.table(*names[4:10], *names[14:20])
    rows = rows_of(club, table)
    assert len(rows) == 16
    assert {row.name for row in rows if row.player_id} == set(table.tokens)
    assert [row.place.now.rank for row in rows[:4]] == [1, 1, 1, 4]


def test_the_table_stays_while_people_get_ready_and_goes_at_the_deal(club):
    table = club.table("Anna", "Bob", "Cyril").command("show_standings", this_game=True)
    table.join("Dana").send("Dana", "ready").command("change_room", season="year")
    assert (table.host.showing.kind, table.host.showing.tab) == ("standings", "rozvrat")
    table.start()
    assert table.host.running
    assert not table.host.showing.kind
    with pytest.raises(Refusal):
        table.command("show_standings")


def test_the_hosts_phone_shows_the_table_and_picks_its_game_and_season(club):
    table = club.table("Anna", "Bob", "Cyril").send("Anna", "ask_to_host")
    phone = club.rooms.seat(table.tokens["Anna"])
    table.command("answer_request", number=phone.request_number, approve=True)

    def tap(label):
        menu = phone.host_menu(translator("en"))
        items = (item for group in menu for item in (group, *group.items))
        command = next(item.command for item in items if item.label == label)
        table.send("Anna", "as_host", command=command)

    for label in "Standings", "Rozvrat", "This school year":
        tap(label)
    assert (table.host.showing.tab, table.host.lobby.season) == ("rozvrat", "school_year")
    tap("Close the standings")
    assert not table.host.showing.kind


@pytest.mark.parametrize("start", ["yesterday", "2026-02-30", "0001-01-01", "2999-01-01"])
def test_a_first_day_that_cannot_be_is_refused(club, start):
    table = club.table("Anna").command("change_room", season="2020-09-01")
    with pytest.raises(Refusal, match="first day must be a date from"):
        table.command("change_room", season=start)
    assert table.host.lobby.season == "2020-09-01"


def test_a_school_year_begins_in_september():
    assert first_day("school_year", date(2027, 8, 31)) == date(2026, 9, 1)
    assert first_day("school_year", date(2027, 9, 1)) == date(2027, 9, 1)


def test_nobody_falls_because_newcomers_have_come(club):
    club.evening("Bob", "Anna", "Cyril")
    club.evening("Bob", "Cyril", "Anna", "Dana")
    club.now += DAY
    table = club.table("Anna", *"EFGHIJ").won_by("E")
    place = places_of(club, table)["Anna"]
    assert place.now.rank - place.before.rank > 5
    assert place.climb == -1  # She was level with Cyril.

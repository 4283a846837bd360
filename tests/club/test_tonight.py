"""The season as a room sees it: the rows of its board, and each phone's record."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from benchmarks.school_year import record_school_year
from hiddenroles import load
from hiddenroles.background.seasons import group_standings
from hiddenroles.club.people import People
from hiddenroles.club.tonight import Score, own_record, room_table, season_reports
from hiddenroles.engine.refusal import Refusal
from hiddenroles.i18n import translator
from hiddenroles.rooms.season_start import first_day
from hiddenroles.store.folder import DATABASE
from tests.support.club import scoreboard
from tests.support.rooms import DAY

TRIO = "Anna", "Bob", "Cyril"


def report_of(table, since=0.0):
    host = table.host
    return season_reports(table.club.folder, host.roster.home, since, [host.lobby.evening_id])[0]


def scores_of(table, game="", since=0.0):
    """The board's rows, in its order."""
    players = [player.player_id for player in table.host.lobby.players]
    rows = room_table(report_of(table, since).rankings[game], table.host.roster, players)
    assert len({row.name for row in rows}) == len(rows)
    return {row.name: row.score for row in rows}


def record_of(table, name):
    person = table.host.roster.person(table.host.lobby.player_named(name).player_id)
    return own_record(report_of(table), person.person_id)


def play(table, *winners):
    for winner in winners:
        table.won_by(winner)
    return table


def regulars(club, *names, group="Club"):
    """An earlier evening, after which they have ratings, the first of them the best."""
    play(club.table(*names, group=group), *names[:1] * 4, names[1]).close()
    club.now += 7 * DAY


def assert_agrees_with_the_archive(table):
    standings = table.club.archive.filter(group=table.host.roster.group.name).standings()
    assert {name: score[:4] for name, score in scores_of(table).items() if score} == {
        row.person.split(" (")[0]: (row.wins, row.matches)
        + ((None, None) if row.provisional else (row.rank, round(row.rating)))
        for row in standings.itertuples()
    }


def test_the_board_agrees_with_the_archive_and_tells_who_rose_and_fell_tonight(club):
    regulars(club, *TRIO)
    before = club.archive.standings().set_index("person")
    table = club.table(*TRIO, "Dana", group="Club")
    assert [score and score.climb for score in scores_of(table).values()] == [0, 0, 0, None]

    play(table, "Cyril", "Cyril", "Cyril")
    assert_agrees_with_the_archive(table)
    after, scores = club.archive.standings().set_index("person"), scores_of(table)
    assert list(scores) == list(after.index)
    for name in TRIO:
        assert scores[name].climb == before["rank"][name] - after["rank"][name]
        assert scores[name].gain == round(after.rating[name]) - round(before.rating[name])
    assert scores["Cyril"].climb > 0 > scores["Bob"].climb


def test_two_classes_with_the_same_first_names_each_see_only_themselves(club):
    names = "Anna", "Jakub", "Tereza"
    regulars(club, *names, "Zora", group="4.A")
    others = club.table(*names, group="4.B")
    assert scores_of(others) == dict.fromkeys(names)
    assert record_of(others, "Anna") == ({}, False)

    others.won_by("Tereza")
    assert scores_of(others) == {"Tereza": Score(1, 1), "Anna": Score(0, 1), "Jakub": Score(0, 1)}
    assert set(scoreboard(others.debrief())) == set(names)
    assert not any(text in others.debrief() for text in ("4.A", "4.B", "Zora"))
    first = club.table("Anna", group="4.A")
    assert record_of(first, "Anna").scores[""][0][:3] == (4, 5, 1)
    assert set(scores_of(first)) == {*names, "Zora"}


def test_a_room_with_no_group_has_a_season_of_its_own(club):
    club.evening(*TRIO)
    club.evening(*TRIO, group="Club")
    table = club.table(*TRIO).won_by("Bob").leave("Cyril")
    assert scores_of(table) == {"Bob": Score(1, 1), "Anna": Score(0, 1), "Cyril": Score(0, 1)}


def test_a_group_that_may_be_several_names_nobody_who_is_absent(club):
    regulars(club, "Zora", *TRIO)
    table = club.table(*TRIO, group="Club").leave("Cyril")
    with club.rooms.editing() as editor:
        editor.change_group(table.host.roster.home, confirmed=False)
    assert list(scores_of(table)) == ["Anna", "Bob"]
    assert "Zora" not in repr(report_of(table))


def test_a_newcomer_who_wins_their_only_match_is_new_and_takes_nobodys_place(club):
    regulars(club, *TRIO)
    table = club.table(*TRIO, "Dana", "Adam", group="Club").won_by("Dana")
    scores = scores_of(table)
    assert [score.rank for score in scores.values()] == [1, 2, 3, None, None]
    assert list(scores.items())[3:] == [("Dana", Score(1, 1)), ("Adam", Score(0, 1))]
    assert record_of(table, "Dana").scores == dict.fromkeys(["", "rozvrat"], (Score(1, 1), 3))

    scores = scores_of(play(table, *["Dana"] * 4))
    assert (scores["Dana"].rank, scores["Dana"].gain, scores["Dana"].climb) == (1, None, 0)
    assert (scores["Anna"].rank, scores["Anna"].climb) == (2, 0)  # She has not fallen.


def test_a_room_that_stays_open_for_a_week_has_two_evenings(club):
    table = play(club.table(*TRIO, "Zora"), *["Anna"] * 4, "Zora").leave("Zora")
    before, last_week = scores_of(table), table.host.lobby.match_id
    club.now += 7 * DAY
    table.won_by("Bob")
    after = scores_of(table)
    assert after["Zora"].gain is None
    assert [after[name].gain for name in TRIO] == [after[n].rating - before[n].rating for n in TRIO]

    tonight = {"Bob": (1, 1), "Anna": (0, 1), "Cyril": (0, 1)}
    assert {p.name: (p.wins, p.played) for p in table.host.lobby.players} == tonight
    assert scoreboard(table.debrief()) == tonight
    assert scoreboard(club.archive.match(table.host.lobby.match_id).debrief()) == tonight
    assert scoreboard(club.archive.match(last_week).debrief())["Anna"] == (4, 5)


def test_another_rooms_matches_count_in_the_season_but_are_not_tonights(club):
    regulars(club, *TRIO, "Dana", "Emil", "Filip")
    ours = club.table(*TRIO, group="Club").start()
    theirs = club.table("Dana", "Emil", "Filip", group="Club").won_by("Filip")
    assert_agrees_with_the_archive(theirs)
    ours.finish("Cyril")  # It began first, so it is rated before theirs.
    assert_agrees_with_the_archive(ours)
    assert {name for name, score in scores_of(ours).items() if score.gain is not None} == {*TRIO}


def test_only_ended_matches_of_the_season_and_the_game_count(club):
    club.evening(*TRIO, "Dana", group="Club")
    club.now += DAY
    since = club.clock().wall
    table = club.table(*TRIO, group="Club").won_by("Bob")
    table.start().command("end_match").start()
    assert scores_of(table)["Anna"].matches == 2
    assert scores_of(table, since=since)["Anna"].matches == 1
    assert "Dana" not in scores_of(table, since=since)
    assert scores_of(table, game="insider")["Anna"] is None


def test_a_rude_nickname_stays_off_the_table(club):
    club.evening("Marek", "Bob", "Cyril", group="Club")
    table = club.table("Marek", "Bob", "Cyril", group="Club").rename("Marek", "Trouba")
    assert scores_of(table.won_by("Trouba"))["Marek"] == Score(2, 2)
    assert "Trouba" not in scores_of(table)


def test_the_table_follows_each_correction_and_its_undo(club):
    regulars(club, *TRIO)
    club.evening("Anička", "Bob", "Cyril", group="Club")
    club.evening("Cyril", "Bob", "Emil")
    table = club.table("Anna", "Bob", group="Club")
    home, loose = table.host.roster.home, club.archive.matches.evening_id.iloc[-1]
    people = People([club.folder], home)
    ids = {person.name: person.person_id for person in people.by_id.values()}
    seen = [scores_of(table)]
    for correct in [
        lambda editor: editor.merge(ids["Anička"], ids["Anna"]),
        lambda editor: editor.give(people.visits[ids["Cyril"]][0].seatings[:2], "Dana"),
        lambda editor: editor.move_evenings([loose], "Club"),
        lambda editor: editor.rename(ids["Bob"], "Robert"),
    ]:
        with club.rooms.editing() as editor:
            correct(editor)
        assert_agrees_with_the_archive(table)
        assert scores_of(table) not in seen
        seen.append(scores_of(table))
    for earlier in reversed(seen[:-1]):
        with club.rooms.editing() as editor:
            editor.undo()
        assert scores_of(table) == earlier


def test_a_damaged_match_costs_only_itself(club):
    table = play(club.table(*TRIO), "Anna", "Bob", "Cyril")
    with closing(sqlite3.connect(club.folder / DATABASE)) as db, db:
        db.execute("UPDATE matches SET players = x'ff' WHERE id = 1")
        db.execute("UPDATE events SET data = '{' WHERE match = 2 AND type = 'ended'")
    assert scores_of(table) == {"Cyril": Score(1, 1), "Anna": Score(0, 1), "Bob": Score(0, 1)}


def test_a_groups_own_table_counts_the_season_that_it_has_kept(club):
    club.date_is_off_by = -10 * 365 * DAY
    table = club.table(*TRIO, group="Club").won_by("Bob")
    rows = group_standings(club.folder, table.host.roster.home)
    assert [(row.name, row.score.wins) for row in rows] == [("Bob", 1), ("Anna", 0), ("Cyril", 0)]
    table.command("change_room", season="30_days")
    assert group_standings(club.folder, table.host.roster.home) == []


def test_each_class_of_a_school_year_has_the_ratings_of_the_archive(tmp_path):
    classes = record_school_year(tmp_path, matches=60, people=16, groups=2)
    standings = load(tmp_path).standings()
    for group, _members in classes:
        theirs = standings[(standings.group == group.name) & ~standings.provisional]
        ratings = [row.score.rating for row in group_standings(tmp_path, group.group_id)]
        assert ratings == [round(rating) for rating in theirs.rating] != []


def test_an_old_debrief_calls_each_player_by_one_name_on_all_its_tabs(club):
    table = club.table("Marek", "Bob", "Cyril").won_by("Marek").rename("Marek", "Mára")
    first = table.host.lobby.match_id
    table.won_by("Mára").rename("Mára", "Maroš")
    for page, name, wins in (
        (club.archive.match(first).debrief(), "Marek", 1),
        (table.debrief(), "Mára", 2),
    ):
        assert scoreboard(page)[name] == (wins, wins)
        assert [each for each in ("Marek", "Mára", "Maroš") if each in page] == [name]


@pytest.mark.parametrize(("nickname", "earlier"), [("Lucie", "Marek"), ("Marek", "Marek (2)")])
def test_a_debrief_parts_the_two_people_of_a_seat_that_changed_hands(club, nickname, earlier):
    club.evening("Marek", "Bob", "Cyril", group="Club")
    club.now += DAY
    table = play(club.table("Marek", "Bob", "Cyril", group="Club"), "Marek", "Marek")
    table.rename("Marek", nickname).won_by("Bob")
    people = People([club.folder])
    with club.rooms.editing() as editor:
        editor.give(people.visits[people.named("Marek").person_id][-1].seatings[-1:], "Lucie")
    expected = {earlier: (2, 2), nickname: (0, 1), "Bob": (1, 3), "Cyril": (0, 3)}
    assert scoreboard(table.debrief()) == expected
    assert scoreboard(club.archive.match(table.host.lobby.match_id).debrief()) == expected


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

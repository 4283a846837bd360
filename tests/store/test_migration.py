"""An earlier format opens with the people, edits and standings that its release showed."""

import json
import os
import shutil
import sqlite3
import tempfile
import warnings
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from hiddenroles import Refusal, load
from hiddenroles.club.editor import editing
from hiddenroles.club.people import People
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store import migration, reader
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.reader import reading
from hiddenroles.store.sources import SkippedMatches
from tests.store.test_damage import PAGE, damage_at_random, overwrite, page_with, run_sql
from tests.support.archives import Script, rows, whole_matches
from tests.support.club import Club, Table
from tests.support.formats import FROZEN, rewrite_in_format, thaw
from tests.support.rooms import DAY, NOON, Evening, phone_text

SHOWN, *SHOWN_AFTER_UNDOS = json.loads((FROZEN / "format_3.json").read_text("utf-8"))
STOPPED_AT = {2: 1_788_350_410, 3: 1_790_164_819}
"""When each frozen database's server was stopped."""
SEEDS = 40
CLUB, LOBBY = "H43K", "FMCW"
AT_THE_CLUB = ["Jiří", "Marek", "Josef", "Tereza", "Nela"]


class Upgraded(Club):
    """A server that starts on a frozen database, a minute after the old one has stopped."""

    def __init__(self, folder, version=3):
        self.now, self.folder, self.rng = 0.0, folder, Random(9)
        self.date_is_off_by = STOPPED_AT[version] + 60 - NOON
        self.rooms = RoomRegistry(folder, "en", self.clock)

    def old_table(self, code, tokens):
        table = Table.__new__(Table)
        table.club, table.host, table.tokens = self, self.rooms.host(code), tokens
        return table


@pytest.fixture
def folder(tmp_path):
    return thaw(3, tmp_path / "data")


@pytest.fixture
def club(folder):
    club = Upgraded(folder)
    yield club
    club.rooms.close()


def shown(source):
    archive = load(source)
    standings = rows(archive.standings(), "person", "matches", "wins", "rating")
    return {
        "people": {key: list(seats.person) for key, seats in archive.seats.groupby("match_id")},
        "standings": sorted(map(list, standings)),
        "abandoned": list(archive.matches.match_id[archive.matches.abandoned]),
    }


def in_order(expected):
    return expected | {"standings": sorted(expected["standings"])}


def dump(source):
    with reading(source) as db:
        return list(db.iterdump())


def test_an_old_file_loads_as_its_release_showed_it_and_stays_as_it_is(folder, monkeypatch):
    before, scratch = (folder / DATABASE).read_bytes(), folder.with_name("scratch")
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert shown(folder) == in_order(SHOWN)
    assert set(load(folder).matches.group) == {"Earlier evenings"}
    assert (folder / DATABASE).read_bytes() == before
    files = [path for path in folder.parent.rglob("*") if path.is_file()]
    assert [path for path in files if b"Marek" in path.read_bytes()] == [folder / DATABASE]


def test_a_folder_that_cannot_be_written_loads(folder, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert shown(folder) == in_order(SHOWN)
    assert list(folder.iterdir()) == [folder / DATABASE]


def test_a_file_is_migrated_once_until_it_changes(folder, monkeypatch):
    migrated = []
    monkeypatch.setattr(reader, "migrate", lambda db: migrated.append(migration.migrate(db)))
    shown(folder), shown(folder / DATABASE)
    assert len(migrated) == 1
    run_sql(folder, "DELETE FROM people_edits")
    assert shown(folder) == in_order(SHOWN_AFTER_UNDOS[-1])
    assert len(migrated) == 2


def test_the_server_stores_what_a_reader_of_its_backup_sees(folder):
    read = dump(folder)
    Upgraded(folder).rooms.close()
    assert run_sql(folder, "PRAGMA user_version") == [(4,)]
    assert dump(folder) == read == dump(folder / BACKUPS / "format-3.sqlite3")
    assert shown(folder) == in_order(SHOWN)
    assert load(folder, folder / BACKUPS / "format-3.sqlite3").seats.equals(load(folder).seats)


def test_a_migration_that_fails_changes_nothing(folder, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(migration.matches, "steady_times", full_disk)
        with pytest.raises(Refusal, match="full"):
            Upgraded(folder)
    assert run_sql(folder, "PRAGMA user_version") == [(3,)]
    Upgraded(folder).rooms.close()
    assert shown(folder) == in_order(SHOWN)


def test_an_old_backup_can_be_restored(folder):
    club = Upgraded(folder)
    club.evening("Ada", "Bob", "Cyril")
    club.rooms.close()
    shutil.copy(folder / BACKUPS / "format-3.sqlite3", folder / DATABASE)
    with closing(Upgraded(folder).rooms) as rooms:
        assert rooms.seat(f"{CLUB}-0").running
    assert shown(folder) == in_order(SHOWN)


def test_the_releases_edits_can_be_undone_one_by_one(folder):
    for kind, expected in zip(["rename", "give", "merge"], SHOWN_AFTER_UNDOS, strict=True):
        with editing(folder) as editor:
            assert editor.undo().kind == kind
        assert shown(folder) == in_order(expected)
    with pytest.raises(Refusal, match="no such change"), editing(folder) as editor:
        editor.undo()


def test_an_erased_person_stays_erased_and_the_hosts_names_stay_the_hosts(folder):
    people = People([folder]).by_id.values()
    assert [person.name for person in people if person.erased] == ["Anonym 1"]
    named = {person.name for person in people if person.named_by_host}
    assert named == {"Josef", "Jana", "Jana Malá", "Kuba Novák"}
    assert "Zdislava" not in "".join(dump(folder))


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_player_whom_the_release_erased_cannot_put_their_name_back(tmp_path, is_playing):
    club = Club(tmp_path)
    table = club.table("Anonym 1", "Bob", "Cyril", "Dana").won_by("Anonym 1")
    if is_playing:
        table.start()
    club.rooms.close()
    rewrite_in_format(tmp_path, 3)
    club.rooms = RoomRegistry(tmp_path, "en", club.clock)
    table.host = club.rooms.host(table.host.lobby.code)
    if is_playing:
        with pytest.raises(Refusal, match="only the host can change it"):
            table.finish("Bob").rename("Anonym 1", "Zdislava")
    else:
        assert club.rooms.seat(table.tokens.pop("Anonym 1")) is None
        table.join("Zdislava").won_by("Bob")
        assert club.people("Zdislava") == ["Zdislava"]
    club.rooms.close()
    assert (club.wins["Anonym 1"], club.wins["Bob"]) == (1, 1)


def test_two_laptops_earlier_evenings_are_two_groups(folder, tmp_path):
    other = thaw(1, tmp_path / "other")
    for laptop, name in (folder, "4.A"), (other, "Family"):
        with editing(laptop) as editor:
            editor.change_group(*People([laptop]).groups, name=name)
    both = load(folder, other, other / BACKUPS / "format-1.sqlite3")
    assert Counter(both.matches.group) == {"4.A": len(load(folder)), "Family": len(load(other))}


def test_a_running_match_goes_on_and_counts_for_the_right_people(club):
    tokens = {name: f"{CLUB}-{number}" for number, name in enumerate(AT_THE_CLUB)}
    table = club.old_table(CLUB, tokens).finish("Tereza")
    # Marek's two wins of last week are not tonight's.
    assert [player.wins for player in table.host.lobby.players] == [1, 0, 0, 1, 0]
    table.won_by("Nela")
    standings = {row[0]: row[1:] for row in rows(club.archive.standings(), "person", "matches")}
    assert [standings[name] for name in AT_THE_CLUB] == [(9,), (7,), (8,), (4,), (2,)]
    assert (club.wins["Tereza"], club.wins["Nela"]) == (1, 1)
    matches = club.archive.matches.query("room == @CLUB")
    assert [evening[-2:] for evening in matches.evening_id] == ["-1"] * 2 + ["-2"] * 3
    assert set(club.archive.matches.group) == {"Earlier evenings"}


def test_its_rooms_name_nobody_who_is_absent_and_know_who_returns(club):
    table = club.old_table(LOBBY, {"Marek": f"{LOBBY}-0", "Vilda": f"{LOBBY}-1"})
    assert table.host.roster.to_pick_from == []
    table.join("jiří").won_by("Marek")
    seats = club.archive.seats
    assert list(seats.person[-3:]) == ["Marek", "Vilda", "Jiří"]
    assert club.wins["Marek"] == 3
    assert "Ota" not in {person.name for person in table.host.roster.people.values()}


def test_the_group_is_named_in_the_servers_language(folder):
    RoomRegistry(folder, "cs").close()
    assert set(load(folder).matches.group) == {"Dřívější večery"}


def test_the_first_format_has_its_people_too(tmp_path):
    seats = load(thaw(1, tmp_path)).seats
    assert (seats.person.isna() == seats.bot.notna()).all()
    twice = {"Ada", "Bob", "Cyril", "Dana", "Emil", "Filip", "Gita", "Hana"}
    once = {"Ivo", "Janička", "Karel", "Lída", "Milan", "Nora", "Oto", "Šárka"}
    assert Counter(seats.person.dropna()) == Counter([*twice, *twice, *once])


def test_the_second_format_plays_on(tmp_path):
    club = Upgraded(thaw(2, tmp_path), 2)
    (board,) = club.rooms.boards()
    tokens = {"ada": "seat-3", "Bob": "seat-4", "Sarka": "seat-5"}
    club.old_table(board.lobby.code, tokens).finish("Sarka")
    club.rooms.close()
    assert club.wins == {"Šárka": 2, "Ada": 1, "Bob": 0}


def test_bots_and_a_room_that_has_not_played_make_no_group(tmp_path):
    evening = Evening(tmp_path)
    evening.rooms.open_demo("rozvrat")
    evening.wait(15)
    evening.open("rozvrat")
    evening.rooms.close()
    rewrite_in_format(tmp_path, 3)
    evening.restart()
    roster = evening.host.roster
    assert (roster.group, [person.name for person in roster.people.values()]) == (None, [*"ABC"])
    evening.rooms.close()
    assert (People([tmp_path]).groups, len(load(tmp_path))) == ({}, 1)


@pytest.mark.parametrize(("pause", "evenings"), [(DAY / 3 - 60, 1), (DAY / 3 + 60, 2)])
@pytest.mark.parametrize("in_mid_match", [False, True])
def test_evenings_are_parted_as_a_room_parts_them(tmp_path, pause, evenings, in_mid_match):
    club = Club(tmp_path)
    table = club.table("Anna", "Bob", "Cyril").start()
    club.now += pause * in_mid_match
    table.finish("Anna")
    club.now += pause * (not in_mid_match)
    table.won_by("Bob")
    club.rooms.close()
    lobby, ids = table.host.lobby, list(club.archive.matches.evening_id)
    assert len(set(ids)) == evenings
    run_sql(tmp_path, "UPDATE rooms SET lobby = json_remove(lobby, '$.evening', '$.played_at')")
    rewrite_in_format(tmp_path, 3)
    assert list(club.archive.matches.evening_id) == ids
    with closing(RoomRegistry(tmp_path, "en", club.clock)) as rooms:
        assert rooms.board(lobby.code).lobby == lobby


@pytest.mark.parametrize("jump", [-3600, -30])
def test_a_match_whose_clock_was_set_back_keeps_its_length(tmp_path, jump):
    script = Script("rozvrat").round()
    script.now += 60
    script.do(0, Choice("save"))
    script.now += jump
    for seat in 1, 2, 3:
        script.do(seat, Choice("save"))
    script.now += 60
    script.abort().save(tmp_path)
    rewrite_in_format(tmp_path, 3)
    archive, length = load(tmp_path), script.now - jump - script.header.started_at - 1
    matches = archive.matches
    assert list((matches.ended_at - matches.started_at).dt.total_seconds()) == [length]
    assert archive.events["at"].is_monotonic_increasing
    assert archive.events["at"].max() == matches.ended_at[0]
    thought = rows(archive.actions.query("round == 2").sort_values("player"), "think_seconds")
    assert thought == [(61,), (None,), (None,), (None,)]


def test_a_damaged_row_costs_only_itself(folder):
    run_sql(folder, "UPDATE matches SET players = CAST(x'fffe' AS TEXT) WHERE id = 1")
    run_sql(folder, "UPDATE events SET data = '{', at = 'never' WHERE match = 2")
    run_sql(folder, "UPDATE people_edits SET edit = CAST(x'fffe' AS TEXT) WHERE id = 1")
    run_sql(folder, f"UPDATE rooms SET lobby = '[' WHERE lobby LIKE '%{LOBBY}%'")
    with closing(Upgraded(folder).rooms) as rooms:
        assert [board.lobby.code for board in rooms.boards()] == [CLUB]
    with pytest.warns(SkippedMatches):
        people = set(load(folder).seats.person)
    assert {"Pepa", "Josef", "Kuba Novák", "Jana Malá"} <= people


def test_a_file_with_a_broken_page_is_read_and_rebuilt_with_its_edits(folder):
    overwrite(folder, page_with(folder, '"type":"abandoned"'), b"\xff" * PAGE)
    damaged = (folder / DATABASE).read_bytes()
    with pytest.warns(SkippedMatches):
        readable = load(folder).seats
    assert "Kuba Novák" in set(readable.person)
    with closing(Upgraded(folder).rooms) as rooms:
        assert "has been rebuilt" in str(rooms.notices[0])
    assert load(folder).seats.equals(readable)
    assert [path.read_bytes() for path in (folder / BACKUPS).glob("damaged-*.sqlite3")] == [damaged]


@pytest.mark.parametrize("version", [1, 3])
def test_random_damage_to_an_old_file_is_never_made_worse(tmp_path, version):
    whole, opened = thaw(version, tmp_path / "whole"), 0
    for seed in range(SEEDS):
        folder, before = shutil.copytree(whole, tmp_path / str(seed)), set()
        damage_at_random(folder, Random(seed))
        damaged = (folder / DATABASE).read_bytes()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                before = whole_matches(folder)
                club = Upgraded(folder)
            except Refusal:
                assert not before
                assert (folder / DATABASE).read_bytes() == damaged
                continue
            if seat := club.rooms.seat(f"{CLUB}-0"):
                assert phone_text(seat)
            club.rooms.close()
            assert before <= whole_matches(folder)
        assert run_sql(folder, "PRAGMA integrity_check") == [("ok",)]
        opened += 1
    assert opened > SEEDS / 2

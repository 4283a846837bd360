"""Erasing one member or one group, whatever was corrected before, or is corrected meanwhile."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Thread

import pytest
from click import UsageError
from pandas.testing import assert_frame_equal

from hiddenroles import Refusal, load
from hiddenroles.cli import commands
from hiddenroles.club.editor import editing
from hiddenroles.club.people import People
from hiddenroles.forgetting import erase as carrying_out
from hiddenroles.forgetting.erasure import ErasureRequest
from hiddenroles.games import GAMES
from hiddenroles.store.club import Deal, Person, Seating
from hiddenroles.store.folder import BACKUPS, DATABASE, FORGETTING
from hiddenroles.store.variants import Variants
from hiddenroles.web.server import forgetting
from tests.support.forgetting import (
    back_up,
    contents,
    files_with,
    forget,
    person_id,
    rename_in_match,
    rows,
    standings,
)
from tests.support.rooms import DAY
from tools.server import Room, Server, until

RELEASE = Path(__file__).parents[1] / "store" / "format_1.sql"


def group_id(folder, name):
    return People([folder]).group_named(name).group_id


def restart(club, *tables):
    club.rooms = type(club.rooms)(club.folder, "en", club.clock)
    assert club.rooms.notices == []
    for table in tables:
        table.host = club.rooms.host(table.host.lobby.code)


def everywhere(club):
    """The rooms' own backups are left out, since one can be older than the first match's end."""
    return [club.folder, club.folder / BACKUPS / "day-2030-01-01.sqlite3"]


@pytest.fixture
def two_janas(club):
    """Each has an open room, in whose title and words she is."""
    tables = []
    for group, *others in ("Family", "Děda", "Bábinka"), ("7.B", "Oskar", "Pavel"):
        table = club.table("Jana", *others, title=f"Jana's day, {group}", group=group)
        table.host.use_own_words(["teta Jana", "les"], "Jana.txt")
        tables.append(table.won_by("Jana"))
    back_up(club, 1)
    club.rooms.close()
    Variants(club.folder, GAMES["rozvrat"]).save("Jana's rules", {"max_dice": 2})
    return tables


def test_a_jana_of_the_family_goes_and_a_jana_of_a_class_stays(club, two_janas):
    before = contents(club.folder)
    with pytest.raises(Refusal, match=r"Choose from: Jana \(7\.B\), Jana \(Family\)"):
        forget(club.folder, "Jana")
    with pytest.raises(Refusal, match="Choose from: Bábinka, Děda, Jana"):
        forget(club.folder, "Oskar", "--group", "Family")
    with pytest.raises(Refusal, match=r"Choose from: 7\.B, Family"):
        forget(club.folder, "Jana", "--group", "7.C")
    assert contents(club.folder) == before

    told = forget(club.folder, "Jana", "--group", "family")

    assert "Group: Family\nEvenings (1): " in told
    assert " (Jana's day, Family)\n" in told
    assert "keep it: Jana (7.B)" in told
    for source in everywhere(club):
        archive = load(source)
        assert list(archive.seats.player) == [
            "Anonym 1",
            "Děda",
            "Bábinka",
            "Jana",
            "Oskar",
            "Pavel",
        ]
        assert list(archive.matches.title) == ["Anonym 1's day, Family", "Jana's day, 7.B"]
        assert standings(source).wins[["Anonym 1", "Jana"]].tolist() == [1, 1]
        assert [each.name for each in rows(source, Person) if each.erased] == ["Anonym 1"]
    assert [each.name for each in Variants(club.folder, GAMES["rozvrat"]).all()] == ["Jana's rules"]
    with pytest.raises(Refusal, match="Nobody here is called"):
        forget(club.folder, "Jana", "--group", "Family")
    with pytest.raises(Refusal, match="is an erased person"):
        forget(club.folder, "Anonym 1")
    restart(club)
    for group, name in ("Family", "Anonym 1"), ("7.B", "Jana"):
        club.rooms.open_room(None, group=group)
        state = club.rooms.all()[-1].state
        assert (state.lobby.deck.title, state.words[0]) == (f"{name}.txt", f"teta {name}")


@pytest.mark.parametrize("group", ["Club", None])
@pytest.mark.parametrize("has_left", [False, True])
def test_an_erased_player_cannot_put_a_name_back(club, group, has_left):
    table = club.table("Ludmila", "Bob", "Cyril", group=group).won_by("Ludmila")
    link, old_id = table.tokens["Ludmila"], table.host.lobby.players[0].player_id
    if has_left:
        table.leave("Ludmila")
    club.rooms.close()
    forget(club.folder, "Ludmila")
    restart(club, table)

    assert club.rooms.seat(link) is None
    assert club.rooms.ended_link(link)[1] == ("left" if has_left else "erased")
    with pytest.raises(Refusal, match="another person has that name"):
        table.join("Anonym 1")
    newcomer = table.join("Ludmila").host.lobby.player_named("Ludmila")
    assert (newcomer.wins, newcomer.player_id == old_id) == (0, False)
    table.won_by("Bob").rename("Ludmila", "Lída")
    assert club.wins == {"Anonym 1": 1, "Bob": 1, "Cyril": 0, "Lída": 0}
    assert club.archive.seats.player[0] == "Anonym 1"


@pytest.mark.slow
def test_an_erased_players_phone_is_offered_no_seat_and_joins_as_a_newcomer(club, devices):
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    code = club.table("Bob", group="Club").host.lobby.code
    club.rooms.close()
    with Server(club.folder) as server:
        phone = devices.open("phone", door := f"{server.url}/j/{code}")
        phone.get_by_role("button", name="Ludmila").click()
        phone.wait_for_url("**/p/*")
        link = phone.url

        forget(club.folder, "Ludmila")

        phone.get_by_text("the host has erased your name").wait_for()  # It reloads by itself.
        assert phone.goto(link).status == 404
        phone.goto(door)
        assert "Cyril" in phone.content()
        assert not re.search("Ludmila|Anonym", phone.content())
        Room(server, {"code": code}).join("Ludmila")
    assert club.wins == {"Anonym 1": 1, "Bob": 0, "Cyril": 0}


def test_a_match_that_was_running_goes_on_once_the_host_removes_the_erased_seat(club):
    table = club.table("Ludmila", "Bob", "Cyril", "Dana", group="Club").start()
    club.rooms.close()
    forget(club.folder, "Ludmila")
    assert files_with(club.folder, "Ludmila") == []
    restart(club, table)
    assert club.rooms.seat(table.tokens.pop("Ludmila")) is None
    table.command("remove_player", player_id=table.host.lobby.player_named("Anonym 1").player_id)
    table.finish("Bob")
    assert club.wins == {"Anonym 1": 0, "Bob": 1, "Cyril": 0, "Dana": 0}


def test_those_who_were_merged_into_a_person_go_with_them(club):
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    club.evening("Liduška", "Bob", "Cyril", group="Club")
    with club.rooms.editing() as editor:
        editor.add_members(group_id(club.folder, "Club"), ["Paní Nováková", "Zora"])
    back_up(club, 1)
    club.rooms.close()
    ids = {each.name: each.person_id for each in rows(club.folder, Person)}
    with editing(club.folder) as editor:
        editor.merge(ids["Paní Nováková"], ids["Liduška"])
        editor.merge(ids["Liduška"], ids["Ludmila"])
        editor.rename(ids["Bob"], "Robert")

    assert "Erase" in forget(club.folder, "Paní Nováková")

    assert files_with(club.folder, "Ludmila", "Liduška", "Nováková") == []
    assert "Zora" in [each.name for each in rows(everywhere(club)[1], Person)]
    with editing(club.folder) as editor:
        assert editor.undo().new == "Robert"
    assert club.wins == {"Anonym 1": 2, "Bob": 0, "Cyril": 0}


@pytest.mark.parametrize(("goes", "stays", "wins"), [("Marek", "Lucie", 1), ("Lucie", "Marek", 2)])
def test_a_seat_that_was_two_peoples_loses_only_one_of_them(club, goes, stays, wins):
    table = club.table("Marek", "Bob", "Cyril", group="Club").won_by("Marek").start()
    rename_in_match(table, "Marek", "Lucie").finish("Lucie").won_by("Lucie")
    back_up(club, 1)
    with club.rooms.editing() as editor:
        seatings = [
            s for s in rows(club.folder, Seating) if s.person_id == person_id(club.folder, "Lucie")
        ]
        editor.rename(seatings[0].person_id, "Marek")
        editor.give(seatings[2:], "Lucie")
    club.rooms.close()

    forget(club.folder, goes)

    assert files_with(club.folder, goes) == []
    for source in everywhere(club):
        assert standings(source).wins[[stays, "Anonym 1"]].tolist() == [wins, 3 - wins]
    restart(club)
    assert bool(club.rooms.seat(table.tokens["Lucie"])) == (stays == "Lucie")


@pytest.fixture
def divided(club):
    """The backup has two classes in one group, and an evening of 7.B in none."""
    club.evening("Jana", "Oskar", "Pavel", group="Mixed")
    club.evening("Jana", "Děda", "Bábinka", group="Mixed")
    club.now += DAY
    club.table("Jana", "Oskar", "Kvido", title="Trip to Brno").won_by("Jana")
    back_up(club, 1)
    first, _, third = (deal.evening_id for deal in rows(club.folder, Deal))
    with club.rooms.editing() as editor:
        editor.move_evenings([first, third], "7.B")
    club.rooms.close()


def test_a_backup_from_before_a_move_loses_the_same_seats(club, divided):
    forget(club.folder, "Jana", "--group", "7.B")
    for source in everywhere(club):
        seats = load(source).seats
        assert list(seats.player[::3]) == ["Anonym 1", "Jana", "Anonym 1"]
        assert [name[:4] for name in seats.person[::3]] == ["Anon", "Jana", "Anon"]


@pytest.mark.parametrize(
    ("group", "traces", "left"),
    [
        ("7.B", ["Oskar", "Pavel", "Kvido", "Brno"], ["Jana", "Děda", "Bábinka"]),
        ("Mixed", ["Děda", "Bábinka"], ["Jana", "Oskar", "Pavel", "Jana", "Oskar", "Kvido"]),
    ],
)
def test_a_group_goes_with_the_evenings_that_it_has_now(club, divided, group, traces, left):
    forget(club.folder, "--group", group, "--everyone")
    assert files_with(club.folder, group, *traces) == []
    for source in everywhere(club):
        assert list(load(source).seats.player) == left
        assert load(source).seats.person_id.notna().all()


def test_a_whole_group_leaves_no_byte_and_the_other_is_untouched(club, two_janas):
    family, school = (table.host.lobby for table in two_janas)
    with editing(club.folder) as editor:
        editor.add_members(key := group_id(club.folder, "Family"), ["Strýček"])
    before = load(club.folder).filter(group="7.B").seats.drop(columns="person")

    told = forget(club.folder, "--group", "Family", "--everyone")

    assert "Members (4): Jana, Děda, Bábinka, Strýček" in told
    assert f"Open rooms that close: {family.code}" in told
    traces = "Family", "Děda", "Strýček", key, family.session_id, family.match_id
    assert files_with(club.folder, *traces) == []
    for source in everywhere(club):
        seats = load(source).seats.drop(columns="person")
        assert_frame_equal(seats, before.reset_index(drop=True), check_categorical=False)
    restart(club)
    assert [board.lobby.title for board in club.rooms.boards()] == [school.title]


@pytest.mark.slow
def test_a_server_closes_an_erased_groups_rooms_and_writes_nothing_back(club, two_janas):
    family, school = two_janas
    with Server(club.folder) as server:
        forget(club.folder, "--group", "Family", "--everyone")
        assert server.request("GET", f"/api/seats/{family.tokens['Děda']}").status == 404
        assert server.request("GET", f"/api/seats/{school.tokens['Jana']}").status == 200
    assert files_with(club.folder, "Family", "Děda") == []
    server.assert_clean_log()


@pytest.mark.parametrize(
    ("flag", "traces"), [("Ludmila", ["Ludmila"]), ("--everyone", ["Ludmila", "Cyril", "Skauti"])]
)
def test_a_group_that_was_made_again_after_a_loss_is_erased_in_the_older_backups(
    club, flag, traces
):
    club.evening("Jana", "Oskar", "Pavel", group="7.B")
    table = club.table("Ludmila", "Bob", "Cyril", title="Ludmila's day", group="Skauti")
    table.host.use_own_words(["teta Ludmila", "les"], "words.txt")
    table.won_by("Bob")
    backup = back_up(club, 1)
    club.rooms.close()
    (club.folder / DATABASE).unlink()
    club.rooms = type(club.rooms)(club.folder, "en", club.clock)
    club.evening("Ludmila", "Bob", "Cyril", group="Skauti")
    club.rooms.close()
    forget(club.folder, flag, "--group", "Skauti")
    assert files_with(club.folder, *traces) == []
    assert list(load(backup).seats.person[:3]) == ["Jana", "Oskar", "Pavel"]


def test_a_backups_room_loses_a_name_that_an_undone_merge_gave_another_seat(club):
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    club.table("Zora", "Bob", "Cyril", group="Club").won_by("Zora")
    with club.rooms.editing() as editor:
        editor.merge(*(person_id(club.folder, name) for name in ("Zora", "Ludmila")))
    back_up(club, 1)
    with club.rooms.editing() as editor:
        editor.undo()
    club.rooms.close()
    forget(club.folder, "Ludmila")
    assert files_with(club.folder, "Ludmila") == []
    assert standings(everywhere(club)[1]).wins[["Anonym 1", "Zora"]].tolist() == [1, 1]


@pytest.fixture
def shown(club):
    """The preview of erasing Ludmila, and an edit that merges her into Liduška."""
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    club.evening("Liduška", "Bob", "Cyril", group="Club")
    club.rooms.close()
    pair = [person_id(club.folder, name) for name in ("Ludmila", "Liduška")]
    preview = forgetting.what_will_go(club.folder, ErasureRequest("person", "Ludmila"), "en")
    return preview.erasure, lambda editor: editor.merge(*pair)


def test_a_merge_that_is_under_way_stops_an_erasure_before_it_changes_anything(club, shown):
    erasure, merge = shown
    refusals = []

    def confirm():
        with pytest.raises(Refusal) as refused:
            forgetting.forget(club.folder, erasure, "en")
        refusals.append(refused.value.code)

    with editing(club.folder) as editor:
        (eraser := Thread(target=confirm)).start()
        until((club.folder / FORGETTING).exists)
        merge(editor)
    eraser.join()
    assert refusals == ["stale"]
    assert not (club.folder / FORGETTING).exists()
    assert club.wins == {"Liduška": 2, "Bob": 0, "Cyril": 0}


@pytest.mark.parametrize("step", ["find_erasure", "rewriting_of", "rewrite_copy"])
def test_a_merge_during_an_erasure_is_refused(club, shown, monkeypatch, step):
    erasure, merge = shown
    original, tried = getattr(carrying_out, step), []

    def after_a_merge(*arguments):
        with pytest.raises(Refusal, match="erasure is under way"), editing(club.folder) as editor:
            merge(editor)
        tried.append(step)
        return original(*arguments)

    monkeypatch.setattr(carrying_out, step, after_a_merge)
    forgetting.forget(club.folder, erasure, "en")
    assert tried
    with pytest.raises(Refusal, match="erased person"), editing(club.folder) as editor:
        merge(editor)
    assert files_with(club.folder, "Ludmila") == []
    assert club.wins == {"Anonym 1": 1, "Liduška": 1, "Bob": 0, "Cyril": 0}


def test_an_erasure_that_was_killed_before_it_began_does_not_hold_up_corrections(club, shown):
    (club.folder / FORGETTING).touch()
    with closing(type(club.rooms)(club.folder, "en", club.clock)) as rooms:
        assert "was interrupted" in str(*rooms.notices)
        with rooms.editing() as editor:
            shown[1](editor)
    assert club.wins == {"Liduška": 2, "Bob": 0, "Cyril": 0}


def test_a_copy_that_is_put_back_later_can_be_erased_under_the_same_label(club, shown, tmp_path):
    kept = shutil.copy(club.folder / DATABASE, tmp_path / "kept")
    forget(club.folder, "Ludmila")
    copy = shutil.copy(kept, club.folder / BACKUPS / "day-2020-01-01.sqlite3")
    forget(club.folder, "Ludmila")
    assert files_with(club.folder, "Ludmila") == []
    assert load(copy).seats.person[0] == "Anonym 1"


def test_a_backup_that_cannot_be_migrated_is_deleted_if_it_holds_the_name(tmp_path):
    (tmp_path / BACKUPS).mkdir()
    bad = tmp_path / BACKUPS / "day-2020-01-01.sqlite3"
    for path, more in (tmp_path / DATABASE, ""), (bad, "CREATE TABLE deals (x);"):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(RELEASE.read_text("utf-8") + more)
    question, result = forget(tmp_path, "Šárka").split("Erased.")
    assert f"deleted if that fails: backups/{bad.name}" in question
    assert f"so they are deleted: backups/{bad.name}" in result
    assert files_with(tmp_path, "Šárka") == []


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--group A",
        "--everyone",
        "Jana --group A --everyone",
        "A --person B",
        "--match x --group A",
    ],
)
def test_flags_that_do_not_say_one_thing_are_refused(tmp_path, flags):
    with pytest.raises(UsageError, match="Give one of"):
        commands(["forget", *flags.split(), "--data-dir", str(tmp_path)], standalone_mode=False)

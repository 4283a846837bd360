"""`hiddenroles forget` with no server, checked by searching every byte of the data folder."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from hiddenroles import Refusal, load
from hiddenroles.club.editor import editing
from hiddenroles.forgetting import erase as carrying_out
from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules.messages import SetWord
from hiddenroles.store.backups import back_up_day
from hiddenroles.store.folder import BACKUPS, DATABASE, PACKS
from hiddenroles.store.schema import FORMAT
from hiddenroles.store.variants import Variants
from tests.support.archives import START, Script
from tests.support.club import scoreboard
from tests.support.forgetting import (
    back_up,
    contents,
    files_with,
    forget,
    leave_in_free_pages,
    person_id,
    rename_in_match,
    standings,
)
from tests.support.rooms import DAY
from tests.support.workbooks import workbook

HERS = ("Ludmila", "Liduška", "Mezitím", "Paní Nováková")
RELEASE = Path(__file__).parents[1] / "store" / "format_1.sql"


@pytest.fixture
def folder(club):
    """Ludmila has left her names wherever a name can be."""
    folder = club.folder
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    back_up(club, 1)
    club.now += DAY
    table = club.table("Bob", "Ludmila", "Cyril", title="Ludmila's birthday", group="Club").start()
    rename_in_match(table, "Ludmila", "Mezitím")
    rename_in_match(table, "Mezitím", "Liduška").finish("Bob").won_by("Liduška")
    table.leave("Liduška").host.use_own_words(["bear", "Teta LIDUSKA"], "Ludmila.txt")
    club.now += DAY
    watched = club.table("Bob", "Cyril", "Dana", group="Club").start().join("Liduška")
    watched.send("Liduška", "predict", question="wins", player="Bob")
    del watched.tokens["Liduška"]  # She only watches.
    watched.finish("Dana")
    club.rooms.close()

    typed = Script("insider", ("Bob", "Cyril", "Dana"), custom_word=True)
    typed.lead(SetWord("ludmila's cat")).abort().save(folder)
    with editing(folder) as editor:
        editor.rename(person_id(folder, "Liduška"), "Paní Nováková")
    leave_in_free_pages(folder, "Ludmila")
    back_up_day(folder, date(2030, 1, 2))
    backups = folder / BACKUPS
    shutil.copy(backups / "day-2030-01-01.sqlite3", backups / "before-loss-2030.sqlite3")
    shutil.copy(backups / "day-2030-01-02.sqlite3", folder / "my copy.db")
    (folder / "rebuilding-x").mkdir()
    for name in "damaged-1.sqlite3-wal", "unfinished", "../rebuilding-x/hiddenroles.sqlite3":
        (backups / name).write_bytes(b"\0Ludmila\0")
    for name in "damaged-1.sqlite3", "damaged-2.sqlite3":
        (backups / name).write_bytes(b"\0Bob\0")
    Variants(folder, GAMES["rozvrat"]).save("Ludmila's rules", {"max_dice": 2})
    return folder


def test_an_erased_person_is_in_no_byte_and_every_result_holds(folder, club):
    copies = [*sorted((folder / BACKUPS).glob("[db][ae][yf]*")), folder / "my copy.db"]
    dates = [path.stat().st_mtime_ns for path in copies]
    hers = dict.fromkeys(HERS, "Anonym 1")
    before = [standings(source, **hers) for source in (folder, *copies)]
    events = len(load(folder).events)
    assert all(files_with(folder, name) for name in HERS)

    told = forget(folder, "--person", "pani novakova")

    assert files_with(folder, *HERS, "LIDUSKA") == []
    for source, table in zip((folder, *copies), before, strict=True):
        assert_frame_equal(standings(source), table, check_exact=True)
    assert [path.stat().st_mtime_ns for path in copies] == dates
    archive = load(folder)
    assert len(archive.events) == events
    assert set(archive.matches.title.dropna()) == {"Anonym 1's birthday"}
    assert list(archive.insider.word) == ["Anonym 1's cat"]
    assert [each.name for each in Variants(folder, GAMES["rozvrat"]).all()] == ["Anonym 1's rules"]
    assert [path.name for path in folder.glob("backups/damaged*")] == ["damaged-2.sqlite3"]
    assert "deleted: backups/damaged-1.sqlite3, backups/damaged-1.sqlite3-wal" in told
    assert "cat" not in told  # The host may yet have to guess it.

    with pytest.raises(Refusal, match="no such change"), editing(folder) as editor:
        editor.undo()
    club.rooms = type(club.rooms)(folder, "en", club.clock)
    assert (len(club.rooms.boards()), club.rooms.notices) == (2, [])


def test_without_a_terminal_or_a_yes_nothing_goes(folder):
    before = contents(folder)
    told = forget(folder, "--person", "Ludmila", yes=False)
    assert "Their seats in 3 matches stay as “Anonym 1”" in told
    assert all(name in told for name in HERS)
    assert "Nothing was changed, since there is no terminal" in told
    assert contents(folder) == before


@pytest.mark.parametrize("step", ["_empty_the_log", "rewrite_copy", "variants_to_change"])
def test_an_interrupted_run_is_finished_by_the_next(folder, monkeypatch, step):
    def fail(*arguments):
        raise OSError("No space left")

    before = standings(folder, **{"Paní Nováková": "Anonym 1"})
    with monkeypatch.context() as patch:
        patch.setattr(carrying_out, step, fail)
        with pytest.raises(Refusal, match="not finished: No space left"):
            forget(folder, "--person", "Ludmila")
    assert len(load(folder).seats) == 15
    with pytest.raises(Refusal, match="an erasure is under way"), editing(folder):
        pass
    assert "interrupted" in forget(folder, "--person", "Ludmila")
    assert files_with(folder, *HERS) == []
    assert_frame_equal(standings(folder), before)


def test_namesakes_keep_their_names_and_stay_who_they_were(club):
    first = club.table("Adam", "Bob", "Adamec", title="Adam and Adamec").start()
    second = club.table("Adam", "Dana", "Emil", title="At Adam's").start()
    first.finish("Adam").close()
    second.finish("Dana").close()
    club.rooms.close()
    with pytest.raises(Refusal, match=r"Choose from: Adam \(1\), Adam \(2\)"):
        forget(club.folder, "Adam")
    before = standings(club.folder, **{"Adam (1)": "Anonym 1", "Adam (2)": "Adam"})
    assert "keep it: Adamec, Adam" in forget(club.folder, "Adam (1)")
    assert_frame_equal(standings(club.folder).drop(columns="rank"), before.drop(columns="rank"))
    assert list(club.archive.matches.title) == ["Anonym 1 and Adamec", "At Adam's"]


def test_a_newcomer_keeps_a_nickname_that_the_erased_person_had_dropped(club):
    table = club.table("Anna", "Bob", "Cyril").won_by("Anna").rename("Anna", "Anička").join("Anna")
    club.rooms.close()
    forget(club.folder, "--person", "Anička")
    club.rooms = type(club.rooms)(club.folder, "en", club.clock)
    names = [player.name for player in club.rooms.board(table.host.lobby.code).lobby.players]
    assert names == ["Bob", "Cyril", "Anna"]
    assert club.wins == {"Anonym 1": 1, "Bob": 0, "Cyril": 0}


def test_each_erased_person_gets_a_label_of_their_own_that_lacks_their_name(club):
    club.evening("Bob", "Anonym 1", "Cyril", "Anon")
    club.rooms.close()
    for name in "Bob", "Cyril", "Anon":
        forget(club.folder, "--person", name)
    assert list(club.archive.seats.person) == ["Anonym 2", "Anonym 1", "Anonym 3", "Incognito 1"]


def test_a_short_name_goes_as_a_word_and_a_word_of_the_deck_stays(tmp_path):
    for word in "Nevada", "Eva's hat", "bear":
        Script("insider", ("Eva", "bear", "Cyril"), word=word).abort().save(tmp_path)
    forget(tmp_path, "--person", "Eva")
    assert "The same letters remain" in forget(tmp_path, "--person", "bear")
    assert list(load(tmp_path).insider.word) == ["Nevada", "Anonym 1's hat", "bear"]


def test_in_typed_text_only_the_whole_name_goes(club):
    kept = ["panna", "Petržel", "mořský lev", "Zelená"]
    table = club.table("anna", "Petr", "Lev", "Lena", title="Petržel, panna a PETR")
    table.host.use_own_words([*kept, "teta Anna", "Lev", "petr's hat"], "Ours")
    table.won_by("Petr")
    club.rooms.close()
    for word in kept:
        typed = Script("insider", ("Bob", "Cyril", "Dana"), custom_word=True)
        typed.lead(SetWord(word)).abort().save(club.folder)
    variants = Variants(club.folder, GAMES["rozvrat"])
    variants.save("Petržel a Lev", {"max_dice": 2})

    for name in "anna", "Petr", "Lev", "Lena":
        forget(club.folder, "--person", name)

    assert list(club.archive.matches.title.dropna()) == ["Petržel, panna a Anonym 2"]
    assert list(club.archive.insider.word) == kept
    assert [each.name for each in variants.all()] == ["Petržel a Anonym 3"]
    with closing(sqlite3.connect(club.folder / DATABASE)) as db:
        (words,) = db.execute("SELECT words FROM rooms").fetchone()
    assert json.loads(words) == [*kept, "teta Anonym 1", "Anonym 3", "Anonym 2's hat"]


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("anna", "tales.txt", b"panna\ndrak"),
        ("Petr", "garden.txt", "Petržel\r\nmrkev\r\nPetr".encode("cp1250")),
        ("Lev", "zoo.txt", "mořský lev\nžirafa".encode("utf-16")),
        ("Šárka", "class.xlsx", workbook([["teta SARKA"], ["les"]])),
        ("Šárka", "sarka.txt", b"pes\nles"),
    ],
    ids=["inside", "whole", "noun", "workbook", "file name"],
)
def test_a_word_pack_is_reported_and_never_changed(tmp_path, name, file, content):
    Script("rozvrat", (name, "Bob", "Cyril")).abort().save(tmp_path)
    (tmp_path / PACKS).mkdir()
    (tmp_path / PACKS / file).write_bytes(content)
    (tmp_path / PACKS / "other.txt").write_text("pes\nles")
    before = contents(tmp_path / PACKS)
    question, result = forget(tmp_path, "--person", name).split("Erased.")
    assert contents(tmp_path / PACKS) == before
    for told in question, result:
        assert f"check them yourself: packs/{file}\n" in told
        assert told.count("packs/") == 1


def test_someone_who_never_played_can_be_erased_even_once_the_room_has_closed(club):
    club.table("Bob", "Zdislava", "Vendelín").leave("Vendelín")
    club.rooms.close()
    leave_in_free_pages(club.folder, '"name":"Kunhuta"')
    for name in "Kunhuta", "Zdislava", "Vendelín":
        assert files_with(club.folder, name)
        forget(club.folder, "--person", name)
        assert files_with(club.folder, name) == []


def test_a_name_in_a_damaged_match_or_room_goes_too(club):
    club.evening("Ludmila", "Bob", "Cyril", group="Club")
    table = club.table("Ludmila", "Bob", "Cyril", group="Club").start()
    rename_in_match(table, "Ludmila", "LUDMILA").finish("Bob")
    club.rooms.close()
    with closing(sqlite3.connect(club.folder / DATABASE)) as db, db:
        db.execute("UPDATE matches SET players = substr(players, 2) WHERE id = 2")
        db.execute("UPDATE rooms SET lobby = CAST(x'ff' || lobby AS TEXT)")
    forget(club.folder, "--person", "Ludmila")
    assert files_with(club.folder, "Ludmila") == []


def test_a_file_that_is_not_ours_is_named_and_left_alone(folder):
    (export,) = load(folder).export(folder / "exports", "xlsx")
    before = export.read_bytes()
    told = forget(folder, "--person", "Ludmila")
    assert told.endswith("only you can change or delete them: exports/hiddenroles.xlsx\n")
    assert export.read_bytes() == before


def test_a_deleted_match_leaves_the_backups_and_its_room_goes_on(club):
    table = club.table("Ada", "Bob", "Cyril").won_by("Ada").won_by("Bob").won_by("Bob")
    club.rooms.close()
    first, second, third = club.archive.matches.match_id
    (club.folder / BACKUPS / "damaged-1.sqlite3").write_bytes(first.encode())
    for match_id in first, third:
        assert "Players: Ada, Bob, Cyril" in forget(club.folder, "--match", match_id)
    assert files_with(club.folder, first, third) == []
    for source in club.folder, *club.folder.glob("backups/*"):
        assert list(load(source).matches.match_id) == [second]

    club.rooms = type(club.rooms)(club.folder, "en", club.clock)
    table.host = club.rooms.host(table.host.lobby.code)
    assert scoreboard(table.debrief()) == {"Ada": (0, 1), "Bob": (1, 1), "Cyril": (0, 1)}
    table.won_by("Cyril")
    assert [(each.wins, each.played) for each in table.host.lobby.players] == [
        (0, 2), (1, 2), (1, 2),
    ]  # fmt: skip
    assert scoreboard(table.debrief()) == {"Ada": (0, 2), "Bob": (1, 2), "Cyril": (1, 2)}


def test_the_releases_folder_is_migrated_with_its_backups_and_keeps_its_open_rooms(tmp_path, club):
    folder = tmp_path / "old"
    (folder / BACKUPS).mkdir(parents=True)
    for path in folder / DATABASE, folder / BACKUPS / "format-1.sqlite3":
        with closing(sqlite3.connect(path)) as db:
            db.executescript(RELEASE.read_text("utf-8"))
    before = standings(folder, Šárka="Anonym 1", Janička="Anonym 2")
    forget(folder, "--person", "Šárka")
    forget(folder, "--person", "Janička")
    assert files_with(folder, "Šárka", "Janička", '"Jana"') == []
    assert_frame_equal(standings(folder).drop(columns="rank"), before.drop(columns="rank"))
    forget(folder, "--match", "a2b3aec0627a7d0b")
    for path in folder / DATABASE, folder / BACKUPS / "format-1.sqlite3":
        assert len(load(path)) == 5
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    with closing(type(club.rooms)(folder, "en", club.clock, club.rooms._try_out)) as rooms:
        assert (len(rooms.boards()), rooms.notices) == (4, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--person", "An"], "Nobody here is called “An”"),
        (["--person", " "], "Nobody here is called"),
        (["--person", "\udcff"], "Nobody here is called"),
        (["--person", "jiri"], "several people. Choose from: Jiří, Jíři"),
        (["--match", "match"], "No ended match has the id"),
    ],
)
def test_a_request_that_means_nobody_or_several_changes_nothing(tmp_path, flags, cause):
    Script("rozvrat", ("Ana", "Jiří", "Jíři"), started_at=START).abort().save(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(Refusal, match=cause):
        forget(tmp_path, *flags)
    assert contents(tmp_path) == before


def test_a_folder_that_is_missing_or_held_by_a_silent_program_is_refused(club, tmp_path):
    with pytest.raises(Refusal, match="missing"):
        forget(tmp_path / "nowhere", "--person", "Bob")
    assert not (tmp_path / "nowhere").exists()
    club.evening("Ada", "Bob", "Cyril")
    with pytest.raises(Refusal, match="another program is using the data folder"):
        forget(club.folder, "--person", "Bob")
    assert "Bob" in club.wins

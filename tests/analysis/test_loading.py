import pickle
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime

import pytest

from hiddenroles import Refusal, load
from hiddenroles.store.folder import DATABASE
from hiddenroles.store.writer import Database
from tests.support.archives import START, TABLES, Script

DAY = 86_400
SECOND_DAY = date.fromtimestamp(START + DAY)


def ended(folder, game="rozvrat", *names, **options):
    return Script(game, *names, **options).abort().save(folder).id


def ids(archive):
    return list(archive.matches.match_id)


def run_sql(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE)) as db, db:
        db.execute(statement)


def test_a_running_match_is_in_no_table_even_if_it_ends_after_loading(tmp_path):
    done = ended(tmp_path)
    running = [Script("rozvrat").round(), Script("insider").confirm_all()]
    for script in running:
        script.save(tmp_path)
    archive = load(tmp_path)
    for script in running:
        script.abort().save(tmp_path)

    assert {key for table in TABLES for key in getattr(archive, table).match_id} == {done}
    with pytest.raises(Refusal, match="No ended match"):
        archive.match(running[0].id)
    assert len(load(tmp_path)) == 3


def test_loading_works_during_a_write_and_changes_nothing(tmp_path):
    done = ended(tmp_path)
    before = (tmp_path / DATABASE).read_bytes()
    with closing(Database(tmp_path)) as server, server.transaction():
        server.add_match(Script("rozvrat").header)
        assert ids(load(tmp_path)) == [done]
        assert (tmp_path / DATABASE).read_bytes() == before


def test_folders_merge_oldest_first_and_a_shared_match_counts_once(tmp_path):
    laptop, copy = tmp_path / "laptop", tmp_path / "copy #1?"
    shared = ended(laptop, started_at=START + 10)
    finished_later = Script("rozvrat", started_at=START + 20).save(laptop)
    shutil.copytree(laptop, copy)
    finished_later.abort().save(laptop)
    oldest = ended(laptop, started_at=START)

    archive = load(copy, str(laptop / DATABASE))
    assert ids(archive) == [oldest, shared, finished_later.id]
    assert len(archive.seats) == 12


def test_without_a_path_the_default_folder_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("HIDDENROLES_DATA", str(tmp_path))
    assert [ended(tmp_path)] == ids(load())


def test_tables_are_read_later_from_any_directory_or_process(tmp_path, monkeypatch):
    done = ended(tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    archive = load("data")
    monkeypatch.chdir(tmp_path / "data")
    assert ids(pickle.loads(pickle.dumps(archive))) == [done]


def test_empty_tables_keep_their_columns_and_types(tmp_path):
    Database(tmp_path / "empty").close()
    Script("rozvrat").round().abort().save(tmp_path / "full")
    empty, full = load(tmp_path / "empty"), load(tmp_path / "full")
    for table in TABLES:
        assert getattr(empty, table).empty
        assert getattr(empty, table).dtypes.to_dict() == getattr(full, table).dtypes.to_dict()


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"not a database" * 99), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: run_sql(path.parent, "PRAGMA user_version = 99"), "newer format"),
    ],
)
def test_a_bad_database_is_refused_with_the_cause(tmp_path, spoil, says):
    ended(tmp_path)
    spoil(tmp_path / DATABASE)
    with pytest.raises(Refusal, match=says):
        load(tmp_path)


def test_a_table_reads_only_its_own_events_and_skips_a_match_with_damage_in_them(tmp_path):
    damaged, whole = (Script("rozvrat").round().abort().save(tmp_path).id for _ in "ab")
    run_sql(tmp_path, "UPDATE events SET data = '{' WHERE type = 'round_resolved' AND match = 1")
    archive = load(tmp_path)
    assert len(archive.seats) == 8
    with pytest.warns(UserWarning, match=f"Skipped 1 damaged match in .*: {damaged}"):
        assert set(archive.actions.match_id) == {whole}


def test_a_database_that_was_replaced_after_loading_is_reported(tmp_path):
    first = ended(tmp_path / "a")
    archive = load(tmp_path / "a")
    shutil.rmtree(tmp_path / "a")
    ended(tmp_path / "a")
    for use in (lambda: archive.seats, lambda: archive.match(first)):
        with pytest.raises(Refusal, match="replaced after loading"):
            use()


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({}, [0, 1, 2]),
        ({"game": "insider"}, [1]),
        ({"room": "wxyz"}, [2]),
        ({"session_id": "evening"}, [0, 1]),
        ({"simulated": False}, [0, 1]),
        ({"simulated": True}, [2]),
        ({"since": str(SECOND_DAY)}, [1, 2]),
        ({"until": str(SECOND_DAY)}, [0, 1]),
        ({"since": SECOND_DAY, "until": SECOND_DAY}, [1]),
        ({"until": "2030-03-18 18:00+01:00"}, [0]),
        ({"until": datetime(2030, 3, 18, 17, 46, 40, tzinfo=UTC)}, [0, 1]),
        ({"player": "žofie"}, [1]),
        ({"player": "Ana", "game": "rozvrat"}, [0, 2]),
        ({"player": "evening-0"}, [0, 1]),
        ({"player": "Nobody"}, []),
    ],
)
def test_a_filter_keeps_the_matches_that_meet_every_condition(tmp_path, conditions, expected):
    played = [
        ended(tmp_path),
        Script("insider", started_at=START + DAY).rename(0, "Žofie").abort().save(tmp_path).id,
        ended(tmp_path, started_at=START + 2 * DAY, room="WXYZ", session_id="b", simulated=True),
    ]
    smaller = load(tmp_path).filter(**conditions)
    assert ids(smaller) == [played[index] for index in expected]
    assert len(smaller.seats) == 4 * len(expected)


@pytest.mark.parametrize(
    ("conditions", "says"), [({"game": "chess"}, "no game"), ({"since": "Friday"}, "not a date")]
)
def test_a_bad_filter_is_refused(tmp_path, conditions, says):
    ended(tmp_path)
    with pytest.raises(Refusal, match=says):
        load(tmp_path).filter(**conditions)


def test_a_match_knows_its_evening_so_far_whatever_the_filter(tmp_path):
    first = ended(tmp_path, "insider")
    ended(tmp_path, started_at=START + 1, session_id="next door")
    second = ended(tmp_path, started_at=START + 2)
    ended(tmp_path, started_at=START + 3)
    match = load(tmp_path).filter(game="rozvrat").match(second)
    assert [record.header.match_id for record in match.evening] == [first, second]

"""A damaged database costs what the damage has touched, and says so."""

import re
import shutil
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path
from random import Random

import pandas as pd
import pytest

from hiddenroles import Refusal, load
from hiddenroles.background import jobs
from hiddenroles.rooms.registry import RoomRegistry
from hiddenroles.store.folder import BACKUPS, DATABASE
from hiddenroles.store.sources import SkippedMatches
from tests.support.archives import TABLES, whole_matches
from tests.support.rooms import DAY, Evening, phone_text

PAGE = 4096
ROOMS, ENDED_IN_EACH = 4, 6
NOT_UTF8 = "CAST(x'7b22fffe' AS TEXT)"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Four rooms, each with ended matches and a running one. It gives the folder and the tokens."""
    evening, tokens = Evening(tmp_path_factory.mktemp("whole")), {}
    for game in ["rozvrat", "insider"] * (ROOMS // 2):
        evening.open(game, "ABCD")
        tokens[evening.host.lobby.code] = evening.tokens
        for _ in range(ENDED_IN_EACH):
            evening.start()
            evening.command("carry_on")
            evening.command("end_match")
        evening.start()
    evening.rooms.close()
    return evening.folder, tokens


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole[0], tmp_path / "data", ignore=shutil.ignore_patterns(BACKUPS))


def run_sql(folder, statement):
    with closing(sqlite3.connect(folder / DATABASE)) as db, db:
        return db.execute(statement).fetchall()


def overwrite(folder, at, content):
    with (folder / DATABASE).open("r+b") as file:
        file.seek(at)
        file.write(content)


def page_with(folder, text):
    return (folder / DATABASE).read_bytes().rindex(text.encode()) // PAGE * PAGE


def reopened(folder):
    return closing(Evening(folder).rooms)


@pytest.mark.parametrize(
    "spoil",
    [
        "UPDATE matches SET settings = substr(settings, 1, 9) WHERE id = 2",
        f"UPDATE matches SET players = {NOT_UTF8} WHERE id = 2",
        "UPDATE matches SET game = 'ro?vrat' WHERE id = 2",
        "UPDATE matches SET match_id = CAST(match_id AS BLOB) WHERE id = 2",
        "UPDATE matches SET started_at = 'never' WHERE id = 2",
        "UPDATE matches SET started_at = 1e300 WHERE id = 2",
        "UPDATE matches SET players = '[]' WHERE id = 2",
        "UPDATE events SET data = '{' WHERE match = 2 AND type = 'round_resolved'",
        f"UPDATE events SET data = {NOT_UTF8} WHERE match = 2 AND type = 'ended'",
        "UPDATE events SET at = 'never' WHERE match = 2 AND seq = 0",
        "UPDATE events SET actor = 99 WHERE match = 2 AND seq = 0",
        "DELETE FROM events WHERE match = 2 AND seq = 1",
        "DELETE FROM events WHERE match = 2",
    ],
)
def test_an_export_skips_a_damaged_match_in_every_table_and_names_it(folder, tmp_path, spoil):
    ((spoilt, session_id),) = run_sql(folder, "SELECT match_id, session_id FROM matches WHERE id=2")
    before = load(folder)
    expected = {name: [i for i in getattr(before, name).match_id if i != spoilt] for name in TABLES}
    run_sql(folder, spoil)
    with pytest.warns(SkippedMatches, match=f"Skipped 1 damaged match in .*: {spoilt}$"):
        load(folder).export(tmp_path / "out", "parquet")
    for name, ids in expected.items():
        assert list(pd.read_parquet(tmp_path / "out" / f"{name}.parquet").match_id) == ids
    assert "Rozvrat" in jobs.debrief(folder, session_id, 3, "en", offline=False)


def test_a_damaged_match_has_no_debrief_and_is_not_in_its_evening(folder):
    archive = load(folder)
    first, spoilt, third = archive.matches.match_id[:3]
    run_sql(folder, "UPDATE events SET data = '{' WHERE match = 2 AND type = 'round_resolved'")
    with pytest.raises(Refusal, match="is damaged"):
        archive.match(spoilt)
    with pytest.raises(Refusal, match="is damaged"):
        jobs.debrief(folder, archive.matches.session_id[0], 2, "en", offline=False)
    with pytest.warns(SkippedMatches, match=spoilt):
        evening = archive.match(third).evening
    assert [record.header.match_id for record in evening] == [first, third]


def test_a_sound_copy_of_a_damaged_match_is_read_without_a_warning(whole, folder):
    run_sql(folder, "UPDATE matches SET settings = '{' WHERE id = 2")
    assert len(load(folder, whole[0])) == ROOMS * ENDED_IN_EACH


@pytest.mark.parametrize(
    "spoil",
    [
        f"UPDATE rooms SET words = {NOT_UTF8} WHERE rowid = 1",
        'UPDATE rooms SET lobby = replace(lobby, \'"game":"\', \'"game":"?\') WHERE rowid = 1',
        f"UPDATE rooms SET session_id = {NOT_UTF8} WHERE rowid = 1",
        "UPDATE rooms SET secrets = NULL WHERE rowid = 1",
        "DELETE FROM events WHERE match = 7",
        "DELETE FROM matches WHERE id = 7",
    ],
)
def test_a_damaged_room_is_named_and_stays_in_the_database(whole, folder, spoil):
    damaged, *others = whole[1]
    run_sql(folder, spoil)
    with reopened(folder) as rooms:
        assert [board.lobby.code for board in rooms.boards()] == others
        assert [f"The room {damaged} is damaged" in str(each) for each in rooms.notices] == [True]
    assert run_sql(folder, "SELECT count(*) FROM rooms") == [(ROOMS,)]


def test_damage_that_only_a_page_would_meet_is_found_at_the_start(whole, folder):
    leader = "match = 14 AND type = 'role_dealt' AND json_extract(data, '$.role') = 'leader'"
    run_sql(folder, f"UPDATE events SET data = json_set(data, '$.seat', 9) WHERE {leader}")
    with reopened(folder) as rooms:
        assert f"The room {[*whole[1]][1]} is damaged" in str(*rooms.notices)


def test_a_damaged_old_word_keeps_no_new_match_from_its_deal(folder):
    run_sql(folder, "UPDATE events SET data = '{}' WHERE match = 8")
    run_sql(
        folder, "UPDATE events SET data = CAST(x'7b22776f7264223a22ff227d' AS TEXT) WHERE match = 9"
    )
    evening = Evening(folder, seed=1)
    evening.open("insider", "ABCD")
    evening.start()
    assert evening.with_role("leader").view.word


def test_a_bad_page_of_matches_costs_those_on_it_and_the_file_is_kept(whole, folder):
    ((last,),) = run_sql(folder, "SELECT match_id || session_id FROM matches WHERE id = 14")
    overwrite(folder, page_with(folder, last), b"\xff" * PAGE)
    damaged = (folder / DATABASE).read_bytes()
    with pytest.warns(SkippedMatches):
        readable = list(load(folder).matches.match_id)
    everything = list(load(whole[0]).matches.match_id)
    assert (readable[0], readable[-1]) == (everything[0], everything[-1])
    assert len(readable) < len(everything)

    with reopened(folder) as rooms:
        assert "has been rebuilt" in str(rooms.notices[0])
        assert rooms.seat([*whole[1].values()][-1][0]).running
    assert list(load(folder).matches.match_id) == readable
    assert [path.read_bytes() for path in (folder / BACKUPS).glob("damaged-*.sqlite3")] == [damaged]


def named_backup(message):
    return Path(re.search(r"\S+before-loss\S+sqlite3", str(message))[0])


def test_a_file_that_cannot_be_read_at_all_is_refused_and_the_backup_is_named(whole, tmp_path):
    folder = shutil.copytree(whole[0], tmp_path / "data")
    overwrite(folder, 0, b"\xff" * 100)
    with pytest.raises(Refusal, match="is damaged") as refused:
        RoomRegistry(folder, "en")
    shutil.copy(named_backup(refused.value), folder / DATABASE)
    with reopened(folder) as rooms:
        assert ([board.lobby.code for board in rooms.boards()], rooms.notices) == ([*whole[1]], [])


@pytest.mark.parametrize("loss", ["file", "page"])
def test_the_backup_from_before_a_loss_outlasts_the_play_that_follows(whole, tmp_path, loss):
    folder = shutil.copytree(whole[0], tmp_path / "data")
    if loss == "file":
        (folder / DATABASE).write_bytes(b"")
    else:
        ((match,),) = run_sql(folder, "SELECT match_id || session_id FROM matches WHERE id = 14")
        overwrite(folder, page_with(folder, match), b"\xff" * PAGE)
    evening = Evening(folder, seed=1)
    backup = named_backup(" ".join(map(str, evening.rooms.notices)))
    evening.open("rozvrat")
    for _day in range(9):
        evening.start()
        evening.command("end_match")
        evening.restart(after=DAY)
    evening.rooms.close()
    assert len(load(backup)) == ROOMS * ENDED_IN_EACH


def test_damage_during_play_does_not_replace_the_days_sound_backup(whole, tmp_path, caplog):
    folder = shutil.copytree(whole[0], tmp_path / "data")
    (backup,) = (folder / BACKUPS).iterdir()
    sound, evening = backup.read_bytes(), Evening(folder, seed=1)
    overwrite(folder, page_with(folder, '"round_resolved"'), bytes(PAGE))
    evening.open("rozvrat")
    evening.rooms.close()
    assert backup.read_bytes() == sound
    assert "Cannot make the backup" in caplog.text


def damage_at_random(folder, chance):
    size = (folder / DATABASE).stat().st_size
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        page = chance.randrange(0, size, PAGE)
        at = chance.choice([page, page + chance.randrange(16), chance.randrange(size)])
        length = min(size - at, chance.choice([1, 4, 32, 512, PAGE]))
        overwrite(folder, at, chance.choice([bytes(length), chance.randbytes(length)]))
    if chance.random() < 0.05:
        (folder / DATABASE).write_bytes(
            (folder / DATABASE).read_bytes()[: chance.randrange(1, size)]
        )


def outcome_of_start(folder, tokens):
    """Start on a folder, look at each seat, play in a new room, and read every event."""
    damaged = (folder / DATABASE).read_bytes()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            readable = whole_matches(folder)
        except Refusal:
            readable = set()
        assert (folder / DATABASE).read_bytes() == damaged
        try:
            evening = Evening(folder, seed=1)
        except Refusal as refusal:
            evening, why = None, str(refusal)
        if not evening:
            assert str(folder / DATABASE) in why
            assert (folder / DATABASE).read_bytes() == damaged
            return "refused"
        open_rooms, notices = len(evening.rooms.boards()), evening.rooms.notices
        for seat in filter(None, (evening.rooms.seat(own[0]) for own in tokens.values())):
            assert phone_text(seat)
        evening.open("insider", "ABCD")
        evening.start()
        evening.command("end_match")
        evening.rooms.close()
        warned.clear()
        now_readable = whole_matches(folder)

    assert run_sql(folder, "PRAGMA integrity_check") == [("ok",)]
    assert readable < now_readable
    if kept := [path.read_bytes() for path in (folder / BACKUPS).glob("damaged-*.sqlite3")]:
        assert kept == [damaged]
        assert notices
        return "rebuilt"
    assert open_rooms == ROOMS or notices
    assert len(now_readable) == ROOMS * ENDED_IN_EACH + 1 or warned
    return "warned" if notices or warned else "nothing lost"


def test_random_damage_ends_in_a_warning_or_a_refusal_and_is_never_made_worse(whole, folder):
    outcomes = set()
    for seed in range(120):
        copy = shutil.copytree(folder, folder.with_name(f"seed-{seed}"))
        damage_at_random(copy, Random(seed))
        outcomes.add(outcome_of_start(copy, whole[1]))
        shutil.rmtree(copy)
    assert outcomes == {"refused", "rebuilt", "warned", "nothing lost"}

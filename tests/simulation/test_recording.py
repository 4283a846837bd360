import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from copy import deepcopy

import pytest
from pandas.testing import assert_frame_equal

from hiddenroles import load, simulate
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.store.folder import DATABASE

EVERY_OPTION = {"traitor": True, "false_trail": True, "custom_word": True, "voting": "phones"}


def query(folder, sql):
    with closing(sqlite3.connect(f"{(folder / DATABASE).as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(sql).fetchall()


def plain(frame):
    return frame.astype(object).where(frame.notna(), None)


@pytest.mark.parametrize(
    ("game", "bots", "settings"),
    [("rozvrat", "racer,casual", {"leaks_from": 5}), ("insider", "random", {"traitor": True})],
)
def test_the_archive_holds_what_the_frames_say(game, bots, settings, tmp_path):
    arguments = {"players": 4, "matches": 12, "bots": bots, "settings": settings, "seed": 3}
    run = simulate(game, **arguments, data_dir=tmp_path)
    archive = load(tmp_path)
    times = ["started_at", "ended_at"]
    own, stored = run.matches, archive.matches[run.matches.columns]
    assert_frame_equal(plain(own.drop(columns=times)), plain(stored.drop(columns=times)))
    assert (own[times] - stored[times]).abs().max().max().total_seconds() < 0.01
    assert_frame_equal(plain(run.seats), plain(archive.seats[run.seats.columns]))
    assert archive.matches["simulated"].all()
    assert archive.events.groupby("match_id")["at"].is_monotonic_increasing.all()
    assert_frame_equal(own, simulate(game, **arguments).matches)


def test_a_bot_sees_the_same_with_and_without_a_record(tmp_path):
    seen = []

    class Diarist(Casual):
        def choose(self, view, options, rng):
            seen.append(deepcopy(view))
            return super().choose(view, options, rng)

    settings = {"leaks_from": 2, "news": True, "faces_per_secret": 2}
    arguments = {"players": 4, "matches": 2, "bots": ["racer", Diarist], "settings": settings}
    simulate("rozvrat", **arguments, seed=1)
    unrecorded, seen = seen, []
    simulate("rozvrat", **arguments, seed=1, data_dir=tmp_path)
    assert seen == unrecorded
    assert any(view.news and view.eliminated for view in seen)


def test_the_same_match_is_recorded_once(tmp_path):
    def record(matches, **changes):
        arguments = {"players": 3, "bots": "racer", "seed": 1} | changes
        simulate("rozvrat", matches=matches, data_dir=tmp_path, **arguments)
        return len(load(tmp_path).matches)

    assert [record(3), record(3), record(5)] == [3, 3, 5]
    assert record(1, seed=2) == 6
    assert record(1, bots="casual") == 7
    assert record(1, players=4) == 8
    assert record(1, settings={"first_strike": True}) == 9


def test_two_jobs_record_the_same_events_as_one(tmp_path):
    for jobs in 1, 2:
        folder = tmp_path / str(jobs)
        simulate("insider", players=4, matches=55, seed=1, jobs=jobs, data_dir=folder)
    one, two = (query(tmp_path / jobs, "SELECT * FROM events") for jobs in "12")
    assert one == two
    assert query(tmp_path / "2", "SELECT count(ended_at) FROM matches") == [(55,)]


def test_the_hourglass_runs_out_in_one_match_of_four_and_every_ending_occurs(tmp_path):
    for settings in {"question_seconds": 20}, EVERY_OPTION:
        simulate("insider", players=5, matches=300, settings=settings, seed=1, data_dir=tmp_path)
    archive = load(tmp_path)
    ran_out = (archive.events["type"] == "time_ran_out").sum()
    assert ran_out / 600 == pytest.approx(0.25, abs=0.05)
    assert 0.8 * ran_out < archive.insider["guesser"].isna().sum() < ran_out
    assert set(archive.matches["ending"]) == {"won", "nobody", "unrecorded"}
    assert set(archive.insider["deciding_vote"]) >= {"hands", "insider", "traitor", "last_chance"}
    assert archive.insider["word"].nunique() > 300


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_whole_matches_only_and_no_noise(jobs, tmp_path):
    code = f"""
import signal, sys, hiddenroles
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    hiddenroles.simulate(
        "rozvrat", players=5, matches=10**6, bots="racer", jobs={jobs}, data_dir=sys.argv[1]
    )
except KeyboardInterrupt:
    sys.exit(130)
"""
    command = [sys.executable, "-c", code, tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            wait_for_matches(tmp_path)
            os.killpg(process.pid, signal.SIGINT)  # As a terminal does: the workers get it too.
            errors = process.communicate(timeout=60)[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, errors) == (130, b"")
    ((begun, ended),) = query(tmp_path, "SELECT count(*), count(ended_at) FROM matches")
    assert begun == ended == len(load(tmp_path).matches) > 0


def wait_for_matches(folder):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(sqlite3.OperationalError):
            if query(folder, "SELECT 1 FROM matches LIMIT 1"):
                return
        time.sleep(0.02)
    pytest.fail("No match was recorded.")

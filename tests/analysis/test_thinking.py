"""`actions.think_seconds`, from real rooms on a clock that the test moves."""

import sqlite3
from contextlib import closing

import pytest

from hiddenroles import load
from hiddenroles.engine.messages import GAME_MASTER
from hiddenroles.games.rozvrat.rules.messages import Choice, UndoRound
from hiddenroles.store.folder import DATABASE
from tests.support.archives import Script, rows
from tests.support.rooms import Evening


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.rooms.close()


@pytest.fixture(params=["today's", "the first release's"])
def is_old(request):
    return request.param != "today's"


def start(evening, names="ABC", **settings):
    evening.open("rozvrat", names, **settings)
    evening.start()


def choose(evening, name, after, kind="save", **fields):
    evening.wait(after)
    evening.play(evening.seats["ABCD".index(name)], kind, **fields)


def thought(evening, is_old=False):
    """Ends the match. A list of seconds for each round, in the order of the names."""
    evening.command("end_match")
    if is_old:
        with closing(sqlite3.connect(evening.folder / DATABASE)) as db, db:
            db.execute("UPDATE events SET data = json_remove(data, '$.seconds') WHERE type='chose'")
    rounds = load(evening.folder).actions.sort_values("player").groupby("round")
    return [[seconds for (seconds,) in rows(each, "think_seconds")] for _number, each in rounds]


def test_the_choice_that_stood_counts_and_a_default_has_no_time(evening):
    start(evening)
    choose(evening, "A", 2, "snoop", target="B")
    choose(evening, "B", 1.5)
    choose(evening, "A", 4, "steal", target="C")
    evening.wait(30)
    evening.command("carry_on")
    for name in "CBA":
        choose(evening, name, 1)
    assert thought(evening) == [[7.5, 3.5, None], [3, 2, 1]]


def test_the_hosts_pauses_are_left_out_even_across_rounds(evening, is_old):
    start(evening, round_seconds=20)
    evening.wait(2)
    evening.command("pause", paused=True)
    choose(evening, "A", 50)
    evening.command("pause", paused=False)
    evening.command("add_time", seconds=30)
    choose(evening, "B", 25)
    evening.command("pause", paused=True)
    choose(evening, "C", 9)
    choose(evening, "A", 9)
    evening.command("pause", paused=False)
    choose(evening, "B", 4)
    evening.wait(17)
    assert thought(evening, is_old) == [[2, 27, 27], [0, 4, None]]


def test_a_round_begins_anew_after_a_leaver(evening):
    start(evening, "ABCD")
    choose(evening, "A", 5)
    evening.wait(5)
    evening.seats[3].submit({"type": "leave"})
    for name in "BA":
        choose(evening, name, 2)
    evening.command("carry_on")
    assert thought(evening) == [[4, 2, None]]


@pytest.mark.parametrize("host_resumes", [False, True])
@pytest.mark.parametrize("sleeps", [False, True])
def test_a_restart_or_a_sleep_is_left_out_or_else_leaves_no_time(
    evening, is_old, sleeps, host_resumes
):
    start(evening, round_seconds=60)
    choose(evening, "A", 3)
    evening.wait(2)
    away = 20 if host_resumes else 600
    if sleeps:
        evening.now += away
    else:
        evening.restart(after=away)
    evening.wait(1)
    if host_resumes:
        evening.command("pause", paused=False)
    choose(evening, "B", 0)
    choose(evening, "C", 4)
    for name in "ABC":
        choose(evening, name, 1)
    assert thought(evening, is_old) == [[3, None, None] if is_old else [3, 5, 9], [1, 2, 3]]


def test_a_clock_that_is_set_back_changes_no_time(evening):
    start(evening)
    choose(evening, "A", 2)
    evening.date_is_off_by = -3600
    for name in "BC":
        choose(evening, name, 1)
    assert thought(evening) == [[2, 3, 4]]


def test_nobody_has_a_time_at_a_table(tmp_path):
    script = Script("rozvrat", mode="table").table_round(Choice("snoop", 1))
    script.do(GAME_MASTER, UndoRound()).table_round(Choice("steal", 1)).abort().save(tmp_path)
    assert rows(load(tmp_path).actions, "think_seconds") == [(None,)] * 4

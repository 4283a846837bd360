"""What `actions` says that a player believed, and had noted, of their target."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hiddenroles import load, simulate
from hiddenroles.engine.messages import GAME_MASTER
from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.rules.messages import Noted, UndoRound
from hiddenroles.games.rozvrat.rules.odds import rozvrat_chance
from hiddenroles.store.folder import DATABASE
from tests.support.archives import Script, rows
from tests.support.matches import SAVE, A, B, C, attack, sabotage, see, snoop, steal
from tests.support.numbers import ODD

BELIEVED = "believed_secrets", "believed_chance", "disadvantage"


def of_ana(script, folder, *columns):
    script.abort().save(folder)
    return rows(load(folder).actions.query("player == 'Ana'"), *columns)


def note(script, seat, rival, secrets, whose="mine"):
    return script.happen([((seat,), Noted(seat, script.state.round, rival, whose, secrets))])


def test_the_count_is_the_one_that_a_player_chose_by(tmp_path):
    script = Script("rozvrat", starting_secrets=3, leaks_from=6)
    script.round(snoop(B), SAVE, sabotage(A, "snoop"))
    script.round(snoop(B), steal(A))  # Blocked, and a plain Snoop is not told.
    script.round(steal(B)).round(see(B)).round(SAVE).round(snoop(B))
    assert of_ana(script, tmp_path, "blocked", *BELIEVED) == [
        (False, 3, 0.2, 0),
        (True, 4, 0.25, 0),
        (False, 5, 0.3, 0),
        (False, 5, 0.3, 0),
        (False, None, None, None),
        (False, 3, 0.2, 0),  # The See's answer, and this round's leak.
    ]


def test_disadvantage_counts_anyones_failures_in_earlier_rounds_only(tmp_path):
    script = Script("rozvrat", max_dice=2, news=True)
    script.round(attack(B), SAVE, attack(B), sabotage(A, "rozvrat"))
    script.round(attack(B)).round(snoop(B)).round(snoop(C))
    assert of_ana(script, tmp_path, "success", *BELIEVED) == [
        (False, 0, 0.05, 0),
        (None, 0, 0.0025, 2),
        (None, 0, 0.0025, 2),
        (None, 0, 0.05, 0),
    ]


@pytest.mark.parametrize(
    ("settings", "dice"),
    [({}, [1, 1, 3, 3]), ({"news": True}, [1, 2, 4, 5]), ({"open_table": True}, [1, 2, 4, 5])],
)
def test_the_believed_chance_has_only_the_failures_that_the_player_knew_of(
    tmp_path, settings, dice
):
    script = Script("rozvrat", max_dice=8, **settings)
    script.round(steal(B), SAVE, attack(B))
    script.round(attack(B), SAVE, attack(B))  # Her two dice tell her of the first failure.
    script.round(steal(B), SAVE, attack(B)).round(steal(B))
    chances, disadvantages = zip(*of_ana(script, tmp_path, *BELIEVED[1:]), strict=True)
    assert disadvantages == (0, 1, 3, 4)
    assert chances == pytest.approx([0.05**count for count in dice])


def test_a_blocked_attack_tells_of_no_failure(tmp_path):
    script = Script("rozvrat").round(SAVE, sabotage(A, "rozvrat"), attack(B))
    script.round(attack(B)).round(steal(B))
    assert of_ana(script, tmp_path, *BELIEVED)[1:] == [(0, 0.05, 1), (0, 0.05, 1)]


def test_an_undone_round_leaves_no_count_and_no_failure(tmp_path):
    script = Script("rozvrat", mode="table").table_round(snoop(B))
    script.table_round(attack(B), (1,)).do(GAME_MASTER, UndoRound())
    note(script, A, B, 4).table_round(see(B, "theirs")).table_round(snoop(B))
    assert of_ana(script, tmp_path, *BELIEVED, "noted_secrets") == [
        (0, 0.05, 0, None),
        (1, 0.1, 0, 4),
        (1, 0.1, 0, 4),
    ]


def test_the_pad_is_read_at_the_choice_that_stood(tmp_path):
    script = Script("rozvrat")

    def others_save():
        for seat in script.state.alive[1:]:
            script.do(seat, SAVE)

    note(note(script, C, B, 9), A, B, 8, "theirs")  # Another's pad, and the other number.
    note(script.do(A, snoop(B)), A, B, 1)  # She counts the Snoop at once.
    others_save()
    note(script.do(A, snoop(B)), A, B, 2)
    others_save()
    note(script.do(A, snoop(C)), A, B, 0).do(A, steal(B))
    others_save()
    script.round(snoop(C)).round(SAVE)
    assert of_ana(script, tmp_path, "noted_secrets") == [(None,), (1,), (0,), (None,), (None,)]


@pytest.mark.parametrize("settings", [{"leaks_from": 9, "instant_sabotage": True}, ODD])
def test_every_attempt_has_the_debriefs_count_and_the_dice_that_were_rolled(tmp_path, settings):
    simulate("rozvrat", players=4, matches=12, settings=settings, seed=3, data_dir=tmp_path)
    archive = load(tmp_path)
    actions = archive.actions
    rolled = actions.dropna(subset="success")
    states = (archive.match(match_id).match.referee for match_id in archive.matches.match_id)
    shown = [attempt.counted for state in states for attempt in belief.attempts(state)]
    assert list(rolled.believed_secrets) == shown
    assert (rolled.believed_secrets > rolled.secrets).any()
    for row in rolled.itertuples():
        assert rozvrat_chance(row.secrets, row.disadvantage, settings) == pytest.approx(row.chance)
        known = range(row.disadvantage + 1)
        by_count = [rozvrat_chance(row.believed_secrets, failures, settings) for failures in known]
        assert pytest.approx(row.believed_chance) in by_count
    for column in BELIEVED:
        assert actions[column].isna().equals(actions.target.isna())


def test_the_first_releases_matches_have_the_columns_too(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.executescript((Path(__file__).parents[1] / "store/format_1.sql").read_text("utf-8"))
    archive = load(tmp_path)
    actions = archive.actions.merge(archive.matches[["match_id", "mode"]])
    timed = (actions["mode"] == "phones") & ~actions.default
    assert timed.any()
    assert list(actions.think_seconds.notna()) == list(timed)
    assert (actions.believed_secrets >= actions.secrets).all()
    assert actions.believed_chance.count() == actions.target.count() > 0

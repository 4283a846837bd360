"""A recorded match, continued from any of its rounds."""

import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, LeftRoom
from hiddenroles.games.rozvrat.bots.simple import Casual
from hiddenroles.games.rozvrat.rules.messages import BecomeGhost, UndoRound
from hiddenroles.kit.stepping import position_after
from hiddenroles.store.folder import DATABASE
from tests.support.archives import NAMES, Script
from tests.support.matches import SAVE, Dice, attack, sabotage, see, snoop

ROOT = Path(__file__).parents[2]


def recorded(script, folder):
    script.save(folder)
    return hiddenroles.load(folder).match(script.id)


def alive(match):
    return match.view("Ben")["alive"]


def released(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript((ROOT / "tests/store/format_1.sql").read_text("utf-8"))
    return folder


def simulated(folder):
    settings = {"leaks_from": 3, "news": True, "starting_secrets": 4}
    hiddenroles.simulate(
        "rozvrat", players=4, matches=2, bots="casual", settings=settings, seed=1, data_dir=folder
    )
    return folder


@pytest.mark.parametrize("source", [released, simulated, lambda _: ROOT / "data" / "sample"])
def test_each_branch_plays_the_next_round_as_it_was_recorded(source, tmp_path):
    """So its matrix, its blocks and its Disadvantage are the true ones."""
    archive = hiddenroles.load(source(tmp_path)).filter(game="rozvrat")
    assert len(archive) >= 2
    for row in archive.matches.head(3).itertuples():
        record = archive.match(row.match_id)
        state, write = record.match.referee, record.header.game.rules.write_move
        for resolved in state.rounds:
            match = record.branch(resolved.round - 1)
            match.next_dice(*(die for step in resolved.steps for die in step.dice))
            playing = [state.names[step.seat] for step in resolved.steps]
            if set(match.view(playing[0])["alive"]) != set(playing):
                continue  # Someone left during this round.
            for name, step in zip(playing, resolved.steps, strict=True):
                match.play(name, write(step.choice, state.names))
            assert match._match.referee.rounds[-1] == resolved
            following = record.branch(resolved.round)
            assert all(match.view(name) == following.view(name) for name in playing)
        last = record.branch(row.rounds)
        cells = archive.holdings.query("match_id == @row.match_id and round == @row.rounds")
        assert (last.ending, len(cells) > 0) == (row.ending, True)
        assert all(last.held(c.holder, c.subject) == c.secrets for c in cells.itertuples())


def test_blocks_and_disadvantage_stay_in_force(tmp_path):
    script = Script("rozvrat")
    script.moment.rng = Dice()
    script.moment.rng.script = [6, 3]
    script.round(sabotage(1, "see", risky=True), attack(3)).round().round().abort()
    record = recorded(script, tmp_path)
    for after, blocked, dice in (0, False, 1), (1, True, 2), (2, True, 2), (3, False, 2):
        match = record.branch(after, seed=1)
        match.play("Ben", {"type": "see", "target": "Ana", "see_mode": "mine"})
        match.play("Cyril", {"type": "rozvrat", "target": "Dana"})
        match.time_up()
        assert match.view("Ben")["result"]["blocked"] is blocked
        assert len(match.view("Cyril")["result"]["dice"]) == dice
    assert record.branch(3).view("Ben")["round"] == 4


def test_a_table_with_an_undone_round_a_leaver_and_a_rename(tmp_path):
    script = Script("rozvrat", mode="table").table_round(snoop(1)).table_round(attack(2), (20,))
    script.happen([(EVERYONE, LeftRoom(2))]).do(GAME_MASTER, UndoRound())
    script.table_round(see(1)).rename(0, "Anička").abort()
    record = recorded(script, tmp_path)
    assert alive(record.branch(1)) == ["Anička", "Ben", "Cyril", "Dana"]
    match = record.branch(2)
    assert alive(match) == ["Anička", "Ben", "Dana"]
    assert match.view("Anička")["result"] == {"round": 2, "dice": [], "answer": 0, "blocked": False}
    assert {"type": "save"} in match.options("Anička")
    position = position_after(record, 2).copy()
    assert position.seats[0].plays == {1: snoop(1), 2: see(1)}
    assert Casual().choose(position.seats[0], [], Random(0)) in position.options(0)


def test_a_ghost_stays_one_and_nobody_else_sees_more(tmp_path):
    script = Script("rozvrat", ghosts=True, base_faces=20).round(attack(3), snoop(0))
    record = recorded(script.do(3, BecomeGhost()).round(SAVE, snoop(2)).abort(), tmp_path)
    assert record.branch(1).options("Dana") == [{"type": "become_ghost"}]
    match = record.branch(2)
    assert [name for name in NAMES if match.view(name)["seen"]] == ["Dana"]
    assert match.view("Dana")["seen"]["held"]["Ben"] == {"Ana": 1, "Ben": 0, "Cyril": 0, "Dana": 0}


def test_a_match_that_leavers_ended_before_any_round_starts_afresh(tmp_path):
    record = recorded(Script("rozvrat").leave(0).leave(1).leave(2), tmp_path)
    match = record.branch(0)
    assert (alive(match), match.ending) == (list(NAMES), None)


def test_a_seed_fixes_the_dice_and_bots_stay_marked(tmp_path):
    archive = hiddenroles.load(simulated(tmp_path))
    record = archive.match(archive.matches.match_id[0])

    def roll(seed):
        match = record.branch(0, seed)
        match.play("Casual 1", {"type": "rozvrat", "target": "Casual 2"})
        match.time_up()
        return match.view("Casual 1")["result"]["dice"]

    assert roll(1) == roll(1) != roll(2)
    assert {player["bot"] for player in record.branch(1).view("Casual 1")["players"]} == {"casual"}


@pytest.mark.parametrize("after", [-1, 2, 0.5, True, "1", None])
def test_a_bad_round_is_named(after, tmp_path):
    record = recorded(Script("rozvrat").round().abort(), tmp_path)
    with pytest.raises(Refusal, match=f"no round {after!r} .* from 0 to 1"):
        record.branch(after)


def test_a_game_with_no_rounds_says_so(tmp_path):
    with pytest.raises(Refusal, match="no rounds"):
        recorded(Script("insider").abort(), tmp_path).branch(0)

import json

import pandas as pd
import pytest

from hiddenroles import load, simulate
from hiddenroles.engine.messages import GAME_MASTER, HOST, CarryOn, Undo
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.rozvrat.rules.messages import Choice, UndoRound
from tests.support.archives import Script, rows

OUTCOME = ("guessed", "deciding_vote", "majority", "accused", "correct")


def recorded(script, folder):
    script.save(folder)
    return load(folder)


def dealt(discarded, **settings):
    scripts = (Script("insider", seed=seed, false_trail=True, **settings) for seed in range(99))
    return next(script for script in scripts if script.state.discarded == discarded)


def test_a_match_has_utc_times_and_only_its_own_game_settings(tmp_path):
    matches = recorded(Script("rozvrat", round_cap=1).round(), tmp_path).matches
    assert rows(matches, "game", "players", "bots", "simulated", "ending", "rounds") == [
        ("rozvrat", 4, 0, False, "capped", 1)
    ]
    assert rows(matches, "round_cap", "mode", "leaks_from", "traitor") == [
        (1, "phones", None, None)
    ]
    assert matches.started_at[0] == pd.Timestamp("2030-03-17 17:46:40Z")
    assert matches.ended_at[0] - matches.started_at[0] == pd.Timedelta(seconds=5)


def test_every_table_uses_the_last_nickname(tmp_path):
    script = Script("rozvrat").round(Choice("snoop", 1)).rename(1, "Béďa").abort()
    archive = recorded(script, tmp_path)
    assert rows(archive.seats, "seat", "player", "started_as")[1] == (1, "Béďa", "Ben")
    assert list(archive.actions.target.dropna()) == ["Béďa"]
    assert set(archive.holdings.holder) == set(archive.events.player.dropna()) == {
        "Ana", "Béďa", "Cyril", "Dana",
    }  # fmt: skip


def test_a_player_who_leaves_is_out_in_that_round(tmp_path):
    seats = recorded(Script("rozvrat").leave(0).abort(), tmp_path).seats
    assert rows(seats, "player", "left", "eliminated_round")[:2] == [
        ("Ana", True, 1),
        ("Ben", False, None),
    ]


def test_events_hold_everything_with_who_caused_it_and_who_heard(tmp_path):
    script = Script("rozvrat").do(2, Choice("snoop", 0)).do(HOST, CarryOn()).abort()
    events = recorded(script, tmp_path).events
    assert list(events.seq) == list(range(len(script.entries)))
    assert rows(events, "type", "actor", "player", "audience")[1:4] == [
        ("chose", "player", "Cyril", "2"),
        ("committed", None, None, "everyone"),
        ("chose", "host", None, "0"),
    ]
    assert json.loads(events.data[1])["choice"] == {"type": "snoop", "target": 0}


# Zasvěcenec


def test_a_won_match_names_its_word_guesser_and_winners(tmp_path):
    script = Script("insider", word="Beruška").guessed_by("insider", 61.23456).hands(True)
    archive = recorded(script, tmp_path)
    assert rows(archive.insider, "word", "category", "difficulty", "guesser", "guess_seconds") == [
        ("Beruška", "animals", "easy", script.name("insider"), 61.235)
    ]
    assert rows(archive.insider, *OUTCOME) == [(True, "hands", True, None, True)]
    assert set(rows(archive.seats, "role", "won")) == {
        ("leader", True), ("civilian", True), ("insider", False),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("play", "ending", "outcome", "won"),
    [
        (lambda s: s.missed(), "nobody", (False, "none", None, None, None), {False}),
        (lambda s: s.abort(), "void", (None, None, None, None, None), {None}),
        (
            lambda s: s.guessed_by("civilian").lead(m.SkipVote()),
            "unrecorded", (True, None, None, None, None), {None},
        ),
        (
            lambda s: s.guessed_by("civilian").hands(True),
            "won", (True, "hands", True, None, False), {True, False},
        ),
        (
            lambda s: s.guessed_by("insider").hands(False),
            "won", (True, "hands", False, None, False), {True, False},
        ),
    ],
)  # fmt: skip
def test_each_ending_says_what_is_known_and_no_more(tmp_path, play, ending, outcome, won):
    archive = recorded(play(Script("insider")), tmp_path)
    assert list(archive.matches.ending) == [ending]
    assert rows(archive.insider, *OUTCOME) == [outcome]
    assert {value for (value,) in rows(archive.seats, "won")} == won


@pytest.mark.parametrize(("discarded", "correct"), [("insider", True), ("civilian", False)])
def test_accusing_nobody_is_right_only_if_the_card_was_discarded(tmp_path, discarded, correct):
    script = dealt(discarded).guessed_by("civilian").lead(m.Hands(False))
    insider = recorded(script.lead(m.Accuse(None)).lead(m.Reveal()), tmp_path).insider
    assert rows(insider, "discarded", *OUTCOME) == [
        (discarded, True, "insider", False, None, correct)
    ]


def test_the_traitor_vote_seeks_the_traitor(tmp_path):
    script = Script("insider", traitor=True).missed().lead(m.Proceed()).lead(m.EndDiscussion())
    script.lead(m.Accuse(script.state.holder("traitor"))).lead(m.Reveal())
    assert rows(recorded(script, tmp_path).insider, *OUTCOME) == [
        (False, "traitor", None, script.name("traitor"), True)
    ]


@pytest.mark.parametrize(("word", "labels"), [("007", (None, None)), ("elf", ("fantasy", None))])
def test_a_label_that_no_deck_or_only_one_of_two_gives_is_missing(tmp_path, word, labels):
    insider = recorded(Script("insider", word=word).abort(), tmp_path).insider
    assert rows(insider, "word", "category", "difficulty") == [(word, *labels)]


def test_an_undone_answer_stays_in_events_only(tmp_path):
    script = Script("insider").confirm_all()
    script.lead(m.Answer("yes", script.state.holder("insider")), 5).lead(m.Answer("no"), 9)
    script.lead(Undo()).lead(m.Answer("dont_know"), 12).abort()
    archive = recorded(script, tmp_path)
    assert rows(archive.answers, "seconds", "asker", "answer") == [
        (5, script.name("insider"), "yes"),
        (12, None, "dont_know"),
    ]
    assert (archive.events.type == "answered").sum() == 3


def test_ballots_count_as_cast_even_if_the_match_is_void_before_they_open(tmp_path):
    script = dealt("civilian", voting="phones").guessed_by("civilian")
    leader, insider = script.state.leader, script.state.holder("insider")
    script.do(leader, m.RaiseHand(True)).do(insider, m.RaiseHand(False)).do(HOST, CarryOn())
    script.do(leader, m.Vote(insider)).do(insider, m.Vote(None)).abort()
    assert rows(recorded(script, tmp_path).votes, "vote", "player", "choice", "opened") == [
        ("hands", script.name("leader"), "yes", True),
        ("hands", script.name("insider"), "no", True),
        ("insider", script.name("leader"), script.name("insider"), False),
        ("insider", script.name("insider"), None, False),
    ]


# Rozvrat


def test_actions_give_the_true_effect_of_each_choice(tmp_path):
    script = Script("rozvrat")
    script.round(Choice("snoop", 1), Choice("sabotage", 0, blocks="snoop"), Choice("snoop", 3))
    script.round(Choice("snoop", 1), Choice("see", 0, see_mode="theirs")).abort()
    actions = recorded(script, tmp_path).actions.set_index(["round", "player"])
    effect = ("action", "target", "blocked", "amount", "stopped", "blocks", "until", "answer")
    chosen = actions.loc[[(1, "Ana"), (1, "Ben"), (1, "Cyril"), (2, "Ana"), (2, "Ben")]]
    assert rows(chosen, *effect) == [
        ("snoop", "Ben", False, 1, 0, None, None, None),
        ("sabotage", "Ana", False, 1, None, "snoop", 2, None),
        ("snoop", "Dana", False, 0, 1, None, None, None),
        ("snoop", "Ben", True, 0, 0, None, None, None),
        ("see", "Ana", False, None, None, None, None, 1),
    ]


def test_a_save_by_default_is_told_from_a_chosen_one(tmp_path):
    script = Script("rozvrat").do(0, Choice("save")).time_up().round().abort()
    actions = recorded(script, tmp_path).actions
    assert set(actions.action) == {"save"}
    assert rows(actions[actions.default], "round", "player") == [
        (1, "Ben"), (1, "Cyril"), (1, "Dana"),
    ]  # fmt: skip


def test_an_undone_round_stays_in_events_only(tmp_path):
    script = Script("rozvrat", mode="table", leaks_from=1)
    script.table_round(Choice("rozvrat", 1), (3,)).table_round(Choice("rozvrat", 1), (20, 20))
    script.do(GAME_MASTER, UndoRound()).table_round(Choice("rozvrat", 1), (18, 4)).abort()
    archive = recorded(script, tmp_path)
    attempts = archive.actions[archive.actions.action == "rozvrat"]
    assert rows(attempts, "round", "dice", "secrets", "needed", "chance", "success") == [
        (1, "3", 1, 19, 0.1, False),
        (2, "18 4", 2, 18, 0.0225, False),
    ]
    assert set(rows(archive.holdings, "round", "secrets")) == {(1, 1), (2, 2)}
    assert archive.seats.eliminated_round.isna().all()
    assert list(archive.matches.rounds) == [2]
    assert (archive.events.type == "round_resolved").sum() == 3


def test_holdings_say_who_holds_whose_secrets_among_the_living(tmp_path):
    script = Script("rozvrat").round(Choice("snoop", 1), Choice("snoop", 2)).leave(3)
    holdings = recorded(script.round().abort(), tmp_path).holdings
    assert holdings.groupby("round").size().to_dict() == {1: 12, 2: 6}
    assert rows(holdings[holdings.secrets > 0], "round", "holder", "subject", "secrets") == [
        (1, "Ana", "Ben", 1),
        (2, "Ana", "Ben", 1),
    ]


def test_the_tables_of_simulated_matches_agree_with_each_other(tmp_path):
    simulate("rozvrat", players=4, matches=6, bots="casual,racer", seed=1, data_dir=tmp_path)
    archive = load(tmp_path)
    attempts = archive.actions.dropna(subset="success").merge(
        archive.holdings,
        left_on=["match_id", "round", "player", "target"],
        right_on=["match_id", "round", "holder", "subject"],
    )
    assert len(attempts) == archive.actions.success.count() > 0
    assert list(attempts.secrets_x) == list(attempts.secrets_y)
    out = archive.seats.dropna(subset="eliminated_round")
    assert set(rows(out, "match_id", "player", "eliminated_round")) == set(
        rows(attempts[attempts.success], "match_id", "target", "round")
    )
    assert set(rows(archive.matches, "simulated", "bots")) == {(True, 4)}

import pytest

from hiddenroles import Refusal, load
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.intervals import wilson
from hiddenroles.store.writer import Database
from tests.support.archives import Script, rows

SUMMARIES = ("win_rates", "guess_times", "accusations", "match_lengths", "actions_against_winning")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    for number in range(1, 8):  # The group wins five of seven.
        Script("insider").guessed_by("insider", 10 * number).hands(number <= 5).save(folder)
    Script("insider").missed().save(folder)
    Script("insider", word="007").guessed_by("insider", 3).lead(m.SkipVote()).save(folder)
    Script("insider").abort().save(folder)
    Script("insider", simulated=True).guessed_by("insider").hands(False).save(folder)

    # Ana snoops once and Saves once by choice, and outlasts those who only Save.
    duel = Script("rozvrat", ("Ana", "Ben", "Cyril")).round(Choice("snoop", 1)).round()
    duel.time_up().time_up().leave(1).leave(2).save(folder)
    return load(folder)


def test_win_rates_count_each_decided_match_once(archive):
    rates = archive.win_rates()
    assert rows(rates, "game", "role", "n", "rate") == [
        ("insider", "leader", 8, 5 / 8),
        ("insider", "insider", 8, 2 / 8),
        ("insider", "civilian", 8, 5 / 8),
        ("rozvrat", None, 1, 1 / 3),
    ]
    assert rows(rates, "low", "high")[2] == wilson(5, 8)


def test_players_and_words_come_in_the_czech_alphabets_order(tmp_path):
    names = ("Zora", "Chrudoš", "Čenda", "Hynek")
    Script("insider", names, word="zebra").guessed_by("insider").hands(True).save(tmp_path)
    Script("insider", names, word="čáp").missed().save(tmp_path)
    archive = load(tmp_path)
    assert list(archive.win_rates("player").player) == ["Čenda", "Hynek", "Chrudoš", "Zora"]
    assert rows(archive.guess_times("word"), "word", "missed") == [("čáp", 1), ("zebra", 0)]


def test_win_rates_split_by_player_count_and_option(archive):
    rates = archive.win_rates(["players", "traitor"])
    assert rows(rates, "game", "players", "traitor", "n") == [
        ("insider", 4, False, 8),
        ("rozvrat", 3, None, 1),
    ]


def test_simulated_matches_get_rows_of_their_own_when_asked_for(archive):
    rates = archive.accusations(include_simulated=True)
    assert rows(rates, "simulated", "n", "rate") == [(False, 7, 5 / 7), (True, 1, 0)]
    assert rows(archive.accusations(), "simulated", "n") == [(False, 7)]


def test_leaving_every_match_out_comes_with_a_hint(archive):
    with pytest.warns(UserWarning, match="include_simulated=True"):
        assert archive.filter(simulated=True).win_rates().empty


def test_the_last_chance_is_no_accusation_of_the_group(tmp_path):
    script = Script("insider", traitor=True).guessed_by("insider")
    script.lead(m.Accuse(script.state.holder("insider"))).lead(m.Reveal()).save(tmp_path)
    archive = load(tmp_path)
    assert rows(archive.insider, "deciding_vote", "correct") == [("last_chance", True)]
    assert archive.accusations().empty


def test_guess_times_give_the_median_and_count_the_misses(archive):
    columns = ("n", "median", "low", "high", "missed")
    assert rows(archive.guess_times(), "difficulty", *columns) == [
        ("easy", 7, 40, 10, 70, 1),
        (None, 1, 3, None, None, 0),
    ]
    assert rows(archive.guess_times("word"), "word", "n") == [("007", 1), ("bear", 7)]


def test_match_lengths_come_in_minutes_and_rounds_without_void_matches(archive):
    assert rows(archive.match_lengths(), "game", "players", "unit", "n", "median") == [
        ("insider", 4, "minutes", 9, 9 / 60),
        ("rozvrat", 3, "minutes", 1, 11 / 60),
        ("rozvrat", 3, "rounds", 1, 4),
    ]


def test_actions_against_winning_weigh_choices_and_not_defaults(archive):
    summary = archive.actions_against_winning()
    assert rows(summary[summary.action.isin(["snoop", "save"])], "action", "share", "rate") == [
        ("snoop", "never", 0),
        ("snoop", "25% to 50%", 1),
        ("save", "25% to 50%", 1),
        ("save", "over 50%", 0),
    ]


@pytest.mark.parametrize("summary", SUMMARIES)
def test_a_summary_of_nothing_keeps_its_columns(archive, tmp_path, summary):
    Database(tmp_path).close()
    empty, full = getattr(load(tmp_path), summary)(), getattr(archive, summary)()
    assert empty.empty
    assert list(empty.columns) == list(full.columns)
    assert {"simulated", "n", "low", "high"} <= set(full.columns)


@pytest.mark.parametrize("summary", SUMMARIES)
def test_an_unknown_column_is_refused_with_the_valid_ones(archive, summary):
    with pytest.raises(Refusal, match=r"no column “mood”.*players"):
        getattr(archive, summary)(by="mood")

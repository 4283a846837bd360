from collections import Counter
from math import sqrt

import pytest

from hiddenroles.engine.messages import EVERYONE, HOST, CarryOn
from hiddenroles.games.insider.rules import RULES
from hiddenroles.games.insider.rules import messages as m
from tests.support.matches import InsiderPlay


@pytest.mark.parametrize(
    ("settings", "deals"),
    [
        ({}, 12),
        ({"traitor": True}, 24),
        ({"false_trail": True}, 4 * 4),
        ({"traitor": True, "false_trail": True}, 4 * 12),
    ],
)
def test_every_deal_of_four_players_is_equally_likely(settings, deals):
    plays = (InsiderPlay(4, seed, **settings) for seed in range(100 * deals))
    counts = Counter(tuple(play.referee.roles.values()) for play in plays)
    assert len(counts) == deals
    chi_squared = sum((count - 100) ** 2 / 100 for count in counts.values())
    assert chi_squared < deals + 4 * sqrt(2 * deals)


@pytest.mark.parametrize("players", [3, 7])
def test_false_trail_discards_the_insider_one_time_in_n(players):
    plays = [InsiderPlay(players, seed, false_trail=True) for seed in range(3000)]
    assert sum(play.insider is None for play in plays) / 3000 == pytest.approx(
        1 / players, abs=0.02
    )
    assert all((play.insider is None) == (play.referee.discarded == "insider") for play in plays)


def test_the_traitor_takes_a_fourth_player():
    assert RULES.player_counts(RULES.settings()) == range(3, 13)
    assert RULES.player_counts(RULES.settings(traitor=True)) == range(4, 13)


def test_a_player_knows_only_their_own_role_and_the_leader():
    play = InsiderPlay(6, traitor=True, false_trail=True)
    assert play.public.roles == {play.leader: "leader"}
    for seat, view in enumerate(play.seats):
        assert view.roles == {play.leader: "leader", seat: play.referee.roles[seat]}
        assert view.discarded is None


def test_civilians_see_the_word_only_once_it_is_guessed():
    play = InsiderPlay(6, traitor=True).to_questions()
    knowing = [seat for seat in play.players if play.seats[seat].word == "word1"]
    assert (knowing, play.public.word) == (play.holders("leader", "insider", "traitor"), None)
    play.do(play.leader, m.Guessed(play.insider))
    assert {view.word for view in [play.public, *play.seats]} == {"word1"}


@pytest.mark.parametrize(("traitor", "guessed"), [(False, False), (False, True), (True, False)])
def test_what_the_room_hears_does_not_depend_on_the_discard(traitor, guessed):
    flows = set()
    for card in ["civilian", "insider", "traitor"][: 2 + traitor]:
        play = InsiderPlay.discarding(card, traitor=traitor, false_trail=True)
        play.to_vote(play.civilians[0] if guessed else None)
        heard = [event for audience, event in play.match.facts if audience == EVERYONE]
        flows.add(tuple(e if isinstance(e, m.PhaseBegan) else e.type for e in heard))
    assert len(flows) == 1


def test_a_word_change_makes_everyone_confirm_again():
    play = InsiderPlay(traitor=True)
    play.do(play.civilians[0], m.Confirm())
    play.do(play.leader, m.Confirm())
    steps = [view.step for view in play.seats]
    play.do(play.leader, m.ChangeWord())
    assert play.waiting_for == list(play.players)
    assert [view.step for view in play.seats] == [step + 1 for step in steps]
    assert play.seats[play.insider].word == play.seats[play.traitor].word == "word2"
    assert play.seats[play.civilians[0]].word is None


@pytest.mark.parametrize("limit", [0, 2, 3])
def test_word_changes_are_limited(limit):
    play = InsiderPlay(word_changes=limit)
    for _ in range(limit):
        play.do(play.leader, m.ChangeWord())
    play.refuses(play.leader, m.ChangeWord())


def test_only_the_leader_changes_the_word_and_only_before_the_questions():
    play = InsiderPlay()
    play.refuses(play.insider, m.ChangeWord())
    play.refuses(HOST, m.ChangeWord())
    play.to_questions().refuses(play.leader, m.ChangeWord())


def test_carrying_on_counts_the_missing_confirmations_as_given():
    play = InsiderPlay(3)
    play.do(1, m.Confirm())
    play.refuses(1, m.Confirm())
    events = [event for _, event in play.do(HOST, CarryOn())]
    assert events[:2] == [m.Confirmed(0, default=True), m.Confirmed(2, default=True)]
    assert play.phase == "questions"


def test_a_custom_word_is_tidied_confirms_the_leader_and_cannot_be_changed():
    play = InsiderPlay(custom_word=True)
    play.refuses(play.insider, m.Confirm())
    play.refuses(play.insider, m.SetWord("mine"))
    play.refuses(HOST, m.SetWord("mine"))
    play.do(play.leader, m.SetWord("  horska\u0301 dráha "))
    assert play.seats[play.insider].word == "horská dráha"
    assert play.seats[play.civilians[0]].word is None
    assert play.waiting_for == play.holders("insider", "civilian")
    assert play.options(play.leader) == []


@pytest.mark.parametrize("text", [None, "", "  ", "x" * 21, "two\nlines"])
def test_a_bad_custom_word_is_refused(text):
    play = InsiderPlay(custom_word=True)
    play.refuses(play.leader, m.SetWord(text), "bad_text")


def test_the_json_view_has_the_role_and_the_word_of_those_who_know_it():
    play = InsiderPlay(4, traitor=True)
    views = [RULES.write_view(view) for view in [play.public, *play.seats]]
    assert {view["role"]: view["word"] for view in views} == {
        None: None, "civilian": None, "leader": "word1", "insider": "word1", "traitor": "word1",
    }  # fmt: skip
    assert {view["leader"] for view in views} == {play.public.names[play.leader]}

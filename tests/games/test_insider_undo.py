"""Taking an entry back, and carrying on without someone."""

from collections import Counter

import pytest

from hiddenroles.engine.messages import HOST, CarryOn, Undo
from hiddenroles.games.insider.rules import messages as m
from tests.support.matches import InsiderPlay


@pytest.mark.parametrize("by_host", [False, True])
def test_entries_are_taken_back_last_first_and_each_step_is_asked_again(by_host):
    play = InsiderPlay()
    wrong, right, third = play.civilians
    play.to_vote(wrong).show_hands(False)
    play.accuse(third)
    phases = []
    for _ in range(3):
        play.do(HOST if by_host else play.leader, Undo())
        phases.append(play.phase)
    assert phases == ["insider_vote", "hands_vote", "guesser"]
    play.refuses(play.leader, Undo())

    assert {type(move) for move in play.options(play.leader)} == {m.Guessed}
    assert (play.public.word, play.public.roles[wrong]) == ("word1", "civilian")
    play.do(play.leader, m.Guessed(right))
    play.do(play.leader, m.EndDiscussion())
    play.show_hands(False)
    assert m.Accuse(wrong) in play.options(play.leader)
    play.accuse(play.insider)
    play.do(play.leader, m.Reveal())
    assert play.outcome == ("won", set(play.holders("leader", "civilian")))
    play.refuses(play.leader, Undo())


def test_a_wrong_show_of_hands_no_longer_decides():
    play = InsiderPlay()
    play.to_vote(play.insider).show_hands(False)
    play.do(play.leader, Undo())
    play.show_hands(True)
    play.do(play.leader, m.Reveal())
    assert play.outcome == ("won", set(play.holders("leader", "civilian")))


def test_the_guess_keeps_its_time():
    play = InsiderPlay().to_questions()
    play.do(play.leader, m.Guessed(play.insider), seconds=41.5)
    play.do(play.leader, Undo(), seconds=9)
    play.do(play.leader, m.Guessed(play.civilians[0]), seconds=0)
    assert play.public.guess == m.WordGuessed(play.civilians[0], 41.5)


def test_only_the_leader_and_the_host_undo_and_it_is_never_listed():
    play = InsiderPlay()
    play.to_vote(play.insider)
    for seat in play.holders("insider", "civilian"):
        play.refuses(seat, Undo())
    assert Undo() not in play.options(play.leader)


@pytest.mark.parametrize("guessed", [True, False])
def test_the_pick_of_or_against_the_traitor_is_taken_back(guessed):
    play = InsiderPlay(traitor=True)
    play.to_vote(play.civilians[0] if guessed else None)
    asked = play.phase
    play.accuse(play.civilians[1])
    play.do(play.leader, Undo())
    assert (play.phase, play.public.accused) == (asked, None)


def test_counted_ballots_are_no_entry_and_fall_only_with_their_guesser():
    play = InsiderPlay(voting="phones")
    play.to_vote(play.civilians[0]).show_hands(True)
    play.do(play.leader, Undo())
    assert (play.phase, play.public.ballots, play.public.majority) == ("guesser", [], None)


def tied(seed=0):
    play = InsiderPlay(6, seed, voting="phones")
    play.to_vote(play.civilians[0]).show_hands(False)
    play.do(play.leader, m.Vote(play.insider))
    play.do(play.insider, m.Vote(play.civilians[1]))
    play.do(HOST, CarryOn())
    return play


def test_the_host_taps_in_a_tie_break_that_was_said_aloud_and_can_take_it_back():
    play = tied()
    play.refuses(HOST, m.BreakTie(play.civilians[2]))
    play.do(HOST, m.BreakTie(play.civilians[1]))
    play.do(HOST, Undo())
    assert (play.phase, play.waiting_for) == ("tie_break", [play.civilians[0]])


def test_a_silent_tie_breaker_is_replaced_by_a_fair_lot():
    hits = Counter()
    for seed in range(200):
        play = tied(seed)
        play.do(HOST, CarryOn())
        assert play.public.accused.player in play.public.tied
        hits[play.public.accused.player == play.insider] += 1
    assert 75 < hits[True] < 125


@pytest.mark.parametrize("voting", ["table", "phones"])
def test_a_silent_traitor_has_missed_even_where_nobody_would_have_been_right(voting):
    play = InsiderPlay.discarding("insider", traitor=True, false_trail=True, voting=voting)
    play.to_vote(play.civilians[0])
    play.do(HOST, CarryOn())
    play.do(HOST, m.Reveal())
    assert play.outcome == ("won", set(play.holders("leader", "civilian")))


def test_the_host_taps_in_the_pick_that_a_traitor_said_aloud():
    play = InsiderPlay(traitor=True, voting="phones")
    play.to_vote(play.civilians[0])
    play.refuses(play.leader, m.Accuse(play.insider))
    play.do(HOST, m.Accuse(play.insider))
    play.do(HOST, m.Reveal())
    assert play.outcome == ("won", {play.traitor})


def test_a_custom_word_that_is_never_typed_is_drawn_and_the_leader_confirms_it_too():
    play = InsiderPlay(custom_word=True)
    play.do(HOST, CarryOn())
    assert (play.phase, play.waiting_for) == ("word", list(play.players))
    assert [view.word for view in play.seats].count("word1") == 2
    assert play.public.word is None

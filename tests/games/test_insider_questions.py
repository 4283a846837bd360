import pytest

from hiddenroles.engine.messages import HOST, Undo
from hiddenroles.games.insider.rules import RULES
from hiddenroles.games.insider.rules import messages as m
from tests.support.matches import InsiderPlay


def test_anyone_but_the_leader_can_be_the_guesser():
    play = InsiderPlay(traitor=True).to_questions()
    guessers = [move.player for move in play.options(play.leader) if isinstance(move, m.Guessed)]
    assert guessers == play.holders("insider", "traitor", "civilian")
    assert play.options(HOST) == play.options(play.leader)
    play.refuses(play.insider, m.Guessed(play.insider))


def test_the_tally_keeps_askers_and_times_and_its_last_answer_can_be_taken_back():
    play = InsiderPlay().to_questions()
    play.refuses(play.leader, Undo())
    play.do(play.leader, m.Answer("yes", play.insider), seconds=4)
    play.do(HOST, m.Answer("dont_know"), seconds=9)
    play.do(play.leader, m.Answer("no"), seconds=12)
    play.refuses(play.insider, Undo())
    play.do(play.leader, Undo())
    assert play.public.answers == [
        m.Answered("yes", play.insider, 4),
        m.Answered("dont_know", None, 9),
    ]
    assert RULES.write_view(play.public)["answers"] == {"yes": 1, "no": 0, "dont_know": 1}
    play.refuses(play.leader, m.Answer("yes", play.leader))
    play.refuses(play.leader, m.Answer("yes", 5))


def test_the_hourglass_reveals_nothing_and_a_late_tap_still_counts():
    play = InsiderPlay(question_seconds=60).to_questions()
    play.refuses(play.leader, m.NotGuessed())
    play.time_up()
    assert (play.phase, play.outcome, play.public.word) == ("time_up", None, None)
    assert RULES.hourglass(play.public) is None
    play.do(play.leader, m.Guessed(play.insider), seconds=2)
    assert (play.phase, play.public.guess.seconds) == ("discussion", 60)


def test_discussion_gets_its_full_length_and_then_the_vote_begins_without_a_timer():
    play = InsiderPlay(question_seconds=60, discussion_seconds=90).to_questions()
    play.do(play.leader, m.Guessed(play.insider), seconds=12.5)
    assert (play.public.guess.seconds, RULES.hourglass(play.public)) == (12.5, 90)
    play.refuses(play.insider, m.EndDiscussion())
    play.time_up()
    assert (play.phase, RULES.hourglass(play.public)) == ("hands_vote", None)
    assert play.public.roles == {play.leader: "leader"}


@pytest.mark.parametrize(
    ("card", "phase"), [("civilian", "last_chance_vote"), ("traitor", "discussion")]
)
def test_a_guess_announces_the_traitor_or_that_there_is_none(card, phase):
    play = InsiderPlay.discarding(card, traitor=True, false_trail=True).to_questions()
    play.do(play.leader, m.Guessed(play.insider))
    assert (play.phase, play.public.announced.seat) == ("announcement", play.traitor)
    assert play.public.holder("insider") is None
    play.do(play.leader, m.Proceed())
    assert play.phase == phase


def test_after_a_timeout_the_traitor_and_the_word_stay_hidden_through_the_discussion():
    play = InsiderPlay(traitor=True).to_questions()
    play.time_up()
    play.do(play.leader, m.NotGuessed())
    assert RULES.hourglass(play.public) is None
    play.do(play.leader, m.Proceed())
    play.time_up()
    assert play.phase == "traitor_vote"
    assert (play.public.word, play.public.roles) == (None, {play.leader: "leader"})


def test_the_host_can_take_an_answer_back_but_nobody_can_once_the_questions_are_over():
    play = InsiderPlay().to_questions()
    for answer in ("yes", "no"):
        play.do(play.leader, m.Answer(answer))
    play.do(HOST, Undo())
    play.do(play.leader, m.Guessed(play.insider))
    play.do(play.leader, Undo())
    play.refuses(play.leader, Undo())
    assert [answered.answer for answered in play.public.answers] == ["yes"]

"""Scripted matches of Zasvěcenec with typed questions, about the word "dog"."""

from itertools import cycle, islice

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.words.knowledge import REPLIES, knowledge
from tests.support.matches import InsiderPlay

TABLE = knowledge("en")
TYPED = {"questions": "typed", "custom_word": True}


def typed(word="dog", players=5, play=None):
    play = play or InsiderPlay(players, **TYPED)
    play.do(play.leader, m.SetWord(word))
    return play.to_questions()


def ask(play, seat, text, answer):
    seconds = 4.0 * len(play.public.answers)
    play.do(seat, m.Ask(text), seconds + 1)
    play.do(play.leader, m.Answer(answer), seconds + 3)


def ask_known(play, seat, column):
    ask(play, seat, TABLE.questions[column], REPLIES[TABLE.cells[TABLE.find_word("dog"), column]])


def finish(play, guesser, claims=()):
    play.do(guesser, m.Guess(play.referee.word), 4.0 * len(play.public.answers) + 1)
    play.do(play.leader, m.Answer("yes"), 4.0 * len(play.public.answers) + 3)
    for seat, claim in claims:
        play.do(seat, claim)
    play.time_up()
    play.do(play.leader, m.SkipVote())
    return play


def short_match():
    play = typed(players=3)
    ask(play, play.civilians[0], "Is it alive?", "yes")
    ask(play, play.insider, "Is it a pet?", "yes")
    return finish(play, play.civilians[0], [(play.civilians[0], m.Suspect(play.insider, 2))])


def long_match(word="dog"):
    play = typed(word, players=12)
    askers = play.public.askers
    for number, seat in enumerate(islice(cycle(askers), 59)):
        if number % 10 == 2:
            ask(play, seat, ("Would my grandmother keep one " * 4)[:99] + "?", "no")
        else:
            ask_known(play, seat, 150 - number * 2)
    return finish(
        play, askers[0], [(seat, m.Suspect(askers[2], 3)) for seat in askers if seat != askers[2]]
    )

"""Bots in a running match of Zasvěcenec: their pace, pauses, restarts and failures."""

from contextlib import closing

import pytest

from hiddenroles import word_knowledge
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.insider.bots.levels import Normal
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.options import may_suspect
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.rooms import Evening


def against_bots(evening, bot="normal"):
    """Deal one person in, who is not the Leader, and go to the questions."""
    evening.open("insider", "A", leaders_in_turn=True)
    evening.command("fill_with_bots", bot=bot)
    evening.start()
    if evening.seats[0].view.role == "leader":
        evening.command("end_match")
        evening.start()
    evening.command("carry_on")


def play_out(evening):
    """The person makes only the moves that the match would wait for."""
    for _second in range(900):
        (me,) = evening.seats
        if not me.running:
            return me.view
        if may_suspect(me.view, me.seat):
            evening.play(me, "suspect", player=None, number=None)
        elif me.must_move and me.phase != "questions":
            move = me.options[0]
            fields = {name: getattr(move, name) for name in move.__struct_fields__}
            if "player" in fields:
                fields["player"] = me.view.names[move.player]
            evening.play(me, move.type, **fields)
        evening.wait(1)
    raise AssertionError("The match never ended.")


def seconds_to_a_question(evening):
    start = evening.now
    while not evening.host.public.questions and evening.now < start + 60:
        evening.wait(0.25)
    return evening.now - start


def test_one_person_plays_a_match_across_a_restart_and_starts_the_next_alone(evening, caplog):
    against_bots(evening, "hard")
    evening.wait(30)
    asked = len(evening.host.public.questions)
    evening.restart()
    evening.command("pause", paused=False)
    view = play_out(evening)
    assert 0 < asked < len(view.questions)
    assert view.outcome.ending == "won"
    assert set(view.suspicions) == set(view.seats)
    evening.start()
    assert evening.host.phase == "word"
    assert not caplog.records


def test_a_player_wakes_the_bots_after_a_restart_but_cannot_end_the_hosts_pause(evening):
    against_bots(evening)
    evening.restart()
    seat = evening.seats[0]
    screen = PhoneScreen(seat, "en")
    evening.wait(60)
    assert not seat.view.questions
    assert "the bots are waiting" in screen.frame()["regions"]["turn"]
    seat.submit({"type": "resume"})
    assert "the bots are waiting" not in screen.frame()["regions"]["turn"]
    evening.wait(30)
    assert seat.view.questions
    evening.command("pause", paused=True)
    with pytest.raises(Refusal):
        seat.submit({"type": "resume"})


def test_random_bots_finish_a_typed_match(evening, caplog):
    against_bots(evening, "random")
    view = play_out(evening)
    assert view.is_typed
    assert view.outcome.ending != "void"
    assert not caplog.records


@pytest.mark.parametrize("language", ["cs", "en"])
def test_the_demo_plays_a_real_match_in_the_servers_language(evening, language):
    evening.rooms.language = language
    host = evening.rooms.open_demo("insider")
    while not (host.public and host.public.outcome) and evening.now < 600:
        evening.wait(1)
    table, view = word_knowledge(language), host.view
    asked = [question for question in view.answered if not question.guess]
    assert len(asked) >= 5
    assert all(question.answer == table.loc[view.word, question.text] for question in asked)


def test_a_pause_stops_a_bots_wait(tmp_path):
    waits = []
    for pause in 0, 30:
        evening = Evening(tmp_path / str(pause))
        with closing(evening.rooms):
            against_bots(evening)
            evening.wait(1)
            evening.command("pause", paused=True)
            evening.wait(pause)
            evening.command("pause", paused=False)
            waits.append(seconds_to_a_question(evening))
    assert 1 < waits[0] == waits[1] < 60


def test_the_chance_that_a_choice_uses_up_does_not_change_the_pace(tmp_path, monkeypatch):
    def times(draws):
        def choose(self, view, options, rng):
            rng.randbytes(draws)
            return m.Ask("Is it big?") if m.Ask() in options else m.Answer("no")

        monkeypatch.setattr(Normal, "choose", choose)
        evening = Evening(tmp_path / str(draws))
        with closing(evening.rooms):
            against_bots(evening)
            evening.wait(120)
            return [(each.asker, each.seconds) for each in evening.host.public.questions.values()]

    assert len(first := times(0)) > 5
    assert times(100) == first


@pytest.mark.parametrize("fault", [lambda: 1 / 0, m.Reveal, lambda: m.Ask("?" * 500)])
def test_a_failing_bot_holds_up_neither_the_others_nor_the_match(
    evening, monkeypatch, caplog, fault
):
    against_bots(evening, "hard")
    broken = next(seat for seat in evening.host.public.askers if evening.host.cast[seat].bot)
    choose = Normal.choose
    monkeypatch.setattr(
        Normal, "choose", lambda *args: fault() if args[1].seat == broken else choose(*args)
    )
    view = play_out(evening)
    assert view.outcome.ending == "won"
    assert broken not in {question.asker for question in view.questions.values()}
    assert 0 < len(caplog.records) < len(view.questions) + 10

from hiddenroles.games import GAMES
from hiddenroles.games.insider.rules.messages import Answer, Guessed, Reveal
from hiddenroles.i18n import translator
from tests.support.matches import NAMES, A, B, C, InsiderPlay, RozvratPlay, attack, snoop

_ = translator("en")


def told(play):
    return {
        found.title: (found.seat, found.text)
        for found in play.game.narrator.highlights(play.referee, _)
    }


def near_miss():
    """Bára's Save costs Anna a Rozvrat, and Cyril then wins on two long shots."""
    play = RozvratPlay()
    play.gather(A, B, 10)
    play.round({A: snoop(B)})
    play.round({A: attack(B)}, dice=[9])
    play.round({C: attack(B)}, dice=[20, 20])
    play.round({C: attack(A)}, dice=[20])
    return play


def test_a_running_match_has_no_summary():
    assert GAMES["insider"].narrator.summary(InsiderPlay().referee, A, _) == []


def test_a_rozvrat_summary_tells_the_fate_and_the_miscount():
    state = near_miss().referee
    assert GAMES["rozvrat"].narrator.summary(state, A, _) == [
        "You do not win this time.",
        "You are out in round 14. Attacker: Cyril",
        "Round 12, target: Bára. You count 11 ST and really hold 10.",
        "A roll of 9 looks like enough. The Rozvrat needs 10, and fails.",
        "The difference: Save 1×",
    ]
    assert GAMES["rozvrat"].narrator.summary(state, B, _)[2:] == [
        "Your Saves stop 1 ST.",
        "Failed Rozvrat attempts against you: 1",
    ]
    assert GAMES["rozvrat"].narrator.summary(state, C, _) == ["You win."]


def test_someone_who_left_has_no_attacker():
    play = RozvratPlay()
    play.leave(B)
    play.abort()
    assert play.game.narrator.summary(play.referee, B, _) == [
        "You do not win this time.",
        "You leave in round 1.",
    ]
    assert told(play) == {}


def test_rozvrat_highlights_pick_the_longest_shot_and_the_deciding_save():
    assert told(near_miss()) == {
        "The luckiest roll": (C, "Needs 20, rolls 20. The chance: 0.3%. Round 13, target: Bára."),
        "The unluckiest roll": (A, "Needs 10, rolls 9. The chance: 55%. Round 12, target: Bára."),
        "The Save that mattered most": (
            B,
            "Stops 1 ST in round 11. In round 12, Anna attacks and is 1 short.",
        ),
        "The worst miscount": (A, "Counts 11 ST, holds 10. Round 12, target: Bára."),
    }


def test_without_a_near_miss_the_best_save_is_the_one_that_stopped_most():
    play = RozvratPlay()
    play.round({A: snoop(C)})
    play.round({A: snoop(B), C: snoop(B)})
    play.round({A: attack(B)}, dice=[18])
    assert told(play)["The Save that mattered most"] == (B, "Stops 2 ST in round 2.")


def test_an_insider_match_tells_the_guess_and_the_wrong_accusation():
    play = InsiderPlay(voting="phones").to_questions()
    guesser, scapegoat, _other = play.civilians
    play.do(play.leader, Answer("no", scapegoat))
    play.do(play.leader, Answer("yes", scapegoat))
    play.do(play.leader, Guessed(guesser), seconds=83)
    play.time_up()
    play.show_hands(False)
    play.accuse(scapegoat)
    play.do(play.leader, Reveal())
    assert play.game.narrator.summary(play.referee, guesser, _) == [
        "You do not win this time.",
        "Your role: Civilian",
        "Your question finds the word at 1:23.",
        f"Your vote: {NAMES[scapegoat]}. Their card: Civilian",
    ]
    assert play.game.narrator.summary(play.referee, play.insider, _)[0] == "You win."
    found = told(play)
    assert found["The deciding question"] == (guesser, "Finds the word at 1:23.")
    assert found["Wrongly accused"] == (scapegoat, "The card: Civilian")
    assert found["The most curious"] == (scapegoat, "Tallied questions: 2")

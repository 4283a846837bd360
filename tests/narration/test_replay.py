from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, Renamed
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.i18n import translator
from hiddenroles.kit.narration import heard_by
from tests.support.matches import NAMES, SAVE, A, B, C, D, InsiderPlay, RozvratPlay, attack, snoop


def replay(play, seat):
    lines = play.game.narrator.transcript(play.match.facts, NAMES, translator("en"))
    return [lines[number].text for number in heard_by(lines, seat)]


def test_a_player_sees_their_own_die_and_only_the_referee_its_effect():
    play = RozvratPlay()
    play.round({A: snoop(B, risky=True)}, dice=[5])
    assert replay(play, A)[1:-1] == ["Anna: Snoop (risky) → Bára", "Anna: Roll: 5"]
    assert replay(play, B) == ["Round 1 begins.", "Bára: Save", "Round 2 begins."]
    effect = "Anna: Snoop (risky) → Bára · Roll: 5 · +1 ST · Save stopped 1 ST"
    assert [line for line in replay(play, None) if line.startswith("Anna")] == [effect]


def test_a_civilian_replays_without_the_word_or_the_insider():
    play = InsiderPlay().to_questions()
    secrets = {"The word: word1", f"Insider: {play.referee.names[play.insider]}"}
    assert secrets <= set(replay(play, play.insider))
    assert secrets <= set(replay(play, None))
    assert not secrets & set(replay(play, play.civilians[0]))


def test_each_change_of_a_nickname_is_told_once_and_says_whose():
    play = RozvratPlay()
    play.match.adopt((EVERYONE, Renamed(B, name)) for name in ("Ben", "Benedikt", "Benedikt"))
    play.round()
    told = ["Bára is now called Ben.", "Ben is now called Benedikt."]
    assert replay(play, B) == ["Round 1 begins.", *told, "Benedikt: Save", "Round 2 begins."]
    public = [*play.match.latest_public_events()][::-1]
    feed = play.game.narrator.latest(public, NAMES, translator("en"))
    assert [line for line in feed if "Ben" in line] == told[::-1]


def test_an_undone_round_is_left_out_but_its_leaver_stays_gone():
    play = RozvratPlay(4, mode="table")
    play.leave(D)
    for seat, choice in {A: attack(B), B: SAVE, C: SAVE}.items():
        play.do(GAME_MASTER, m.Enter(seat, choice))
    play.do(GAME_MASTER, m.Roll(A, (20,)))
    play.do(GAME_MASTER, m.Resolve())
    assert "Bára is out." in replay(play, A)
    play.do(GAME_MASTER, m.UndoRound())
    expected = ["Dan leaves the match.", "Round 1 begins."]
    assert replay(play, A) == replay(play, None) == expected

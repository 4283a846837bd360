"""The lobby's rules, through the handles that pages hold."""

import pytest

from hiddenroles import Refusal, load
from hiddenroles.words.builtin import builtin_deck


def test_a_match_starts_three_seconds_after_the_last_is_ready(evening):
    evening.open("insider")
    evening.get_ready()
    evening.wait(2.75)
    assert evening.host.phase == "lobby"
    evening.wait(0.25)
    assert evening.host.phase == "word"


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda e: e.host.join("D"),
        lambda e: e.seats[0].submit({"type": "unready"}),
        lambda e: e.seats[0].submit({"type": "leave"}),
        lambda e: e.command("change_settings", settings={"false_trail": True}),
        lambda e: e.command("change_room", held=True),
    ],
)
def test_a_change_cancels_the_countdown(evening, interrupt):
    evening.open("insider")
    evening.get_ready()
    evening.wait(2)
    interrupt(evening)
    evening.wait(10)
    assert (evening.host.phase, evening.host.time_left) == ("lobby", None)


def test_the_traitor_needs_a_fourth_player(evening):
    evening.open("insider", traitor=True)
    evening.start()
    assert (evening.host.phase, evening.host.lobby.missing_players) == ("lobby", 1)


def test_no_word_repeats_until_the_deck_is_used_up_across_rematches_and_restarts(evening):
    evening.open("insider")
    deck = [f"word {n}" for n in range(8)]
    evening.host.use_own_words(deck, "")
    drawn = []
    for _ in range(8):
        evening.start()
        leader = evening.seats[evening.host.public.leader]
        drawn.append(leader.view.word)
        leader.submit({"type": "change_word", "stamp": leader.stamp})
        drawn.append(leader.view.word)
        evening.command("end_match")
        evening.restart()
    assert sorted(drawn[:8]) == sorted(drawn[8:]) == deck
    assert drawn[7] != drawn[8]


def test_the_deck_keeps_to_the_chosen_language_category_and_difficulty(evening):
    evening.open("insider")
    evening.command("choose_deck", language="cs", categories=["food"], difficulties=["hard"])
    with pytest.raises(Refusal, match="at least one category"):
        evening.command("choose_deck", language="cs", categories=[], difficulties=["hard"])
    evening.start()
    word = evening.seats[evening.host.public.leader].view.word
    assert [(w.category, w.difficulty) for w in builtin_deck("cs") if w.text == word] == [
        ("food", "hard")
    ]


def test_a_pause_does_not_count_towards_the_time_of_the_guess(evening):
    evening.open("insider")
    evening.start()
    evening.command("carry_on")
    evening.wait(10)
    evening.command("pause", paused=True)
    evening.wait(400)
    evening.command("pause", paused=False)
    evening.wait(5)
    evening.command("guessed", player="ABC"[evening.host.public.leader - 1])
    assert evening.host.time_left.left == 300
    evening.command("end_match")
    assert load(evening.folder).insider["guess_seconds"].tolist() == [15]


def test_each_game_keeps_its_settings_and_none_change_in_mid_match(evening):
    evening.open("insider", word_changes=5)
    evening.command("switch_game", game="rozvrat")
    evening.command("switch_game", game="insider")
    evening.start()
    with pytest.raises(Refusal, match="between matches"):
        evening.command("change_settings", settings={"word_changes": 1})
    assert evening.host.public.settings.word_changes == 5


def test_zasvecenec_can_never_be_uncovered(evening):
    evening.open("insider")
    console = evening.rooms.console(evening.host.lobby.code, evening.host.open_console())
    evening.start()
    with pytest.raises(Refusal):
        evening.command("uncover", uncovered=True)
    assert (evening.host.view.word, console.view.word) == (None, None)


def test_a_leaver_who_returns_in_mid_match_does_not_get_the_seat_or_its_secrets(evening):
    evening.open("rozvrat", "ABCD")
    evening.start()
    evening.seats[0].submit({"type": "leave"})
    with pytest.raises(Refusal, match="has that nickname"):
        evening.command("rename_player", player_id=evening.seats[1].player_id, name="a")
    back = evening.rooms.seat(evening.host.join("a"))
    assert (back.player.name, back.seat, back.view.seat, back.options) == ("A", None, None, ())


def test_bots_never_start_alone(evening):
    evening.open("rozvrat", "")
    for _ in range(3):
        evening.command("add_bot", bot="casual")
    evening.wait(20)
    assert evening.host.phase == "lobby"
    evening.tokens = [evening.host.join("A")]
    evening.start()
    assert evening.host.running


def test_a_request_for_a_seat_expires(evening):
    evening.open("insider")
    token = evening.host.ask(evening.seats[0].player_id)
    number = evening.host.request_of(token).number
    evening.wait(301)
    with pytest.raises(Refusal, match="expired"):
        evening.command("answer_request", number=number, approve=True)
    assert evening.rooms.seat(token) is None


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_a_demo_plays_by_itself_and_stops_for_a_visitor(evening, game):
    evening.host = evening.rooms.open_demo(game)
    while evening.host.lobby.matches < 2:
        evening.wait(1)
        assert evening.now < 3600
    evening.tokens = [evening.host.join("Visitor")]
    evening.start()
    assert evening.seats[0].view.seat == 4
    assert load(evening.folder).matches["simulated"].tolist() == [True, True]

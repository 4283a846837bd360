"""What Zasvěcenec's screens say, where it once was false or misleading."""

import re

import pytest

from hiddenroles import load
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import board_prompt
from tests.support.insider_walk import InsiderTable
from tests.support.rooms import phone_text

BOTH = {"traitor": True, "false_trail": True}


@pytest.fixture
def table(tmp_path):
    table = InsiderTable(tmp_path)
    yield table
    table.rooms.close()


def board(table, language="en"):
    return board_prompt(table.host, translator(language)).text.replace("\N{NO-BREAK SPACE}", " ")


def card(table, role):
    return phone_text(table.with_role(role), "secret")


def test_once_the_traitor_is_the_discard_nobody_doubts_the_insider(table):
    table.deal(4, "traitor", **BOTH)
    table.guess("civilian")
    assert "So there is an Insider" in board(table)
    for kind, fields in ("proceed", {}), ("end_discussion", {}), ("hands", {"majority": False}):
        table.do(kind, **fields)
        for text in board(table), *map(phone_text, table.seats):
            assert not re.search("may be no Insider|a choice too|If there is none", text)
            assert table.host.phase == "hands_vote" or "an Insider for sure" in text


@pytest.mark.parametrize("trail", [False, True])
def test_with_a_traitor_nobody_is_told_to_unmask_the_insider(table, trail):
    table.open("insider", traitor=True, false_trail=trail)
    lobby = phone_text(table.seats[0])
    table.deal(4, "civilian" if trail else "", traitor=True, false_trail=trail)
    for text in lobby, card(table, "civilian"):
        assert "not give the Insider away" in text
        assert not re.search("unmask|narrows things down|too exact", text)
    assert "helps the Insider hide" not in card(table, "leader")


@pytest.mark.parametrize("trail", [False, True])
@pytest.mark.parametrize(
    ("traitor", "guesser", "readers"),
    [
        (False, "civilian", ["leader", "civilian"]),
        (True, "civilian", ["leader", "civilian", "traitor"]),
        (True, "", ["leader", "civilian", "insider"]),
    ],
)
def test_a_card_knows_of_a_right_nobody_with_the_false_trail(
    table, trail, traitor, guesser, readers
):
    table.deal(4, "civilian" if trail else "", traitor=traitor, false_trail=trail)
    table.guess(guesser)
    assert ["“Nobody”" in card(table, role) for role in readers] == [trail] * len(readers)


def test_the_hint_after_a_timeout_describes_the_traitor(table):
    table.deal(traitor=True)
    table.guess("")
    for move in "proceed", "end_discussion":
        table.do(move)
        assert all("Who changed the topic" in phone_text(seat, "turn") for seat in table.seats)


def test_only_those_who_vote_are_warned_and_of_both_mistakes(table):
    table.deal()
    table.guess("civilian")
    table.go_to_the_vote()
    assert "You do not vote" in phone_text(table.guesser, "main")
    assert phone_text(table.guesser, "turn") == ""
    assert "accuses a Civilian, or lets the Insider go" in phone_text(table.leader, "turn")


@pytest.mark.parametrize(
    ("traitor", "guesser", "english", "czech"),
    [
        (False, "civilian", "The group says that there is no Insider.", "žádný Zasvěcenec nehraje"),
        (True, "civilian", "The Traitor says that there is no Insider.", "Podle Zrádce žádný"),
        (True, "", "The group says that there is no Traitor.", "žádný Zrádce nehraje"),
    ],
)
def test_a_pick_of_nobody_is_a_sentence_of_its_own(table, traitor, guesser, english, czech):
    table.deal(4, "civilian", traitor=traitor, false_trail=True)
    table.guess(guesser)
    table.go_to_the_vote()
    if not traitor:
        table.show_hands(False)
    table.pick("nobody")
    assert english in board(table)
    assert czech in board(table, "cs")
    assert "Nikdo" not in board(table, "cs")


def test_nobody_is_no_nickname_in_a_tie_or_a_lot(table):
    table.deal(4, "civilian", voting="phones", **BOTH)
    table.guess("")
    table.go_to_the_vote()
    table.do("carry_on")
    assert ", možnost „Nikdo“." in board(table, "cs")
    table.rng.draws_last = True
    table.do("carry_on")
    assert board(table, "cs").startswith("Los padl na možnost „Nikdo“.")


def test_the_only_suspect_among_three_is_not_told_to_vote(table):
    table.deal(3, voting="phones")
    table.guess("civilian")
    table.go_to_the_vote()
    assert "A Yes counts as a raised hand." in board(table)
    table.show_hands(False)
    insider = table.with_role("insider")
    assert f"Only {insider.player.name} is left" in phone_text(insider, "main")
    assert not re.search("Everyone votes|a tie", phone_text(insider, "main"))


def test_no_card_calls_for_questions_once_the_sand_has_run_out(table):
    table.deal(traitor=True)
    table.do("carry_on")
    table.wait(1)
    for role in "civilian", "insider", "traitor":
        assert "The questions are over" in card(table, role)
        assert not re.search("Ask|Steer", card(table, role))


def test_nobody_waits_for_a_leader_who_sits_out(table):
    table.deal(traitor=True, voting="phones")
    table.do("sit_out", table.leader, away=True)
    table.do("carry_on")
    table.wait(1)
    assert "Unless the host taps in a guess" in board(table)
    table.do("not_guessed")
    table.go_to_the_vote()
    assert "the host taps in" not in phone_text(table.with_role("civilian"))


@pytest.mark.parametrize(
    ("guesser", "reason"),
    [("", "not guessed in time"), ("civilian", "discarded role would have won")],
)
def test_the_result_says_why_everyone_loses(table, guesser, reason):
    table.deal(4, "insider", false_trail=True)
    table.guess(guesser)
    if guesser:
        table.go_to_the_vote()
        table.show_hands(True)
        table.do("reveal")
    assert re.search(f"Everyone loses [^.]*{reason}", phone_text(table.leader, "main"))


def test_a_traitor_who_guesses_has_not_found_the_word_and_cannot_get_votes(table):
    table.deal(traitor=True, voting="phones")
    table.guess("traitor")
    table.go_to_the_vote()
    table.pick("insider")
    table.do("reveal")
    assert "Votes against you" not in phone_text(table.guesser)
    assert "Votes against you: 1" in phone_text(table.with_role("insider"))
    assert (
        "Knows the word all along" in load(table.folder).match(table.host.lobby.match_id).debrief()
    )


def test_each_tap_of_the_host_that_shows_a_secret_says_so_first(table):
    def questions():
        menu = table.host.menu(translator("en")).main
        taps = next(item for item in menu if item.label == "Tap for the Leader").items
        return {item.label: (item.items or [item])[0].question for item in (*menu, *taps)}

    table.deal()
    table.do("carry_on")
    table.wait(1)
    assert "Everyone then sees it" in questions()["The word is guessed"]
    assert all("ends the match" in questions()[label] for label in ("Not guessed", "Carry on"))
    table.guess("civilian")
    table.go_to_the_vote()
    for label in "Majority", "No majority", "Carry on":
        assert "sees the guesser's card" in questions()[label]
    assert "ends the match" in questions()["Skip to the reveal"]
    table.show_hands(True)
    for label in "Turn all the cards", "Carry on":
        assert "ends the match" in questions()[label]


def test_the_lobby_promises_no_change_of_a_custom_word(table):
    table.open("insider", custom_word=True, word_changes=5)
    assert "swap the word" not in phone_text(table.seats[0])


@pytest.mark.parametrize(
    ("settings", "untrue"),
    [
        ({"traitor": True}, "catch the helper"),
        ({"traitor": True}, "everyone loses, even the Insider"),
        ({"traitor": True}, "Vote 1"),
        ({"false_trail": True}, "One of you knows it"),
        ({"voting": "phones"}, "You vote with real hands"),
        ({"voting": "phones"}, "skip straight to the cards"),
        ({"word_changes": 0}, "can draw another"),
    ],
)
def test_a_rooms_rules_leave_out_what_its_options_undo(server, settings, untrue):
    def text(**settings):
        room = server.open_room("insider", **settings)
        return server.request("GET", f"/rules/insider?room={room.code}&lang=en").text

    assert untrue in text()
    assert untrue not in text(**settings)


def test_the_slides_offer_no_nobody_where_there_must_be_an_insider(server):
    room = server.open_room("insider", **BOTH)
    page = server.request("GET", f"/slides/insider?room={room.code}&lang=en").text
    (slide,) = (part for part in page.split("<section") if "Guessed, and no Traitor?" in part)
    assert "Nobody" not in slide
    assert "The Insider is on your side" not in page

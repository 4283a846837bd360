"""What Zasvěcenec's screens offer and say with typed questions."""

import re
from html import unescape

import pytest

from hiddenroles import load
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from tests.support.insider_walk import InsiderTable, menu_texts
from tests.support.rooms import phone_text

EN = translator("en")


@pytest.fixture
def table(tmp_path):
    table = InsiderTable(tmp_path)
    table.deal(questions="typed")
    table.command("carry_on")
    yield table
    table.rooms.close()


def offered(seat, text, language="en", is_unclear=False):
    screen = PhoneScreen(seat, language)
    screen.suggest_for(text, is_unclear)
    labels = re.findall(r">([^<]+)(?:</bdi>)?</button>", screen.frame()["regions"]["suggestions"])
    return [*map(unescape, labels)]


@pytest.mark.parametrize(
    ("language", "text", "first"),
    [
        ("cs", "je to ziv", "Je to živé?"),
        ("cs", "DA SE TO JIST", "Dá se to jíst?"),
        ("en", "is it made of mtal", "Is it made of metal?"),
        ("en", "fly", "Can it fly?"),
        ("en", "", "Is it alive?"),
        ("en", "Is it a", "Is it alive?"),
    ],
)
def test_the_nearest_question_comes_first(table, language, text, first):
    assert offered(table.with_role("civilian"), text, language)[0] == first


@pytest.mark.parametrize(
    ("text", "guesses"),
    [
        ("Is it a cup of tea?", ["Guess: cup of tea"]),
        ("Je to Šmoula?", ["Guess: Šmoula"]),
        ("smurf", ["Guess: smurf"]),
        ("does it fl", []),
        ("is it made of jelly", []),
        ("je to v tovarne", []),
        ("Is it a black hole?", ["Guess: black hole"]),
        ("Is it alive?", []),
        ("???", []),
    ],
)
def test_a_guess_is_offered_for_what_could_be_a_word(table, text, guesses):
    labels = offered(table.with_role("civilian"), text)
    assert [label for label in labels if label.startswith("Guess")] == guesses


def test_a_text_that_was_turned_down_gets_the_nearest_question_but_no_far_second(table):
    seat = table.with_role("civilian")
    slip, far = (offered(seat, text, is_unclear=True) for text in ("is it a vegtable", "xq zzw"))
    assert [label for label in slip if label.endswith("?")] == ["Is it a vegetable?"]
    assert far[0].endswith("?")


def test_the_hosts_menu_can_strike_but_the_options_do_not_list_it(table):
    table.play(table.with_role("civilian"), "ask", text="Rude words?")
    menu = table.host.menu(EN)
    assert "Strike a question" in menu_texts(menu.main)
    assert {command["type"] for command in menu.commands()} & {"strike", "answer"} == {"answer"}


def test_what_is_asked_or_plainly_follows_is_not_offered(table):
    seat = table.with_role("civilian")
    assert {"Is it alive?", "Is it an object?"} <= set(offered(seat, ""))
    table.play(table.with_role("insider"), "ask", text="je to zive")
    assert "Is it alive?" not in offered(seat, "") + offered(seat, "is it aliv")
    table.play(table.leader, "answer", answer="yes")
    assert "Is it an object?" not in offered(seat, "")
    assert "Is it an object?" in offered(seat, "objec")


def test_the_insider_is_offered_what_a_civilian_is(table):
    insider, civilian = table.with_role("insider"), table.with_role("civilian")
    word = insider.view.word
    for text in "", word[:3], word, f"Is it {word}?":
        assert offered(insider, text) == offered(civilian, text) != []
    assert phone_text(insider, "main", "status") == phone_text(civilian, "main", "status")


def test_a_struck_question_shows_nowhere(table):
    rude, other = table.with_role("civilian"), table.with_role("insider")
    for seat, text in (rude, "Rude words?"), (other, "Polite words?"):
        table.play(seat, "ask", text=text)
        table.play(table.leader, "answer", answer="no")
    table.command("guessed", player=other.player.name)
    table.play(other, "suspect", player=rude.player.name, number=1)

    def screens():
        menu = " ".join(menu_texts(table.host.menu(EN).main))
        return [draw_board(table.host, EN)[0], menu, *map(phone_text, table.seats)]

    assert all("Rude words" in text for text in screens())
    table.command("strike", number=1)
    shown = screens()
    table.command("end_match")
    shown.append(load(table.folder).match(table.host.lobby.match_id).debrief())
    assert all("Polite words" in text and "Rude words" not in text for text in shown)


def test_the_last_open_guess_warns_that_a_no_ends_the_match(table):
    for role in "civilian", "insider":
        table.play(table.with_role(role), "guess", text=f"not-{role}")
    table.wait(1)
    assert "guesses that came in time still count" in phone_text(table.with_role("civilian"))
    warned = []
    for _ in range(2):
        page = PhoneScreen(table.leader, "en").frame()["regions"]["main"]
        warned.append("Everyone then loses" in page)
        table.play(table.leader, "answer", answer="no")
    assert warned == [False, True]

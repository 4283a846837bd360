"""A room's title, and what the host and the players are told of a match that is given up."""

import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games import GAMES
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import draw_board, spoken_prompt
from tests.support.rooms import phone_text

_ = translator("en")


def question_of(evening, kind):
    menu = evening.host.menu(_)
    items = (*menu.main, *menu.room)
    return next(item.question for item in items if item.command == {"type": kind})


def test_a_title_changes_at_any_time_and_outlasts_a_restart(evening):
    evening.open("rozvrat")
    code = evening.host.lobby.code
    assert phone_text(evening.seats[0], "tab") == f"{code} · Rozvrat"
    evening.start()
    evening.command("change_room", title="  7.B,   <b>window</b> ")
    evening.command("change_room", locked=True)
    evening.restart()
    assert phone_text(evening.seats[0], "tab") == "7.B, <b>window</b> · Rozvrat"
    evening.command("change_room", title=" ")
    assert phone_text(evening.seats[0], "tab") == f"{code} · Rozvrat"


@pytest.mark.parametrize(("title", "cause"), [("x" * 61, "at most 60"), ("a\nb", "line breaks")])
def test_a_bad_title_is_refused_and_the_old_one_stays(evening, title, cause):
    evening.open("rozvrat")
    evening.command("change_room", title="7.B")
    with pytest.raises(Refusal, match=cause):
        evening.command("change_room", title=title)
    assert evening.host.lobby.title == "7.B"


def test_closing_warns_only_of_a_match_that_would_be_recorded(evening):
    evening.open("rozvrat")
    assert "abandoned" not in question_of(evening, "close")
    evening.command("practise")
    assert "abandoned" not in question_of(evening, "close")
    evening.command("end_match")
    evening.start()
    assert "A match is running" in question_of(evening, "close")
    assert "count as abandoned" in question_of(evening, "close")
    assert "count as abandoned" in question_of(evening, "end_match")


@pytest.mark.parametrize("game", ["insider", "rozvrat"])
def test_no_screen_tells_an_abandoned_match_as_a_result(evening, game):
    evening.open(game)
    screens = [evening.host]
    if GAMES[game].has_console:
        screens.append(evening.rooms.console(evening.host.lobby.code, evening.host.open_console()))
    evening.start()
    evening.command("end_match")
    told = [draw_board(screen, _)[0] for screen in screens]
    for text in (*told, *map(phone_text, evening.seats), spoken_prompt(evening.host, _)):
        assert "The match is abandoned" in text
        assert not any(words in text for words in ("A draw", "is void", "do not win"))

import pytest
from bokeh.embed import file_html

from hiddenroles import charts
from hiddenroles.debrief.page import debrief_page
from hiddenroles.games.insider.rules.messages import Reveal
from tests.support.debriefs import crowded_evening
from tests.support.matches import InsiderPlay
from tools.pages import expect_chart, scrollbars

# For each name, its type's size in pixels, and whether all of it is on the screen.
NAMES_SHOWN = """(names) => names.map((name) => [
  parseFloat(getComputedStyle(name).fontSize),
  name.scrollWidth <= name.clientWidth && name.getBoundingClientRect().bottom < innerHeight,
])"""
NAMES_SIZE = "parseFloat(Bokeh.documents[0].roots()[0].left[0].major_label_text_font_size)"


def insider(seed):
    play = InsiderPlay(4, seed)
    play.to_vote(play.insider).show_hands(seed % 3 > 0)
    if play.phase == "insider_vote":
        play.accuse(play.civilians[0])
    play.do(play.leader, Reveal())
    return play


@pytest.mark.parametrize(("people", "pixels"), [(20, 26), (40, 20)])
def test_the_evening_of_a_crowd_fits_a_projector_in_large_type(devices, people, pixels):
    names, evening = crowded_evening(people, insider)
    page = devices.open("projector")
    page.set_content(debrief_page(evening[-1], evening, "en", bokeh_url="data:,"))
    page.get_by_role("tab", name="Evening").click()
    board = page.locator(".scoreboard").first
    assert sorted(board.locator("bdi").all_inner_texts()) == names
    wins = list(map(int, board.locator("li b").all_inner_texts()))
    assert wins == sorted(wins, reverse=True)
    assert sum(wins) == sum(len(match.match.referee.outcome.winners) for match in evening)
    for size, is_whole in board.locator(".player").evaluate_all(NAMES_SHOWN):
        assert size >= pixels
        assert is_whole
    assert page.locator(".by-role bdi").all_inner_texts() == ["Leader", "Insider", "Civilian"]
    assert scrollbars(page) == []


def test_a_notebooks_chart_of_a_crowd_grows_taller_and_keeps_its_type(devices):
    plot = charts.wins_by_player(crowded_evening(40, insider)[1])
    page = devices.open("projector")
    page.set_content(file_html(plot, "inline"))
    expect_chart(page)
    assert 15 <= page.evaluate(NAMES_SIZE) <= 0.8 * plot.height / 40

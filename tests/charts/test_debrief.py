import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from hiddenroles.debrief.page import debrief_page, review_part
from hiddenroles.debrief.review.slot import with_review
from hiddenroles.engine.messages import EVERYONE, GAME_MASTER, Abandoned
from hiddenroles.games.insider.rules import messages as insider
from hiddenroles.games.rozvrat.rules import messages as rozvrat
from tests.support.debriefs import played_by, recorded
from tests.support.matches import SAVE, A, B, C, InsiderPlay, RozvratPlay, attack, snoop
from tests.support.typed_matches import ask, finish, typed
from tools.pages import expect_chart

HOSTILE = [
    "<img src=x class=x>",
    "</script><i class=x>",
    "$$x$$ @name $x",
    "\"'{{7*7}}<!--",
    "&lt;",
]
HOSTILE_WORD = "<u class=x>$$y$$"

# Where the first mark that has hover details is, on the page.
FIRST_MARK = """(box) => {
  const view = Bokeh.index.roots.find((root) => box.contains(root.el));
  const [marks] = view.model.toolbar.tools[0].renderers;
  const glyph = view.views.find_one(marks).glyph;
  const [x, y] = glyph.sxs ? [glyph.sxs.get(0)[1], glyph.sys.get(0)[1]] : glyph.scenterxy(0);
  const corner = view.el.getBoundingClientRect();
  return [corner.x + x, corner.y + y];
}"""


def rozvrat_match():
    play = RozvratPlay(5, first_strike=True)
    play.gather(A, B, 2)
    play.round({A: snoop(B)})
    play.round({A: attack(B)}, dice=[17])
    play.round({B: attack(C)}, dice=[20])
    return recorded(play)


def insider_match():
    play = InsiderPlay(voting="phones", custom_word=True)
    play.do(play.leader, insider.SetWord(HOSTILE_WORD))
    play.to_questions().do(play.leader, insider.Answer("no", play.insider), seconds=9)
    play.do(play.leader, insider.Guessed(play.civilians[0]), seconds=20)
    play.time_up()
    play.show_hands(False)
    play.accuse(play.insider)
    play.do(play.leader, insider.Reveal())
    return recorded(play)


def typed_match():
    play = typed()
    ask(play, play.civilians[0], HOSTILE[0], "no")
    ask(play, play.civilians[1], "Is it alive?", "yes")
    ask(play, play.insider, "Is it a pet?", "yes")
    claims = [(play.insider, insider.Suspect(play.civilians[0], 1))]
    return recorded(finish(play, play.civilians[0], claims))


@pytest.fixture
def open_offline(browser, tmp_path):
    """Opens a match's file, and in the end fails on any script error or request."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 720})
    page, path, faults = context.new_page(), tmp_path / "debrief.html", []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("request", lambda asked: asked.url != path.as_uri() and faults.append(asked.url))

    def open_match(match, reviewed=False):
        review = review_part(match, "en") if reviewed and match.header.game.review else None
        path.write_text(with_review(debrief_page(match, [], "en"), review), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_match
    context.close()
    assert faults == []


def shown_panel(page):
    panel = page.get_by_role("tabpanel")
    expect(panel).to_have_attribute("aria-busy", "false", timeout=30_000)
    return panel


@pytest.mark.parametrize(
    ("match", "tabs"),
    [
        (rozvrat_match, "result belief rounds secrets tactics attempts review replay evening"),
        (insider_match, "result timeline answers votes replay evening"),
        (typed_match, "result steered claims timeline answers replay"),
    ],
)
def test_every_tab_opens_offline_and_hostile_names_stay_text(open_offline, match, tabs):
    page = open_offline(played_by(HOSTILE, match()), reviewed=True)
    hovered = ""
    for tab in tabs.split():
        panel = shown_panel(page)
        assert panel.get_attribute("id") == tab
        for box in panel.locator(".chart").all():
            expect_chart(box)
            page.mouse.move(*box.evaluate(FIRST_MARK), steps=2)
            hovered += page.locator(".bk-tooltip-content:visible").first.inner_text()
            assert page.locator(".x").count() == 0
            page.mouse.move(0, 0)
            expect(page.locator(".bk-tooltip-content:visible")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollHeight") == 720
        page.keyboard.press("ArrowRight")
    assert page.locator(".x").count() == 0
    assert page.locator("fieldset bdi").all_text_contents() == HOSTILE
    assert HOSTILE[0] in hovered or HOSTILE[1] in hovered


def test_the_slider_the_play_button_and_the_viewer_picker_work(open_offline):
    page = open_offline(rozvrat_match())
    held = "Math.max(...Bokeh.documents.at(-1).get_model_by_name('cells').data.number)"
    shown_panel(page)
    page.get_by_role("tab", name="Rounds").click()
    panel = shown_panel(page)
    expect(panel).to_contain_text("Cyril is out.")
    panel.get_by_role("slider").fill("0")
    assert page.evaluate(held) == 1
    page.clock.install()
    panel.get_by_role("button", name="Play").click()
    page.clock.run_for(10_000)
    expect(panel.locator("output")).to_have_text("Round 5")
    expect(panel.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")
    assert page.evaluate(held) == 2

    page.get_by_role("tab", name="Replay").click()
    log = shown_panel(page).locator(".log")
    expect(log).to_contain_text("Save stopped 1 ST")
    page.locator("fieldset label", has_text="Anna").click()
    expect(log).to_contain_text("Anna: Roll: 17")
    expect(log).not_to_contain_text("Save stopped")
    expect(log).not_to_contain_text("Roll: 20")


# The gaps in pixels between the headings of a chart's columns, level or slanted.
HEADING_GAPS = """(box) => {
  const view = Bokeh.index.roots.find((root) => box.contains(root.el));
  const axis = view.views.find_one(view.model.above[0]), [xs] = axis.tick_coords.major;
  const texts = axis.compute_labels(xs);
  texts.visuals = axis.visuals.major_label_text.values();
  const labels = texts.items.map((label) => label._size());
  const step = view.frame.x_scale.compute(xs[1]) - view.frame.x_scale.compute(xs[0]);
  const lean = Math.abs(Math.sin(view.model.above[0].major_label_orientation)) || 0;
  return labels.slice(1).map(({ width, height }, before) =>
    lean ? step * lean - height : step - (width + labels[before].width) / 2);
}"""
# The centre of each success, and the size of its mark, in pixels.
SUCCESSES = """(box) => {
  const view = Bokeh.index.roots.find((root) => box.contains(root.el));
  const [marks] = view.model.toolbar.tools.at(-1).renderers;
  return [[...view.views.find_one(marks).glyph.sx], marks.glyph.size.value];
}"""


def test_twelve_wide_names_and_eleven_successes_in_a_round_stay_legible(open_offline):
    play = RozvratPlay(12, max_dice=1)
    ring = {seat: attack((seat + 1) % 12) for seat in play.players}
    play.round({seat: snoop(choice.target) for seat, choice in ring.items()})
    play.round(ring, dice=[3] * 12, times=4)
    play.round(ring, dice=[20] * 11 + [3])
    page = open_offline(played_by([f"{'W' * 18}{n:02}" for n in range(12)], recorded(play)))
    page.get_by_role("tab", name="Tactics").click()
    assert min(shown_panel(page).locator(".chart").last.evaluate(HEADING_GAPS)) > 4
    page.get_by_role("tab", name="Attempts").click()
    centres, size = shown_panel(page).locator(".chart").evaluate(SUCCESSES)
    assert len(centres) == 11
    assert size > 40
    assert min(right - left for left, right in pairwise(centres)) > 0.6 * size  # A diamond's width.


def tabs_of(play):
    page = debrief_page(recorded(play), [], "en", bokeh_url="/bokeh.js")
    assert '<script src="/bokeh.js">' in page
    assert len(page) < 200_000
    return re.findall(r'<section id="(\w+)"', page), page


def test_a_match_that_is_void_before_its_word_has_little_to_show():
    play = InsiderPlay(custom_word=True)
    play.leave(A)
    tabs, page = tabs_of(play)
    assert tabs == ["result", "timeline", "replay"]
    assert "<h1>The match is void</h1>" in page


def test_a_table_match_whose_only_round_was_undone_shows_nothing_of_it():
    play = RozvratPlay(mode="table")
    for seat, choice in {A: attack(B), B: SAVE, C: SAVE}.items():
        play.do(GAME_MASTER, rozvrat.Enter(seat, choice))
    for move in (rozvrat.Roll(A, (20,)), rozvrat.Resolve(), rozvrat.UndoRound()):
        play.do(GAME_MASTER, move)
    play.abort()
    tabs, page = tabs_of(play)
    assert tabs == ["result", "replay", "evening"]
    assert "Roll: 20" not in page
    assert "out in round" not in page


@pytest.mark.parametrize("begin", [RozvratPlay, InsiderPlay])
def test_an_abandoned_match_says_so_and_is_neither_a_draw_nor_void(begin):
    play = begin()
    play.match.adopt([(EVERYONE, Abandoned())])
    play.abort()
    _tabs, page = tabs_of(play)
    assert "<h1>The match is abandoned</h1>" in page
    assert "<p>The host has ended the match. An abandoned match counts for nobody.</p>" in page
    assert page.count("The host has ended the match.") == 2  # The replay's last line is the other.
    assert not re.search("A draw|is void", page)


def test_the_belief_headline_names_the_count_that_cost_a_rozvrat():
    match = rozvrat_match()
    page = debrief_page(match, [match], "en", bokeh_url="/bokeh.js")
    assert "<h1>Anna counts 3 ST and really holds 2.</h1>" in page
    assert "A roll of 17 looks like enough. The Rozvrat needs 18, and fails." in page
    assert "Round 3 · Save stops 1 ST" in page
    assert '"1 / 1"' in page  # The match is in the evening once.

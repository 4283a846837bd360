"""The debrief can be read and worked by touch, on a phone and on a tablet."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from hiddenroles.debrief.page import debrief_page, review_part
from hiddenroles.debrief.review.slot import with_review
from hiddenroles.games.rozvrat.rules.messages import Noted, Predicted
from tests.charts.test_debrief import HOSTILE, insider_match, rozvrat_match, shown_panel
from tests.conftest import skip_or_fail
from tests.support.debriefs import played_by, recorded, simulated
from tests.support.typed_matches import long_match
from tests.web.test_look import AXE
from tools.evening import LONG_NAMES, NAMES
from tools.pages import expect_chart
from tools.server import until

TOUCH = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
SIZES = [(320, 568), (640, 360), (768, 1024), (360, 640)]
# The later rows and lines are like the first ones, and slow to check.
RUN_AXE = """axe.run(
  { exclude: [".log article ~ *", ".row:nth-of-type(n + 5)", ".list li:nth-child(n + 5)"] },
  { resultTypes: ["violations"] },
)"""

# What is wrong with the page as it is laid out, word by word.
FAULTS = r"""(width) => {
  const faults = [], labels = [], range = new Range();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, box = text.parentElement;
    if (!text.data.trim() || !box.checkVisibility() || box.closest(".play")) continue;
    if (parseFloat(getComputedStyle(box).fontSize) < 11) faults.push(`small: ${text.data}`);
    for (const word of text.data.matchAll(/[\p{L}\d]+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const [place, ...rest] = range.getClientRects();
      if (rest.some((piece) => piece.top > place.top + 4)) faults.push(`broken: ${word}`);
      if (place.left < 0 || place.right > width) faults.push(`outside: ${word}`);
      if (box.closest(".rows") && !box.closest(".told")) labels.push([word[0], place]);
    }
  }
  labels.forEach(([word, a], at) => labels.slice(0, at).forEach(([other, b]) => {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    if (across > 0.5 && down > 4) faults.push(`overlap: ${word} ${other}`);
  }));
  for (const box of document.querySelectorAll("html, nav, .box, .list, .headline"))
    if (box.scrollWidth > Math.min(width, box.clientWidth + 1)) faults.push(`wide: ${box.tagName}`);
  for (const target of document.querySelectorAll("a, button, input, select, summary")) {
    const { width, height } = target.getBoundingClientRect();
    if (width && Math.min(width, height) < 43.5) faults.push(`target: ${target.outerHTML}`);
  }
  return faults;
}"""


@pytest.fixture
def open_file(devices):
    def open_match(match, lang="en", reviewed=False, **options):
        review = review_part(match, lang) if reviewed and match.header.game.review else None
        html = with_review(debrief_page(match, [], lang), review)
        page = devices.open("phone", **TOUCH | options)
        page.route("**", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto("http://file.test:1/debrief.html")
        return page

    return open_match


def open_tab(page, name):
    page.locator(f"[aria-controls={name}]").tap()
    return shown_panel(page)


def twelve_at_rozvrat():
    match = played_by(LONG_NAMES, simulated("rozvrat", 12, bots="casual", round_cap=20)[0])
    first, *rest = match.entries
    asides = [
        first._replace(audience=(0,), event=Noted(0, 1, 1, "theirs", 12)),
        first._replace(audience="referee", event=Predicted("id", LONG_NAMES[0], 1, "wins", 1, 12)),
    ]
    return replace(match, entries=[first, *asides, *rest])


def twelve_at_zasvecenec():
    matches = simulated("insider", 12, matches=4, voting="phones")
    return played_by(LONG_NAMES, max(matches, key=lambda match: len(match.match.referee.ballots)))


def long_words_at_zasvecenec():
    return played_by(["Nejneobhospodařovaný", "Ed", *LONG_NAMES[:3]], insider_match())


def sixty_typed_questions():
    return played_by(LONG_NAMES, recorded(long_match()))


@pytest.mark.parametrize(
    "match",
    [twelve_at_rozvrat, twelve_at_zasvecenec, long_words_at_zasvecenec, sixty_typed_questions],
)
def test_every_czech_tab_fits_a_small_screen_and_passes_axe(open_file, match):
    if not AXE.exists():
        skip_or_fail("axe-core is missing.")
    page = open_file(match(), "cs", reviewed=True)
    page.add_script_tag(path=AXE)
    for tab in page.get_by_role("tab").all():
        tab.tap()
        panel = shown_panel(page)
        for chart in panel.locator("figure").all():
            expect(chart.locator(".row").first).to_be_visible()
        panel.locator("details:first-of-type").evaluate_all("all => all.map(d => d.open = true)")
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise(requestAnimationFrame)")
            assert page.evaluate(FAULTS, width) == [], (tab.inner_text(), width)
        faults = page.evaluate(RUN_AXE)["violations"]
        serious = [f for f in faults if f["impact"] in ("serious", "critical")]
        assert [(f["id"], f["nodes"][0]["html"]) for f in serious] == []


def test_a_tap_tells_what_a_hover_does_and_a_drag_scrolls(open_file):
    page = open_file(played_by(HOSTILE, rozvrat_match()))
    row = open_tab(page, "belief").locator(".row").first
    expect(row.locator(".told")).to_be_hidden()
    row.tap()
    for told in f"Whose secrets {HOSTILE[1]}", "ST 2 · Really held", "Lost in rounds 3":
        expect(row.get_by_text(told)).to_be_visible()
    held, saved = (bar.bounding_box()["width"] for bar in row.locator(".bar").all())
    assert held == pytest.approx(2 * saved, abs=1)
    assert page.locator(".x").count() == 0

    row.locator("summary").tap()
    top, session = row.bounding_box()["y"], page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5]):
        finger = {"x": 180, "y": top + 30 - 25 * step}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(lambda: row.bounding_box()["y"] < top - 50)
    expect(row.locator(".told")).to_be_hidden()


def test_the_rounds_the_secrets_and_the_replay_follow_a_finger(open_file):
    page = open_file(rozvrat_match())
    panel = open_tab(page, "rounds")
    whose = panel.locator(".row").nth(1)
    whose.tap()
    expect(whose.locator(".cell")).to_have_text(["2", "0", "0", "0"])
    for _ in range(4):
        panel.get_by_role("button", name="A step back").tap()
    expect(panel.locator("output")).to_have_text("Round 1")
    expect(whose.locator(".cell")).to_have_text(["1", "0", "0", "0"])
    expect(whose.get_by_role("listitem").first).to_have_text("Who holds them AnnaST 1")

    page.get_by_role("button", name="Secrets").tap()
    line = shown_panel(page).locator(".row", has_text="Anna")
    expect(line.locator(".note")).to_have_text("2 ST")
    line.locator(".curve").tap(position={"x": 60, "y": 10})
    expect(shown_panel(page).locator("output")).to_have_text("Round 1")
    expect(line.locator(".note")).to_have_text("1 ST")

    panel = open_tab(page, "replay")
    expect(panel.locator(".log")).to_contain_text("Save stopped 1 ST")
    panel.get_by_role("combobox").select_option("Anna")
    expect(panel.locator(".log")).not_to_contain_text("Save stopped")


def test_a_large_tablet_that_is_turned_gets_the_figures_and_their_tooltips(open_file):
    page = open_file(rozvrat_match(), viewport={"width": 1024, "height": 1366})
    panel = open_tab(page, "rounds")
    panel.get_by_role("slider").fill("0")
    page.set_viewport_size({"width": 1366, "height": 1024})
    canvas = expect_chart(panel)
    shown_panel(page)
    held = "Math.max(...Bokeh.documents.at(-1).get_model_by_name('cells').data.number)"
    assert page.evaluate(held) == 1
    box = canvas.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] * 0.9, box["y"] + box["height"] * 0.4)
    expect(page.locator(".bk-tooltip-content:visible")).to_contain_text("Who holds them")


@pytest.fixture
def ended(server):
    room = server.open_room("rozvrat", NAMES, round_cap=1).start()
    room.everyone_plays("save")
    return room


def test_a_phone_loads_the_page_alone_and_can_go_back(server, devices, ended):
    url = f"{server.url}/debrief/{ended.code}"
    phone = devices.open("phone", url, **TOUCH)
    open_tab(phone, "rounds")
    expect(phone.get_by_role("link")).to_have_count(0)
    assert [each for each in devices.requested if "part=review" not in each] == [url]
    phone.goto(f"{url}?back=1&lang=cs")
    shown_panel(phone)
    assert phone.evaluate(FAULTS, 360) == []
    phone.get_by_role("link", name="Zpět").tap()
    expect(phone).to_have_url(f"{server.url}/j/{ended.code}")


def test_the_framing_page_turns_the_tabs(server, devices, ended):
    page = devices.open("projector", f"{server.url}/debrief/{ended.code}")
    page.evaluate("""() => new Promise((onload) => document.body.replaceChildren(
        Object.assign(document.createElement("iframe"), { src: location.href, onload })))""")
    frame = page.frame_locator("iframe")
    page.evaluate("frames[0].postMessage({tab: 'belief'})")
    expect(frame.get_by_role("tab", selected=True)).to_have_text("Belief and truth")
    page.evaluate("[{tab: 'none'}, null, 'replay', {}].forEach((m) => frames[0].postMessage(m))")
    page.frames[1].evaluate("""() => new Promise((heard) => {
        addEventListener("message", ({ data }) => data?.tab === "replay" && heard());
        postMessage({ tab: "replay" });
    })""")  # Not from the parent.
    assert shown_panel(frame).get_attribute("id") == "belief"

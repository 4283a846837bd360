"""How to play: the slides follow the settings, fit their time and their box, and open on phones."""

import html
from itertools import product

import pytest
from playwright.sync_api import expect

from hiddenroles.games import GAMES
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.web.assets import component_style
from hiddenroles.web.templating import render
from tests.support.numbers import EDGES, ODD
from tests.web.test_look import audit, phone  # noqa: F401

ON_OFF = False, True
# Each number is tried at its longest.
VARIED = {
    "insider": {
        "traitor": ON_OFF, "false_trail": ON_OFF, "custom_word": ON_OFF, "leaders_in_turn": ON_OFF,
        "voting": ("table", "phones"), "word_changes": (0, 20),
        "question_seconds": (300, 3599), "discussion_seconds": (300, 3599),
    },
    "rozvrat": {
        "mode": ("phones", "table"), "first_strike": ON_OFF, "instant_sabotage": ON_OFF,
        "open_table": ON_OFF, "news": ON_OFF, "ghosts": ON_OFF, "round_seconds": (None, 3599),
        "round_cap": (None, 10_000), "leaks_from": (None, 10_000),
    },
}  # fmt: skip
PARTY = {"first_strike": True, "leaks_from": 15, "news": True, "ghosts": True}
SECONDS = 90
SPOKEN_LETTERS_A_SECOND, READ_WORDS_A_SECOND = 13, 4

MISFITS = """() => [...document.querySelectorAll(".slide")].flatMap((slide) => {
    const box = (element) => element.getBoundingClientRect();
    const within = (inner, outer) => inner.left >= outer.left - 1 && inner.top >= outer.top - 1
        && inner.right <= outer.right + 1 && inner.bottom <= outer.bottom + 1;
    const art = slide.querySelector(".art"), words = slide.querySelector(".slide-words");
    const { a: scale, e: left, f: top } = art.getScreenCTM();
    const frame = new DOMRect(left, top, 720 * scale, 480 * scale);
    return [
        ![...words.children].every((line) => within(box(line), box(slide.parentNode))) && "words",
        box(words).bottom > box(slide.querySelector(".slide-dots")).top && "dots",
        frame.height < box(slide.parentNode).height / 2 && "small picture",
        ...[...art.querySelectorAll("text")]
            .map((text) => !within(box(text), frame) && text.textContent),
    ].filter(Boolean).map((fault) => `${slide.querySelector("h2").textContent}: ${fault}`);
})"""


def slides_of(name, language="en", **settings):
    game = GAMES[name]
    return game.slides(game.rules.settings(**settings), translator(language))


def said(name, **settings):
    slides = slides_of(name, **settings)
    return " ".join(line for slide in slides for line in (slide.title, slide.text, *slide.notes))


def drawn(name, language, settings, slides, number):
    game = GAMES[name]
    return render(
        "board/slide.html", language, game, slide=slides[number - 1], number=number,
        count=len(slides), settings=game.rules.settings(**settings),
    )  # fmt: skip


def pictures(name, **settings):
    slides = slides_of(name, **settings)
    pages = (drawn(name, "en", settings, slides, n + 1) for n in range(len(slides)))
    return "".join(page[page.index("<svg") : page.index("</svg>")] for page in pages)


def combinations(name):
    found = [dict(zip(VARIED[name], each, strict=True)) for each in product(*VARIED[name].values())]
    if name == "rozvrat":  # With all else on, the slides are at their most and their fullest.
        found += [found[-1] | numbers for numbers in (ODD, *EDGES)]
    return found


@pytest.mark.parametrize(
    ("name", "settings"), [("insider", {}), ("rozvrat", {}), ("rozvrat", PARTY)]
)
def test_the_usual_games_take_six_slides(name, settings):
    assert len(slides_of(name, **settings)) == 6


@pytest.mark.parametrize("name", VARIED)
def test_every_slide_can_be_heard_and_read_in_its_share_of_the_time(name):
    for settings in combinations(name):
        czech, english = (slides_of(name, language, **settings) for language in ("cs", "en"))
        assert 6 <= len(czech) == len(english) <= 8
        share = SECONDS / len(czech)
        for slide in czech + english:
            assert len(slide.title + slide.text) <= share * SPOKEN_LETTERS_A_SECOND
            words = " ".join([slide.title, slide.text, *slide.notes]).split()
            assert len(words) <= share * READ_WORDS_A_SECOND, slide.title


@pytest.mark.parametrize(
    ("name", "settings", "phrase", "in_picture"),
    [
        ("insider", {"traitor": True}, "The Traitor knows the word", True),
        ("insider", {"false_trail": True}, "may be no Insider", True),
        ("insider", {"custom_word": True}, "makes up a secret word", True),
        ("insider", {"voting": "phones"}, "Vote on phones", True),
        ("insider", {"question_seconds": 60}, "Don't know. You have 1 minute.", True),
        ("insider", {"discussion_seconds": 90}, "could be. You have 90 seconds.", True),
        ("insider", {"word_changes": 5}, "swap the word 5 times", False),
        ("insider", {"leaders_in_turn": True}, "take turns", False),
        ("rozvrat", {"mode": "table"}, "Close your eyes", True),
        ("rozvrat", {"first_strike": True}, "The first to do it wins", True),
        ("rozvrat", {"leaks_from": 12}, "from round 12", True),
        ("rozvrat", {"round_cap": 30}, "after round 30", True),
        ("rozvrat", {"round_seconds": 45}, "45 seconds", True),
        ("rozvrat", {"instant_sabotage": True}, "block at once", True),
        ("rozvrat", {"open_table": True}, "The big screen shows", True),
        ("rozvrat", {"news": True}, "makes the news", True),
        ("rozvrat", {"ghosts": True}, "ghosts do not talk", True),
    ],
)
def test_a_setting_shows_only_when_it_is_on(name, settings, phrase, in_picture):
    assert phrase in said(name, **settings)
    assert phrase not in said(name)
    assert (pictures(name, **settings) != pictures(name)) == in_picture


@pytest.mark.parametrize(
    ("name", "settings", "spoiler", "phrase"),
    [
        ("insider", {}, {"traitor": True}, "If time runs out, everyone loses"),
        ("insider", {}, {"traitor": True}, "is the guesser the Insider"),
        ("insider", {}, {"false_trail": True}, "There is an Insider"),
        ("insider", {}, {"custom_word": True}, "swap the word"),
        ("insider", {}, {"word_changes": 0}, "swap the word"),
        ("insider", {"traitor": True}, {"false_trail": True}, "Otherwise the Traitor does"),
        ("insider", {"traitor": True}, {"voting": "phones"}, "points"),
        ("rozvrat", {}, {"first_strike": True}, "last one left"),
        ("rozvrat", {}, {"open_table": True}, "Nobody tells you"),
        ("rozvrat", {}, {"instant_sabotage": True}, "next round"),
        ("rozvrat", {}, {"mode": "table"}, "phone"),
        ("rozvrat", {"ghosts": True}, {"first_strike": True}, "ghost"),
        ("rozvrat", {"ghosts": True}, {"mode": "table"}, "ghost"),
        ("rozvrat", {"news": True}, {"open_table": True}, "stays unknown"),
        ("rozvrat", {"round_seconds": 45}, {"mode": "table"}, "45 seconds"),
        ("rozvrat", {"leaks_from": 15}, {"round_cap": 14}, "Leaks"),
    ],
)
def test_what_another_setting_makes_untrue_is_not_said(name, settings, spoiler, phrase):
    assert phrase in said(name, **settings)
    assert phrase not in said(name, **settings, **spoiler)


def test_rozvrats_numbers_are_the_rule_texts():
    for phrase in "is 5%, plus 5%", "2 ST if you roll 5 or more", "up to 4", "1 ST weaker":
        assert phrase in said("rozvrat")
    for label in ">16+<", ">25%<":  # The text's example, with 4 ST.
        assert label in pictures("rozvrat")


@pytest.mark.parametrize("name", VARIED)
def test_every_slide_fits_a_projector_and_an_upright_tablet(devices, name):
    pages = {}
    for settings, language in product(combinations(name), LANGUAGES):
        slides = slides_of(name, language, **settings)
        for number, slide in enumerate(slides, 1):
            if (key := (repr(slide), len(slides))) not in pages:
                pages[key] = drawn(name, language, settings, slides, number)
    style = component_style("base.css", "board.css", "slides.css")
    stages = "".join(f'<div><div id="stage">{page}</div></div>' for page in pages.values())
    screen = devices.open("projector", reduced_motion="reduce")
    screen.set_content(f'<!doctype html><style>{style}</style><div id="app">{stages}</div>')
    for width, height, screen_height in (77, 33, 45), (51, 40, 72):
        screen.add_style_tag(
            content="#app { --rem: 16px; font-family: var(--font); container-type: size; }"
            f"#app {{ width: {width}rem; height: {screen_height}rem; }}"
            f"#app > div {{ width: {width}rem; height: {height}rem; }}"
        )
        assert screen.evaluate(MISFITS) == []
    assert screen.evaluate("document.getAnimations().length") == 0


def test_a_phone_reads_the_rooms_slides_and_finds_its_way_back(server, phone):  # noqa: F811
    room = server.open_room("rozvrat", ["Ada"], round_cap=30)
    phone.goto(f"{server.url}/rules/current?room={room.code}")
    phone.get_by_role("link", name="How to play").click()
    titles = [slide.title for slide in slides_of("rozvrat", round_cap=30)]
    expect(phone.locator("main h2")).to_contain_text(titles)
    expect(phone.get_by_text("No winner after round 30?")).to_be_visible()
    expect(phone.get_by_role("link", name="Back to the game")).to_have_attribute(
        "href", f"/j/{room.code}"
    )
    audit(phone)
    phone.get_by_role("link", name="Česky").click()
    expect(phone.locator("html[lang=cs] main")).to_contain_text("30")
    phone.locator("main a").last.click()
    phone.wait_for_url(f"**/rules/rozvrat?room={room.code}")
    audit(phone, f"{server.url}/slides/insider")


def test_only_the_rooms_own_game_takes_its_settings(server):
    room = server.open_room("insider", traitor=True)

    def page(path):
        return html.unescape(server.request("GET", f"/slides/{path}&lang=en").text)

    assert "Beware of the Traitor" in page(f"current?room={room.code}")
    assert "Beware of the Traitor" not in page("insider?room=")
    assert "Topple them all" in page(f"rozvrat?room={room.code}")


@pytest.mark.parametrize("path", ["chess", "current", "insider?room=NONE"])
def test_an_unknown_game_or_room_is_refused_as_on_the_rules_page(server, path):
    slides, rules = (server.request("GET", f"/{page}/{path}") for page in ("slides", "rules"))
    assert slides.status == rules.status in (400, 404)


def test_other_pages_load_none_of_it(server):
    for bundle in "phone.css", "phone.js":
        assert ".slide" not in server.request("GET", f"/assets/{bundle}").text

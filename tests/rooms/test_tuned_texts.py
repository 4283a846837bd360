"""Every page follows Rozvrat's numbers, and no number of the book is left in a text."""

import re
from html import unescape
from random import Random

import pytest

from hiddenroles import load
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.templating import render
from tests.rooms.test_true_texts import Loaded, play_round, rozvrat
from tests.support.numbers import EDGES, ODD
from tests.support.rooms import phone_text

A_NUMBER = re.compile(r"\d ?(ST|%)|\b[56]\b(?!\.)|four|čtyř")
# What no setting changes: a plain Snoop, a Steal, a leak, the table's size and the die's faces.
FIXED = re.compile(
    r"^(Gain|Získáte) 1 ST\.$|1 ST na soupeře|Vezmete někomu|o 1 ST (méně|z těch)"
    r"|[Ll]eak|[Úú]nik|each round begins|každého kola|3 (to|až) 6|^[56]( \w+)?$"
)


def sentences(html):
    html = re.sub(r"<(style|script)\b.*?</\1>", "", html, flags=re.DOTALL)
    asked = " <p>".join(re.findall('data-confirm="([^"]*)', html))
    text = re.sub("<[^>]*>", "\n", re.sub(r"</?b(di)?\b[^>]*>", "", f"{html}<p>{asked}"))
    lines = re.split(r"\n|(?<=[a-zT)][.?]) ", unescape(text).replace("\N{NO-BREAK SPACE}", " "))
    return {" ".join(line.split()) for line in lines} - {""}


def teaching(evening, language):
    """The rules page and every slide, with its picture."""
    game, settings = evening.host.game, evening.host.lobby.settings
    pages = [render(f"game/rules.{language}.html", language, game, settings=settings, lobby=None)]
    slides = game.slides(settings, translator(language))
    for number, slide in enumerate(slides, 1):
        shown = {"slide": slide, "number": number, "count": len(slides), "settings": settings}
        pages.append(render("board/slide.html", language, game, **shown))
    return pages


def screens(evening, language):
    phone = PhoneScreen(evening.seats[0], language).frame()["regions"].values()
    return [*phone, draw_board(evening.host, translator(language))[0]]


def at_the_console(evening, language, numbers):
    evening.open("rozvrat", mode="table", **numbers)
    console = evening.rooms.console(evening.host.lobby.code, evening.host.open_console())
    evening.command("start_at_table")
    evening.wait(3)
    choices = {"type": "snoop", "target": 1, "risky": True}, {"type": "save"}, {"type": "save"}
    for seat, choice in enumerate(choices):
        console.submit({"type": "enter", "player": seat, "choice": choice, "stamp": console.stamp})
    return draw_board(console, translator(language))[:2]


def everything_said(evening, language, numbers):
    """Before any die is rolled: a practice round and its lesson, four rounds, and a table."""
    evening.rng = Loaded(0)
    evening.open("rozvrat", **numbers)
    pages = teaching(evening, language) + screens(evening, language)
    evening.command("practise")
    pages += screens(evening, language)
    play_round(evening, [], A={"kind": "rozvrat", "target": "B"})
    for _ in range(3):
        pages += screens(evening, language)
        evening.command("turn_scene", by=1)
    for open_table in True, False:
        rozvrat(evening, "ABC", open_table=open_table, **numbers)
        for _ in range(4):
            pages += screens(evening, language)
            play_round(evening, [])
    return sentences("<p>".join([*pages, *at_the_console(evening, language, numbers)]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_sentence_keeps_a_number_of_the_book(evening, language):
    book, odd = (everything_said(evening, language, numbers) for numbers in ({}, ODD))
    assert len([each for each in book - odd if A_NUMBER.search(each)]) > 15
    kept = [each for each in book & odd if A_NUMBER.search(each) and not FIXED.search(each)]
    assert kept == []


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        (
            "en",
            "10%, and 15% more for each ST|5 ST on 3 or more|two rounds on 3 or more|4 ST weaker"
            "|and need 3 or more|with 4 ST of everyone to start|starts with 4 ST of everyone"
            "|You start with 3 ST|From 6 ST up|up to 8|0.8% with 8 dice|you really have 1 more"
            "|Most dice: 8|(book: 4)",
        ),
        (
            "cs",
            "10 % a dalších 15 % za ST|padne aspoň 3, máte 5 ST|o 4 ST slabší|potřebuje aspoň 3"
            "|Začínáte se 3 ST|Od 6 ST vyjde|0,8 % při 8 kostkách|z toho máte jen 1",
        ),
    ],
)
def test_the_pages_state_the_rooms_numbers(evening, language, phrases):
    said = " ".join(everything_said(evening, language, ODD))
    assert [phrase for phrase in phrases.split("|") if phrase not in said] == []


@pytest.mark.parametrize(
    ("numbers", "untrue", "instead"),
    [
        (
            {"save_strength": 0},
            r"\d ST weaker|ST less|A Save or|fends off|weakens",
            "stops nothing",
        ),
        (
            {"max_dice": 1},
            "adds a die|one more die|is harder|much harder|target harder",
            "no harder",
        ),
        ({"base_faces": 20}, "% more|likelier|adds a die|is harder|lowers that", "cannot fail"),
        ({"risky_needs": 6}, "[56] or more", "2 ST on a 6"),
    ],
)
def test_what_a_number_makes_untrue_is_not_said(evening, numbers, untrue, instead):
    book, tuned = (" ".join(everything_said(evening, "en", each)) for each in ({}, numbers))
    assert all(re.search(phrase, book) for phrase in untrue.split("|"))
    assert re.findall(untrue, tuned) == []
    assert instead in tuned


def test_the_slides_and_the_rules_give_only_possible_chances_at_the_edges(evening):
    for numbers in EDGES:
        evening.open("rozvrat", "", **numbers)
        for language in LANGUAGES:
            said = " ".join(sentences("".join(teaching(evening, language))))
            shares = [float(n.replace(",", ".")) for n in re.findall(r"(-?[\d.,]+) ?%", said)]
            assert 0 < min(shares) <= max(shares) <= 100, numbers


def test_a_phone_judges_a_risk_by_the_rooms_number(evening):
    a, b, _c = rozvrat(evening, "ABC", risky_needs=3)
    risk = {"kind": "snoop", "target": "C", "risky": True}
    play_round(evening, [3, 2], A=risk, B=risk)
    assert "the risk pays off" in phone_text(a, "secret")
    assert "the risk does not pay off" in phone_text(b, "secret")


def test_eight_dice_are_typed_at_the_console_and_reach_the_news_and_the_record(evening):
    evening.rng = Random(0)
    evening.open("rozvrat", mode="table", max_dice=8, news=True)
    console = evening.rooms.console(evening.host.lobby.code, evening.host.open_console())
    evening.command("start_at_table")
    evening.wait(3)

    def send(kind, **fields):
        console.submit({"type": kind, "stamp": console.stamp, **fields})

    for count in 1, 2, 3, 4, 5, 6, 7, 8, 8:
        for seat, choice in enumerate([{"type": "rozvrat", "target": 1}, *[{"type": "save"}] * 2]):
            send("enter", player=seat, choice=choice)
        assert draw_board(console, translator("en"))[0].count('name="dice"') == count
        send("roll", player=0, dice=list(range(11, 11 + count)))
        send("resolve")
    assert "Roll: 11, 12, 13, 14, 15, 16, 17, 18." in phone_text(evening.seats[2])
    assert {str(n) for n in range(11, 19)} <= sentences(screens(evening, "en")[-1])
    evening.command("end_match")
    assert load(evening.folder).actions.chance.min() == pytest.approx(0.05**8, rel=1e-4, abs=0)

"""Rozvrat's pages are true for the room's settings, and mark house rules and nicknames."""

import re
from html import unescape

import pytest

from hiddenroles.games.rozvrat import GAME
from hiddenroles.i18n import LANGUAGES, translator
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from hiddenroles.web.templating import render
from tests.rooms.test_true_texts import play_round, rozvrat
from tests.rooms.test_tuned_texts import teaching
from tests.support.rooms import phone_text

PARTY = GAME.presets["party"].settings
MISSED = "your choice did not arrive in time, so you played Save"


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def stage(evening, language="en"):
    return draw_board(evening.host, translator(language))[0]


def rules_page(evening, language="en"):
    lobby = evening.host.lobby
    return text_of(render("phone/rules.html", language, GAME, settings=lobby.settings, lobby=lobby))


@pytest.mark.parametrize(
    ("settings", "untrue"),
    [
        ({"first_strike": True}, "last state standing|Outlast|vydrží jako poslední|zůstane posled"),
        ({"news": True}, "the others' failed attempts|komu útok nevyšel"),
        ({"instant_sabotage": True}, "block in the next round|od příštího kola"),
        ({"open_table": True}, "Nobody shows you|Only a See would|nikdo neukáže|leda akcí See"),
        ({"ghosts": True}, "only what is public|jen to, co všichni"),
    ],
)
def test_the_rules_page_drops_what_a_house_rule_replaces(evening, settings, untrue):
    def said(**given):
        evening.open("rozvrat", "", **given)
        return " ".join(rules_page(evening, language) for language in LANGUAGES)

    book, changed = said(), said(**settings)
    assert [phrase for phrase in untrue.split("|") if phrase not in book] == []
    assert re.findall(untrue, changed) == []


def test_a_party_marks_its_house_rules_wherever_it_teaches_them(evening):
    evening.open("rozvrat", **PARTY)
    assert "The first successful Rozvrat wins the match. house rule" in rules_page(evening)
    assert "Notes house rule" in rules_page(evening)
    for rule in "First strike", "Leaks from round: 15", "News":
        assert f"{rule}. house rule" in phone_text(evening.seats[0], "main")
    evening.start()
    assert "house rule Your own count of ST" in phone_text(evening.seats[0], "main")


def test_the_slides_mark_the_pad_and_every_house_rule_that_is_on():
    def marked(**settings):
        slides = GAME.slides(GAME.rules.settings(**settings), translator("en"))
        return {note for slide in slides for note in slide.notes if "(house rule)" in note}

    assert marked() == {"Keep a tally in your phone's private Notes. (house rule)"}
    for name, setting in GAME.settings.items():
        if setting.about.house_rule:
            assert marked(**{name: setting.numbers[-1] if setting.numbers else True}) - marked()


def test_no_preset_has_a_setting_without_effect():
    for preset in GAME.presets.values():
        assert not preset.settings.keys() & set(GAME.rules.settings(**preset.settings).idle)


@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        (PARTY, {"ghosts": True}),
        ({"mode": "table"}, {"ghosts": True, "round_seconds": 30}),
        ({"round_cap": 1}, {"leaks_from": 2, "ghosts": True}),
    ],
)
def test_a_stored_room_advertises_no_setting_without_effect(evening, settings, idle):
    def said(**given):
        evening.open("rozvrat", **given)
        evening.restart()
        in_use = [item.style for item in evening.host.menu(translator("en")).presets]
        pages = [stage(evening), rules_page(evening), phone_text(evening.seats[0], "main")]
        text = text_of(" ".join(pages + teaching(evening, "en")))
        return in_use, text.replace(evening.host.lobby.code, "")

    assert said(**settings, **idle) == said(**settings)


def test_no_hint_says_to_count_at_an_open_table(evening):
    seat = rozvrat(evening, open_table=True)[0]
    for _ in range(4):
        assert "count" not in phone_text(seat, "turn")
        play_round(evening, [])


def test_only_who_missed_the_round_is_told_even_if_it_was_their_last(evening):
    a, b, c, d = rozvrat(evening, round_seconds=5, base_faces=20, round_cap=2)
    evening.command("sit_out", player="D", away=True)
    evening.play(a, "rozvrat", target="B")
    evening.wait(5)
    assert [f"Round 1: {MISSED}" in phone_text(s, "main") for s in (a, b, c, d)] == [0, 1, 1, 0]
    evening.play(c, "save")
    evening.wait(5)
    assert a.phase == "finished"
    assert f"Round 2: {MISSED}" in phone_text(a, "main")
    assert [MISSED in phone_text(seat, "main") for seat in (b, c, d)] == [False] * 3


def test_the_reveal_says_when_and_of_whom_the_miscount_was(evening):
    rozvrat(evening, round_cap=2)
    play_round(evening, [], A={"kind": "snoop", "target": "C"})
    play_round(evening, [])
    evening.command("stop_showing")
    told = "The worst miscount · Round 1, target: C. A counts 1 ST and really holds 0."
    assert told in text_of(stage(evening))


def test_nicknames_that_stand_alone_are_not_to_be_translated(evening):
    seats = rozvrat(evening, base_faces=20, ghosts=True, open_table=True)
    play_round(evening, [], A={"kind": "rozvrat", "target": "B"})
    evening.play(seats[1], "become_ghost")
    ghost = PhoneScreen(seats[1], "en").frame()["regions"]
    for html in stage(evening), ghost["secret"]:
        own = re.sub('<span class="name .*?</bdi>', "", html)
        assert set(re.findall("<bdi[^>]*>", own)) == {'<bdi translate="no">'}

"""Czech typography, lengths of time, and the alphabet."""

import re
from html import unescape

import pytest

from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.narration.belief import percent
from hiddenroles.i18n import translator
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.i18n.typography import bind_spaces_in_template
from tests.support.rooms import Evening, phone_text

_ = translator("cs")
LOOSE = re.compile(r"(?<![\w-])[aikosuvz] |\d %", re.IGNORECASE)


def shown(text):
    return text.replace("\N{NO-BREAK SPACE}", "~")


def test_a_message_binds_its_own_prepositions_and_leaves_a_nickname_alone():
    told = _("You are out in round {round}. Attacker: {names}", round=16, names="Jan z {round}")
    assert shown(told) == "Váš stát padl v~16.~kole. Může za to Jan z {round}."
    assert (
        shown(_.plural("{n} word in the deck", "{n} words in the deck", 2)) == "2 slova v~balíčku"
    )
    assert "~" not in shown(translator("en")("Take a risk?"))


@pytest.mark.parametrize(
    ("number", "words"), [(1, "v~1."), (4, "ve~4."), (7, "v~7."), (23, "ve~23.")]
)
def test_a_preposition_suits_the_number_after_it(number, words):
    assert words in shown(_("You leave in round {round}.", round=number))


def test_a_templates_tags_and_expressions_keep_their_spaces():
    source = """<a class="x a b" {{ 1 > a }} d="M0 0 v 2">{% if a or b %}a v {{ " k " }} 5 %</a>"""
    bound = source.replace("a v {{", "a~v~{{").replace("5 %<", "5~%<")
    assert shown(bind_spaces_in_template(source)) == bound


@pytest.mark.parametrize("game", GAMES)
def test_no_line_of_the_rules_can_end_in_a_one_letter_word(server, game):
    page = server.request("GET", f"/rules/{game}?lang=cs").text
    prose = unescape(re.sub("<[^>]*>", "", page[page.index("<main") : page.index("</main>")]))
    assert len(prose) > 4000
    assert LOOSE.findall(prose) == []


@pytest.mark.parametrize(("share", "text"), [(0.13, "13~%"), (0.0025, "0,3~%"), (1, "100~%")])
def test_a_chance_has_a_space_before_its_sign(share, text):
    assert shown(percent(share, _)) == text


@pytest.mark.parametrize(
    ("seconds", "czech", "english"),
    [
        (60, "60~sekund", "60 seconds"),
        (180, "3~minuty", "3 minutes"),
        (300, "5~minut", "5 minutes"),
        (150, "2~minuty 30~sekund", "2 minutes 30 seconds"),
    ],
)
def test_a_time_is_told_in_words(seconds, czech, english):
    assert (shown(_.duration(seconds)), translator("en").duration(seconds)) == (czech, english)


def test_a_phone_tells_minutes_and_puts_a_verb_beside_each_action(tmp_path):
    evening = Evening(tmp_path)
    evening.open("insider", question_seconds=420)
    assert "Čas na otázky: 7 minut." in phone_text(evening.seats[0], language="cs")
    evening.open("rozvrat")
    evening.start()
    text = phone_text(evening.seats[0], language="cs")
    evening.rooms.close()
    assert "Snoop slídit" in text
    assert "Rozvrat útočit" in text


def test_names_sort_by_the_czech_alphabet():
    names = "7 Ada Áda adam Cyril Čenda Ďáblík Dana Hynek Chrudoš Iva Rudolf Řehoř Šárka Zora Žofie"
    assert sorted(set(names.split()), key=alphabetical) == names.split()

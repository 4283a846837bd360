"""The Czech catalogue is complete, and no text gets past it.

After adding or changing a message, run this from the checkout's root:

    python -m tools.catalogue

Then fill in each empty `msgstr` of the files `cs.po`. Address players as "vy", never
decline a nickname, and give no player a gender. Type plain spaces: the no-break ones are added.
"""

import re
from html.parser import HTMLParser
from string import Formatter

import pytest
from jinja2 import Environment, nodes

from hiddenroles.i18n import translator
from tools.catalogue import PACKAGE, czech, extracted

SHOWN_ATTRIBUTES = {"alt", "aria-label", "data-confirm", "data-label", "placeholder", "title"}
SAME_IN_BOTH = {"hiddenroles", "ST"}
# Paths, query parameters, and the attributes that a macro or a block puts into a tag.
NOT_WORDS = re.compile(r"[/&]\w+[/=]|data-\w+")


@pytest.fixture(scope="module")
def used():
    return {message.id for found in extracted().values() for message in found if message.id}


@pytest.fixture(scope="module")
def entries():
    return [message for catalogue in czech().values() for message in catalogue if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_every_message_is_translated(used, entries):
    assert used - {entry.id for entry in entries if all(forms(entry.string))} == set()


def test_no_translation_is_fuzzy(entries):
    assert [entry.id for entry in entries if entry.fuzzy] == []


def test_no_entry_is_obsolete(used, entries):
    assert {entry.id for entry in entries} - used == set()
    assert not any(catalogue.obsolete for catalogue in czech().values())


def test_a_message_that_only_one_game_uses_lies_in_its_folder():
    def ids(catalogues):
        return {path: {message.id for message in each} for path, each in catalogues.items()}

    assert ids(czech()) == ids(extracted())


def test_translations_keep_their_placeholders(entries):
    assert [
        text
        for entry in entries
        for text in forms(entry.string)
        if text and placeholders(text) != placeholders(forms(entry.id)[-1])
    ] == []


@pytest.mark.parametrize(
    "text", ["0 hráčů", "1 hráč", "2 hráči", "4 hráči", "5 hráčů", "12 hráčů", "22 hráčů"]
)
def test_czech_has_three_plural_forms(text):
    assert translator("cs").plural("{n} player", "{n} players", int(text.split()[0])) == text


class ShownText(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts = []

    def handle_starttag(self, tag, attrs):
        self.texts += [value for name, value in attrs if name in SHOWN_ATTRIBUTES and value]

    def handle_data(self, data):
        if not self.cdata_elem:  # A script or a style.
            self.texts.append(data)


def literal_output(node):
    """What a piece of a template prints by itself, without a call or a variable."""
    match node:
        case nodes.TemplateData():
            return node.data
        case nodes.Const(value=str()):
            return node.value
        case nodes.CondExpr():
            return f"{literal_output(node.expr1)} {literal_output(node.expr2)}"
        case nodes.Concat():
            return "".join(map(literal_output, node.nodes))
    return " "


def untranslated_words(template):
    outputs = Environment().parse(template).find_all(nodes.Output)
    page = ShownText()
    page.feed("".join(literal_output(node) for output in outputs for node in output.nodes))
    page.close()
    text = NOT_WORDS.sub(" ", " ".join(page.texts))
    return set(re.findall(r"\b[^\W\d]{2,}\b", text)) - SAME_IN_BOTH


def test_templates_show_no_text_that_bypasses_translation():
    # The rules pages are written once for each language.
    paths = [p for p in PACKAGE.rglob("*.html") if not p.name.endswith((".cs.html", ".en.html"))]
    found = {str(path): untranslated_words(path.read_text("utf-8")) for path in paths}
    assert found
    assert {path: words for path, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "template",
    [
        '<p class="lead">{{ _("Fine") }} Oops</p>',
        "{% if on %}<input placeholder='Oops'>{% endif %}",
        '<b>{{ _("Fine") if on else "Oops" }}</b><script>fine()</script>',
        "{% macro label() %}{{ 'Oops ' ~ name }}{% endmacro %}",
    ],
)
def test_bypassing_text_is_noticed(template):
    assert untranslated_words(template) == {"Oops"}

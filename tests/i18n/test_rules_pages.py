"""The rules are written three times: in Czech, in English, and in the manual."""

import re
from pathlib import Path

import msgspec
import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import read_settings
from hiddenroles.games import GAMES
from hiddenroles.i18n import translator

MANUAL = Path(__file__).parents[2] / "docs" / "analysis" / "rules.md"
MARKS = ("ruling", "house rule", "on in this room")


def page(server, game, language, **settings):
    room = server.open_room(game, **settings)
    reply = server.request("GET", f"/rules/{game}?room={room.code}&lang={language}")
    assert reply.status == 200
    return reply.text.replace("\N{NO-BREAK SPACE}", " ")


def outline(html, language):
    marks = {translator(language)(mark): mark for mark in MARKS}
    found = re.findall(r'<(h2|li|p)\b|<span class="tag[^>]*>([^<]+)', html)
    return [element or marks[tag] for element, tag in found]


@pytest.mark.parametrize("game", GAMES)
def test_both_languages_have_the_same_points_and_marks(server, game):
    czech, english = (outline(page(server, game, lang), lang) for lang in ("cs", "en"))
    assert czech == english
    assert {"ruling", "house rule"} <= set(english)


@pytest.mark.parametrize(
    ("game", "setting", "value", "english", "czech"),
    [
        ("insider", "traitor", True, "Traitor", "Zrádce"),
        ("insider", "false_trail", True, "False trail", "Falešná stopa"),
        ("insider", "custom_word", True, "Custom word", "Vlastní slovo"),
        ("insider", "voting", "phones", "Voting on phones", "Hlasování v telefonech"),
        ("insider", "leaders_in_turn", True, "Leaders in turn", "Vedoucí se střídají"),
        ("rozvrat", "mode", "table", "At the table", "U stolu"),
        ("rozvrat", "first_strike", True, "First strike", "První úder"),
        ("rozvrat", "leaks_from", 15, "Leaks", "Úniky"),
        ("rozvrat", "round_cap", 30, "Round limit", "Limit kol"),
        ("rozvrat", "round_seconds", 45, "Round timer", "Čas na kolo"),
        ("rozvrat", "instant_sabotage", True, "Instant Sabotage", "Okamžitá Sabotage"),
        ("rozvrat", "open_table", True, "Open table", "Odkrytá tabulka"),
        ("rozvrat", "news", True, "News", "Zprávy"),
        ("rozvrat", "ghosts", True, "Ghosts", "Duchové"),
    ],
)
def test_an_option_is_marked_only_when_it_is_on(server, game, setting, value, english, czech):
    for language, title in ("en", english), ("cs", czech):
        marked = re.compile(rf"<(h2|li).*{title}.*{translator(language)('on in this room')}")
        assert marked.search(page(server, game, language, **{setting: value}))
        assert not marked.search(page(server, game, language))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_manual_gives_each_settings_default_and_range(game):
    manual = MANUAL.read_text("utf-8")
    for name, default in msgspec.structs.asdict(game.rules.settings()).items():
        with pytest.raises(Refusal) as refused:
            read_settings(game.rules.settings, {name: []})
        shown = msgspec.json.encode(default).decode().strip('"')
        assert f"| `{name}` | `{shown}` | {refused.value.values['valid']} |" in manual

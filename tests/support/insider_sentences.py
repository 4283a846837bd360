"""Lists each of Zasvěcenec's sentences once, with its Czech and where it shows.

Run as a module, it rewrites the list in the tests of the games.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.messages.extract import extract_from_dir

from hiddenroles.games.insider import GAME
from hiddenroles.web.templating import render
from tests.support.insider_walk import (
    GAMES_TESTS,
    NAME,
    SECRET_FACTS,
    option_mixes,
    passages,
    walk,
)
from tools.catalogue import KEYWORDS, PACKAGE, czech, python_calls

LIST = GAMES_TESTS / "insider_sentences.txt"
HEADING = """\
Every sentence of Zasvěcenec, its Czech, and where it shows. Read each change against the rules.
To rewrite the list: python -m tests.support.insider_sentences

A line under a sentence names screens, and the facts that bring it there. “discard”, “guesser” and
“role” are the true cards, and the other facts are public. A “twist” is something unusual that has
just happened. The phone has the lobby and the result too, and the board's feed is the end of the
replay. The rules page comes last. The texts that all games share are left out.
"""
# Where two facts would explain a sentence equally well, the later one is named.
FACTS = (
    *SECRET_FACTS, "twist", "players", "awaited", "has spoken", "turned", "majority", "winners",
    "pick", "changes", "in turn", "poll", "custom word", "Traitor is", "word", "voting",
    "questions", "trail", "Traitor", "reader", "step",
)  # fmt: skip


@cache
def messages():
    """The files of the game that use each message. One with plural forms is a pair."""
    methods, files = [("**.py", python_calls), ("**.html", "jinja2")], defaultdict(set)
    folder = PACKAGE / "games" / "insider"
    for name, _, message, *_ in extract_from_dir(folder, methods, keywords=KEYWORDS):
        files[message].add(name)
    return files


def _forms(text):
    return (text,) if isinstance(text, str) else text


@cache
def _patterns():
    def pattern(form):
        parts = re.split(r"\{(\w+)\}", form)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = (f"(?:{NAME}|Nobody)" if p == "name" else "[^.?]+" for p in parts[1::2])
        return re.compile("".join(parts) + (r"(?!\S)" if form[-1] in ".?”" else "(?:$|[.:] ?)"))

    found = [(form, message) for message in messages() for form in _forms(message)]
    return [(pattern(form), message) for form, message in sorted(found, key=lambda f: -len(f[0]))]


@cache
def sentences_in(passage):
    """The game's messages in a passage, each with whether “Nobody” stands in it for a name."""
    for pattern, message in _patterns():
        if found := pattern.match(passage):
            names_nobody = "{name}" in message and "Nobody" in found[0]
            return [(message, names_nobody), *sentences_in(passage[found.end() :].strip())]
    rest = re.split(r"(?<=[.?]) | [·→] |[✓✗] ", passage, maxsplit=1)[1:]
    return sentences_in(rest[0]) if rest else []


class Screen:
    """The moments at which one screen was read. A set of them is the bits of a number."""

    def __init__(self):
        self.moments, self.shows = [], defaultdict(int)
        self._having = defaultdict(int)

    def add(self, facts, sentences):
        bit = 1 << len(self.moments)
        self.moments.append({name: str(facts.get(name, "none")) for name in FACTS})
        for fact in self.moments[-1].items():
            self._having[fact] |= bit
        for sentence in sentences:
            self.shows[sentence] |= bit

    def conditions(self, sentence):
        """Alternatives that hold at exactly the moments at which the sentence shows."""
        shown = left = self.shows[sentence]
        while left:
            condition = self._widest(left, shown)
            for name in FACTS:
                shorter = {other: values for other, values in condition.items() if other != name}
                condition = condition if self._matching(shorter) & ~shown else shorter
            left &= ~self._matching(condition)
            yield condition

    def _widest(self, wanted, allowed):
        """The values of each fact, for as many wanted moments as one condition can take in."""
        condition = dict.fromkeys(FACTS, frozenset())
        while wanted:
            first = wanted & -wanted
            facts = self.moments[first.bit_length() - 1]
            wider = {name: values | {facts[name]} for name, values in condition.items()}
            if (matching := self._matching(wider)) & ~allowed:
                wanted &= ~first
            else:
                condition, wanted = wider, wanted & ~matching
        return condition

    def _matching(self, condition):
        moments = (1 << len(self.moments)) - 1
        for name, values in condition.items():
            moments &= sum(self._having[name, value] for value in values)
        return moments


def screens_of(seen):
    """Each screen's sentences as pairs of English and Czech, the rules page's too."""
    known = {entry.id: entry.string for catalogue in czech().values() for entry in catalogue}

    def pair(message, names_nobody):
        english, other = _forms(message)[-1], " / ".join(dict.fromkeys(_forms(known[message])))
        if names_nobody:
            return english.replace("{name}", "Nobody"), other.replace("{name}", "Nikdo")
        return english, other

    screens = defaultdict(Screen)
    for (screen, *facts), texts in seen.items():
        found = [pair(*each) for text in sorted(texts) for each in sentences_in(text)]
        screens[screen].add(dict(facts), found)
    for settings, facts in option_mixes():
        pages = [
            render(f"game/rules.{lang}.html", lang, GAME, settings=settings)
            for lang in ("en", "cs")
        ]
        tagged = [re.sub(r'<span class="tag[^>]*>([^<]*)', r"[\1]", page) for page in pages]
        screens["rules"].add(
            facts, zip(*(passages(page, "a|b|span") for page in tagged), strict=True)
        )
    return screens


def _in_words(condition):
    facts = (f"{name} {'|'.join(sorted(values))}" for name, values in condition.items())
    return ", ".join(reversed([*facts])) or "always"


def listing(screens):
    places = defaultdict(lambda: defaultdict(list))
    for name, screen in screens.items():
        for sentence in screen.shows:
            for condition in screen.conditions(sentence):
                places[name == "rules", sentence][_in_words(condition)].append(name)
    entries = [HEADING]
    for (_, sentence), where in sorted(places.items()):
        lines = [f"    {', '.join(names)}: {condition}" for condition, names in where.items()]
        entries.append("\n".join([*sentence, *sorted(lines), ""]))
    return "\n".join(entries)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        LIST.write_text(listing(screens_of(walk(Path(folder)))), "utf-8")

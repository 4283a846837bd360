"""Finds the package's messages. Run as a module, it brings each `cs.po` up to date with them."""

import ast
from collections import defaultdict
from copy import deepcopy
from io import BytesIO
from itertools import chain
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po, write_po

import hiddenroles

PACKAGE = Path(hiddenroles.__file__).parent
SHARED = PACKAGE / "i18n" / "cs.po"
KEYWORDS = parse_keywords(["_", "N_", "plural:1,2", "Refusal:2", "not_among:2", "Notice"])
# Babel's own header has dates and a made-up team.
HEADER = rb"""msgid ""
msgstr ""
"Language: cs\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def python_calls(file, keywords, comment_tags, options):
    """Babel's own reader misses a call inside an f-string before Python 3.12."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name in keywords:
            texts = (arg.value if isinstance(arg, ast.Constant) else None for arg in call.args)
            yield call.lineno, name, tuple(texts), []


def extracted():
    """The messages that each catalogue should hold: a game's has those that only it uses."""
    methods = [("**.py", python_calls), ("**.html", "jinja2")]
    options = {"**.html": {"silent": "false"}}  # Or a broken template would lose its messages.
    homes = {}
    for name, _, message, *_ in extract_from_dir(PACKAGE, methods, options, KEYWORDS):
        parts = Path(name).parts
        in_a_game = parts[0] == "games" and len(parts) > 2
        home = PACKAGE.joinpath(*parts[:2], "cs.po") if in_a_game else SHARED
        homes[message] = home if homes.get(message, home) == home else SHARED
    found = defaultdict(Catalog)
    for message, home in homes.items():
        found[home].add(message)
    return found


def czech():
    """Each catalogue as it is, by its path."""
    paths = sorted(PACKAGE.rglob("cs.po"))
    return {path: read_po(BytesIO(path.read_bytes()), abort_invalid=True) for path in paths}


def update():
    """Add the new messages, drop the unused ones, and move the others with their translations."""
    known = Catalog(locale="cs")
    for message in chain(*czech().values()):
        if message.id:
            known[message.id] = message
    for path, wanted in extracted().items():
        catalogue = deepcopy(known)
        catalogue.update(wanted, no_fuzzy_matching=True)
        with path.open("wb") as file:
            file.write(HEADER)
            write_po(file, catalogue, width=100, omit_header=True, ignore_obsolete=True)


if __name__ == "__main__":
    update()

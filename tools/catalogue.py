"""Finds the package's messages. Run as a module, it brings `cs.po` up to date with them."""

import ast
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords
from babel.messages.pofile import read_po, write_po

import hiddenroles

PACKAGE = Path(hiddenroles.__file__).parent
CZECH = PACKAGE / "i18n" / "cs.po"
KEYWORDS = parse_keywords(["_", "N_", "plural:1,2", "Refusal:2"])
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
    methods = [("**.py", python_calls), ("**.html", "jinja2")]
    options = {"**.html": {"silent": "false"}}  # Or a broken template would lose its messages.
    found = Catalog()
    for _, _, message, *_ in extract_from_dir(PACKAGE, methods, options, KEYWORDS):
        found.add(message)
    return found


def czech():
    with CZECH.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update():
    catalogue = czech()
    catalogue.update(extracted(), no_fuzzy_matching=True)
    with CZECH.open("wb") as file:
        file.write(HEADER)
        write_po(file, catalogue, width=100, omit_header=True, ignore_obsolete=True)


if __name__ == "__main__":
    update()

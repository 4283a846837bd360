"""Czech typography: no-break spaces, and prepositions before numbers. Texts are typed without."""

import re
from collections.abc import Mapping

_BINDING_SPACE = re.compile(
    r"""
    (?<=(?<![^\s(„])[AIKOSUVZaikosuvz])\            # After a one-letter word: "v kole".
    | (?<=[\d}])\ (?=%|[A-Zk][A-Z]\b|s\b(?!\ )|minut|sekund)  # Before a unit: "13 %", "{n} MB".
    | (?<=[\d}]\.)\ (?=[a-zá-ž])                    # After an ordinal: "3. kolo".
    """,
    re.VERBOSE,
)
_JINJA = r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}"
_NOT_PROSE = re.compile(rf"({_JINJA}|<(?:{_JINJA}|[^>])*+>)", re.DOTALL)
_BEFORE_VALUE = re.compile(r"\b([SVZsvz])(?=\N{NO-BREAK SPACE}\{(\w+)\})")
# The numbers whose names start with "dv", "tř", "čt" or "st", and then with "š" or "s".
_AFTER_VE = {2, 3, 4, 12, 13, 14, *range(20, 50), *range(100, 500)}
_AFTER_SE = _AFTER_VE | {6, 7, 16, 17, *range(60, 80), *range(600, 800)}


def bind_spaces(text: str) -> str:
    """Czech text in which no line can break after a one-letter word, or before a number's unit."""
    return _BINDING_SPACE.sub("\N{NO-BREAK SPACE}", text)


def voice_prepositions(message: str, values: Mapping[str, object]) -> str:
    """A message whose prepositions suit the numbers to be put in: "v 5. kole", "ve 4. kole"."""

    def voiced(found: re.Match[str]) -> str:
        numbers = _AFTER_VE if found[1] in "Vv" else _AFTER_SE
        value = values.get(found[2])
        return f"{found[1]}e" if isinstance(value, int) and value in numbers else found[1]

    return _BEFORE_VALUE.sub(voiced, message) if "\N{NO-BREAK SPACE}{" in message else message


def bind_spaces_in_template(source: str) -> str:
    """The same for the prose of a template. Its tags and expressions stay as they are."""
    parts = _NOT_PROSE.split(source)
    parts[::2] = map(bind_spaces, parts[::2])
    return "".join(parts)

"""Czech and English. Messages are written in English and translated in `cs.po`."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import Literal

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

Language = Literal["cs", "en"]
LANGUAGES: tuple[Language, ...] = ("cs", "en")


class Translator:
    """Bind one to `_`, which is the name that Babel looks for. It returns plain text."""

    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.language = language
        self._catalogue = catalogue

    def __call__(self, message: str, /, **values: object) -> str:
        return self._catalogue.gettext(message).format_map(values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        return self._catalogue.ngettext(one, many, n).format(n=n, **values)


def N_(message: str) -> str:
    """Mark a message that is translated later, once the reader's language is known."""
    return message


@cache
def translator(language: str) -> Translator:
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}. Choose from: {', '.join(LANGUAGES)}.")
    if language == "en":
        return Translator(language, NullTranslations())
    # Compiled in memory, so that no build step can leave a stale catalogue behind.
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO((files(__name__) / f"{language}.po").read_bytes())))
    compiled.seek(0)
    return Translator(language, GNUTranslations(compiled))

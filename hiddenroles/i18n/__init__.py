"""Czech and English. Messages are written in English, and translated in the files `cs.po`."""

import locale
from codecs import BOM_UTF8
from copy import copy
from datetime import date
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import Literal

from hiddenroles.i18n.typography import bind_spaces, voice_prepositions

Language = Literal["cs", "en"]
LANGUAGES: tuple[Language, ...] = ("cs", "en")
LANGUAGE_NAMES: dict[Language, str] = {"cs": "Česky", "en": "English"}

_packages = [__name__]


class Translator:
    """Gives messages as plain text in one language. Bind it to `_`, which Babel looks for."""

    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.language = language
        self._catalogue = catalogue

    def __call__(self, message: str, /, **values: object) -> str:
        return _filled(self._catalogue.gettext(message), values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        return _filled(self._catalogue.ngettext(one, many, n), {"n": n, **values})

    def day(self, day: date) -> str:
        return f"{day.day}. {day.month}. {day.year}" if self.language == "cs" else day.isoformat()

    def percent(self, share: float) -> str:
        return f"{share * 100:.0f}\N{NO-BREAK SPACE}%" if self.language == "cs" else f"{share:.0%}"

    def duration(self, seconds: int) -> str:
        """A length of time in words: "90 seconds", "5 minutes" or "2 minutes 30 seconds"."""
        # A single minute stays in seconds, since Czech would have to decline it.
        minutes, rest = divmod(seconds, 60) if seconds >= 120 else (0, seconds)
        words = [self.plural("{n} minute", "{n} minutes", minutes)] if minutes else []
        if rest or not minutes:
            words.append(self.plural("{n} second", "{n} seconds", rest))
        return " ".join(words)


def _filled(message: str, values: dict[str, object]) -> str:
    try:
        return (
            voice_prepositions(message, values).format_map(values) if values else message.format()
        )
    except KeyError as error:
        error.add_note(f"The text “{message}” has a placeholder that was given no value.")
        raise


def N_(message: str) -> str:
    """Mark a message that is translated later, once the reader's language is known."""
    return message


def first_language(*wishes: str | None) -> Language | None:
    """The first of the wished languages that the product speaks, or None."""
    return next((known for wish in wishes for known in LANGUAGES if known == wish), None)


def system_language() -> Language:
    return "cs" if (locale.getlocale()[0] or "").lower().startswith(("cs", "cz")) else "en"


def add_catalogue(package: str | None) -> None:
    """Also translate with a game's catalogue, where those that came before have no answer."""
    if package and package not in _packages:
        _packages.append(package)
        translator.cache_clear()


@cache
def translator(language: str, package: str | None = None) -> Translator:
    """A language's translator. It asks our catalogue, then that of `package`, then the others.

    So no game changes our translations, nor those on the pages of another game.
    """
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}. Choose from: {', '.join(LANGUAGES)}.")
    catalogues = NullTranslations()
    for each in dict.fromkeys([__name__, package or __name__, *_packages]):
        if catalogue := catalogue_of(each, language):
            catalogues.add_fallback(copy(catalogue))  # The next one becomes the copy's fallback.
    return Translator(language, catalogues)


@cache
def catalogue_of(package: str, language: str) -> GNUTranslations | None:
    """A package's catalogue, compiled in memory so that no build step can leave a stale one."""
    if not (path := files(package) / f"{language}.po").is_file():
        return None
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    written = path.read_bytes().removeprefix(BOM_UTF8)  # Notepad may put it before the text.
    catalogue, compiled = read_po(BytesIO(written), abort_invalid=True), BytesIO()
    if language == "cs":  # Before any value is put in, so that users' text stays as they typed it.
        for message in catalogue:
            text = message.string or ""
            message.string = (
                bind_spaces(text) if isinstance(text, str) else tuple(map(bind_spaces, text))
            )
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return GNUTranslations(compiled)

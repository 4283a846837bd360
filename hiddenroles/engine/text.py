"""Text that people type: nicknames and words."""

import unicodedata
from functools import lru_cache

from hiddenroles.engine.refusal import Refusal

MAX_LENGTH = 20
_JOINERS = "\u200c\u200d"  # Emoji and some scripts need these two.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"  # Letters and signs that draw nothing.
_STROKED = str.maketrans("łøđ", "lod")  # Unicode does not take these apart.


def tidy(text: str) -> str:
    """The text in NFC, with single spaces, and without the marks that hide or reverse text."""
    kept = (c for c in text if c in _JOINERS or unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def identity(text: str) -> str:
    """A key for comparing texts. It ignores letter case, spacing and invisible characters."""
    visible = "".join(c for c in text if not _is_invisible(c))
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


@lru_cache(maxsize=8192)  # More than a group has members.
def plain(name: str) -> str:
    """A name without letter case or accents."""
    letters = unicodedata.normalize("NFD", identity(name)).translate(_STROKED)
    # Only the Latin, Greek and Cyrillic accents. Other scripts' marks make other letters.
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def short_text(text: str, limit: int = MAX_LENGTH) -> str:
    """A nickname or a custom word as it is kept, or a refusal that says what is wrong."""
    if any(_is_control(c) for c in text.strip()):
        raise Refusal("bad_text", "Control characters and line breaks are not allowed.")
    text = tidy(text)
    if not any(unicodedata.category(c)[0] in "LNPS" for c in identity(text)):
        raise Refusal("bad_text", "Type at least one visible character.")
    if len(text) > limit:
        raise Refusal("bad_text", "Use at most {limit} characters.", limit=limit)
    return text


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in "\ufffe\uffff"


def _is_invisible(char: str) -> bool:
    return (
        char in _BLANKS
        or unicodedata.category(char) == "Cf"
        or "VARIATION SELECTOR" in unicodedata.name(char, "")
    )

"""The Czech alphabet's order. A system may have no Czech locale, and ICU needs a compiler."""

import re
import unicodedata

_ALPHABET = "a b c č d e f g h ch i j k l m n o p q r ř s š t u v w x y z ž"
# Private characters, which sort after digits, spaces and punctuation.
_RANKS = {letter: chr(0xE000 + at) for at, letter in enumerate(_ALPHABET.split())}
_LETTER = re.compile("ch|.", re.DOTALL)


def alphabetical(text: str) -> str:
    """A sort key. Č, Ch, Ř, Š and Ž are letters, while other accents and case only break ties."""
    folded = unicodedata.normalize("NFC", text.casefold())
    return "\0".join(("".join(map(_rank, _LETTER.findall(folded))), folded, text))


def _rank(letter: str) -> str:
    bare = unicodedata.normalize("NFD", letter)[0]
    return _RANKS.get(letter) or _RANKS.get(bare, letter)

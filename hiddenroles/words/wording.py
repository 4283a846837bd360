"""Typed questions and guesses, reduced to what they say."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_ARTICLES = frozenset(("a", "an", "the"))
_GUESS = re.compile(r"(?:is (?:it|this|that|word)|(?:je|neni|jsou|nejsou) to(?: slovo)?) (.+)")
_PADDING = re.compile(
    r"^\W*(?:and|so|ok|okay|well|tak)\b"
    r"|\b(?:maybe|perhaps|please|actually)\b"
    r"|\b(?:t[řr]eba|snad|n[áa]hodou|teda|pros[íi]m|n[ěe]jak[ýyáaée])\b"
    r"|\b(?:or (?:something|smth)|nebo tak(?: n[ěe]co)?)\W*$",
    re.IGNORECASE,
)


def gist(text: str) -> str:
    """A text without letter case, accents, punctuation or English articles."""
    words = re.findall(r"\w+", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))
    return " ".join([word for word in words if word not in _ARTICLES] or words) or text


def without_padding(text: str) -> str:
    """A question without the words that change nothing in it, such as "maybe"."""
    return _PADDING.sub("", text)


def accented(text: str) -> set[str]:
    """The letters of a text that have an accent."""
    return set(re.findall(f".{_ACCENTS.pattern}", unicodedata.normalize("NFD", text.casefold())))


def named_word(text: str) -> str:
    """The gist of X in "Is it X?", in either language, or else of the whole text."""
    whole = gist(text)
    return found[1] if (found := _GUESS.fullmatch(whole)) else whole


def names_the_word(text: str, word: str) -> bool:
    """Whether a guess or a question is the word, but for case, accents and "Is it"."""
    return gist(word) in (gist(text), named_word(text))

"""What the bots know: a model-labelled table of words by questions.

`questions.toml` has the questions. Each row of `answers/*.csv` is one word, in either deck or in
both, with its synonyms and the questions that it answers Yes or Don't know. The rest are No.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from random import Random
from typing import TYPE_CHECKING, Final, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from hiddenroles.engine.refusal import check_language
from hiddenroles.words.wording import accented, gist, named_word, without_padding

if TYPE_CHECKING:
    import pandas as pd

Reply = Literal["yes", "no", "dont_know"]
REPLIES: Final[tuple[Reply, ...]] = ("yes", "no", "dont_know")
YES, NO, DONT_KNOW = range(3)


class KnownQuestion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A question's wordings in each language, of which bots use the first."""

    en: tuple[str, ...]
    cs: tuple[str, ...]
    means: str = ""
    common: bool = False
    """Whether it is among the first that come to people's minds."""
    implies: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The table for one language's deck. Words and questions go by their position in it."""

    words: tuple[str, ...]
    synonyms: tuple[tuple[str, ...], ...]
    questions: tuple[str, ...]
    cells: NDArray[np.int8]
    """By word and then by question: a position in `REPLIES`."""

    def find_word(self, text: str) -> int | None:
        """The word that a text is, or that "Is it X?" asks for. A synonym counts."""
        return self._exact[text] if text in self._exact else self._by_gist.get(named_word(text))

    def is_named_by(self, word: int, text: str) -> bool:
        """Whether a text is a guess of this word. Two words can differ by accents alone."""
        return named_word(text) in map(gist, (self.words[word], *self.synonyms[word]))

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    @cached_property
    def _by_gist(self) -> dict[str, int]:
        synonyms = {gist(each): at for at, all_ in enumerate(self.synonyms) for each in all_}
        return synonyms | {gist(word): at for word, at in self._exact.items()}


@cache
def known_questions() -> dict[str, KnownQuestion]:
    """The questions by their ids, in the order of the table's columns."""
    text = (files(__name__) / "questions.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, KnownQuestion])


@cache
def common_questions() -> list[int]:
    return [at for at, question in enumerate(known_questions().values()) if question.common]


def find_question(text: str) -> int | None:
    """The column of a question in any of its wordings. A near miss could mean something else."""
    return _columns().get(known_wording(text) or "")


def known_wording(text: str) -> str | None:
    """The table's wording that a text is. It may lack accents, but "hořké" is not "horké"."""
    if text in _columns():
        return text
    for typed in text, without_padding(text):
        for wording in _wordings_by_gist().get(gist(typed), ()):
            if accented(typed) <= accented(wording):
                return wording
    return None


@cache
def _columns() -> dict[str, int]:
    questions = enumerate(known_questions().values())
    return {text: at for at, each in questions for text in each.en + each.cs}


@cache
def _wordings_by_gist() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in _columns():
        found.setdefault(gist(text), []).append(text)
    return found


@cache
def knowledge(language: str) -> Knowledge:
    rows = [row for row in _rows() if row[language]]
    columns = {name: at for at, name in enumerate(known_questions())}
    cells = np.full((len(rows), len(columns)), NO, np.int8, order="F")
    for line, row in zip(cells, rows, strict=True):
        for reply in YES, DONT_KNOW:
            line[[columns[name] for name in row[REPLIES[reply]].split()]] = reply
    return Knowledge(
        tuple(row[language] for row in rows),
        tuple(tuple(filter(None, row[f"also_{language}"].split(";"))) for row in rows),
        tuple(getattr(question, language)[0] for question in known_questions().values()),
        cells,
    )


def _rows() -> Iterator[dict[str, str]]:
    for path in sorted((files(__name__) / "answers").iterdir(), key=str):
        if path.name.endswith(".csv"):
            yield from csv.DictReader(path.read_text("utf-8").splitlines())


def draw_known_word(rng: Random) -> str:
    """A random English word of the table, for a match that has no room."""
    return rng.choice(knowledge("en").words)


def word_knowledge(lang: str = "en") -> "pd.DataFrame":
    """The bots' model-labelled table, with a row a word and a column a question.

    Each cell is `yes`, `no` or `dont_know`.
    """
    import pandas as pd  # A server does not wait for it.

    check_language(lang)
    table = knowledge(lang)
    words, questions = pd.Index(table.words, name="word"), list(table.questions)
    return pd.DataFrame(np.array(REPLIES)[table.cells], words, questions)

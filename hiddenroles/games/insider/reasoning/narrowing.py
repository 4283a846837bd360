"""How each question narrowed the words down, seen with the word in hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from hiddenroles.games.insider.reasoning.clues import possible_words, read_clue
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.words.knowledge import DONT_KNOW, NO, YES, Knowledge, knowledge


@dataclass(frozen=True, slots=True)
class Narrowing:
    """One answered question. One that is not in the table, or is disputed, has no bits."""

    question: Question
    words_left: int
    bits: float | None = None
    """How often it halved the words that fit."""
    outcomes: tuple[tuple[float, float], ...] = ()
    """The chance and the bits of a Yes and a No, to someone who does not know the word."""
    is_disputed: bool = False
    """Whether the table would have given the opposite answer."""

    @property
    def expected_bits(self) -> float | None:
        return None if self.bits is None else sum((p * bits for p, bits in self.outcomes), 0.0)


def words_at_the_start(view: InsiderState, word: int) -> NDArray[np.bool_]:
    table = knowledge(view.deck.language)
    dealt = possible_words(view.deck, table)
    return dealt if dealt[word] else np.ones_like(dealt)


def narrow_down(view: InsiderState, word: int) -> Iterator[Narrowing]:
    """Follow the answered questions, if the word is this row of the table."""
    table = knowledge(view.deck.language)
    fitting = np.flatnonzero(words_at_the_start(view, word))
    for question in view.answered:
        cells, own = _cells(question, table, fitting, word)
        reply = YES if question.answer == "yes" else NO
        if cells is None:
            yield Narrowing(question, len(fitting))
        elif question.answer != "dont_know" and own not in (reply, DONT_KNOW):
            yield Narrowing(question, len(fitting), is_disputed=True)
        else:
            shares = (np.bincount(cells, minlength=3) / len(fitting)).tolist()
            outcomes = tuple((share, log2(1 / share)) for share in shares[:DONT_KNOW] if share)
            before = len(fitting)
            if question.answer != "dont_know":
                fitting = fitting[(cells == reply) | (cells == own)]
            yield Narrowing(question, len(fitting), log2(before / len(fitting)), outcomes)


def _cells(
    question: Question, table: Knowledge, fitting: NDArray[np.intp], word: int
) -> tuple[NDArray[np.int8] | None, int]:
    """The table's answer for each word that fits, or None if it has none, and for the word."""
    column, row, reply = read_clue(question, table)
    if column is not None:
        return table.cells[:, column].take(fitting), int(table.cells[word, column])
    if question.guess and reply == YES:  # The Leader may have accepted any synonym.
        row = word
    if row is None and not question.guess:
        return None, DONT_KNOW
    return np.where(fitting == row, YES, NO).astype(np.int8), YES if row == word else NO

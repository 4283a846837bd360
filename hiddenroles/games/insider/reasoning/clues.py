"""A match's typed questions, as rows and columns of the bots' table."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import PublicDeck
from hiddenroles.words.builtin import builtin_deck
from hiddenroles.words.knowledge import NO, REPLIES, YES, Knowledge, find_question, knowledge


class Clue(NamedTuple):
    """An answer to a `column` of the table or to a guess of its `row`. Other texts have neither."""

    column: int | None
    row: int | None
    reply: int | None


def read_clue(question: Question, table: Knowledge) -> Clue:
    column = None if question.guess else find_question(question.text)
    row = table.find_word(question.text) if column is None else None
    return Clue(column, row, REPLIES.index(question.answer) if question.answer else None)


def read_clues(view: InsiderState) -> list[Clue]:
    table = knowledge(view.deck.language)
    return [read_clue(question, table) for question in view.questions.values()]


@cache
def settled_by(clue: Clue, table: Knowledge) -> NDArray[np.intp]:
    """The columns that an answer settles: after "no animal", nobody asks for a bird."""
    if clue.column is None or clue.reply not in (YES, NO):
        return np.array([], np.intp)
    fitting = table.cells[table.cells[:, clue.column] == clue.reply]
    return np.flatnonzero(~((fitting == YES).any(axis=0) & (fitting == NO).any(axis=0)))


@lru_cache(maxsize=64)
def possible_words(deck: PublicDeck, table: Knowledge) -> NDArray[np.bool_]:
    """Which of the table's words the deck can deal."""
    dealt = {
        word.text
        for word in builtin_deck(deck.language, deck.school)
        if word.category in (deck.categories or [word.category])
        and word.difficulty in (deck.difficulties or [word.difficulty])
    }
    return np.array([word in dealt for word in table.words])

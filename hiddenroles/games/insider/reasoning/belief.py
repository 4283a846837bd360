"""What the public answers say of the word, to someone who allows for a wrong one."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hiddenroles.games.insider.reasoning.clues import Clue, possible_words
from hiddenroles.kit import PublicDeck
from hiddenroles.words.knowledge import DONT_KNOW, NO, REPLIES, YES, Knowledge, knowledge

Floats = NDArray[np.float64]

# The chance of each reply (across) by what the table says (down): Yes, No and Don't know.
# People say Don't know much more often than the table does.
REPLY_CHANCES = np.array([[0.84, 0.05, 0.11], [0.05, 0.84, 0.11], [0.26, 0.26, 0.48]])
AFTER_WRONG_GUESS = 1e-4
"""What is left of a word's chance. The Leader is told of a right guess, so it is seldom missed."""


def word_chances(deck: PublicDeck, clues: Iterable[Clue]) -> Floats:
    """The chance of each word of the table."""
    table = knowledge(deck.language)
    chances: Floats = possible_words(deck, table).astype(float)
    # Asking again tells nothing new, but the Leader may have corrected the answer.
    for (column, row), reply in {clue[:2]: clue.reply for clue in clues}.items():
        if column is not None and reply is not None:
            chances *= REPLY_CHANCES[:, reply].take(table.cells[:, column])
        elif row is not None and reply in (NO, DONT_KNOW):
            chances[row] *= AFTER_WRONG_GUESS
        chances /= chances.sum()  # At each step, or a long match would round them all to 0.
    return chances / float(chances.sum())


def answer_shares(table: Knowledge, chances: Floats) -> Floats:
    """By reply and then by question: the chance that the table gives that reply."""
    rows, slots = _cells_other_than_no(table)
    sums = np.bincount(slots, chances.take(rows), len(REPLIES) * len(table.questions))
    shares = sums.astype(float).reshape(len(REPLIES), -1)
    shares[NO] = (1 - shares[YES] - shares[DONT_KNOW]).clip(0)
    return shares


def expected_gains(shares: Floats) -> Floats:
    """The bits that each question promises."""
    # `@` would wake the threads of a linear algebra library, which costs more than it saves.
    replies = np.einsum("cr,cq->rq", REPLY_CHANCES, shares)
    noise = np.einsum("c,cq->q", _entropy(REPLY_CHANCES.T), shares)
    gains: Floats = (_entropy(replies) - noise).clip(0)
    return gains


@cache
def _cells_other_than_no(table: Knowledge) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Their rows, and their places in the shares. Nine cells in ten are No."""
    rows, columns = np.nonzero(table.cells != NO)
    return rows, table.cells[rows, columns].astype(np.intp) * len(table.questions) + columns


def _entropy(chances: Floats) -> Floats:
    bits: Floats = -(chances * np.log2(chances)).sum(axis=0)
    return bits

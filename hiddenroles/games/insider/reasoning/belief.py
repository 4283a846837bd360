"""What the public answers say of the word, to someone who allows for a wrong one."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiddenroles.games.insider.reasoning.clues import Clue, possible_words, read_clue
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import PublicDeck
from hiddenroles.words.knowledge import DONT_KNOW, NO, REPLIES, YES, Knowledge, knowledge

Floats = NDArray[np.float64]

# The chance of each reply (across) by what the table says (down): Yes, No and Don't know.
REPLY_CHANCES = np.array([[0.93, 0.03, 0.04], [0.03, 0.93, 0.04], [0.25, 0.25, 0.5]])
AFTER_WRONG_GUESS = 1e-4
"""What is left of a word's chance. The Leader is told of a right guess, so it is seldom missed."""


class Belief(NamedTuple):
    """The chance of each word, and what each question would tell."""

    chances: Floats
    shares: Floats
    """By cell and then by question: the chance that the word has that cell."""
    gains: Floats
    """Each question's expected bits."""


def public_belief(view: InsiderState) -> Belief:
    table = knowledge(view.deck.language)
    # Asking again tells nothing new, but the Leader may have corrected the answer.
    latest = {clue[:2]: clue for clue in (read_clue(each, table) for each in view.answered)}
    return _belief(view.deck, tuple(latest.values()))


@lru_cache(maxsize=32)
def _belief(deck: PublicDeck, clues: tuple[Clue, ...]) -> Belief:
    table = knowledge(deck.language)
    chances = possible_words(deck, table).astype(float)
    for column, row, reply in clues:
        if column is not None:
            chances *= REPLY_CHANCES[:, reply].take(table.cells[:, column])
        elif row is not None and reply != YES:
            chances[row] *= AFTER_WRONG_GUESS
        chances /= chances.sum()
    chances /= chances.sum()
    rows, slots = _cells_other_than_no(table)
    sums = np.bincount(slots, chances.take(rows), len(REPLIES) * len(table.questions))
    shares = sums.astype(float).reshape(len(REPLIES), -1)
    shares[NO] = (1 - shares[YES] - shares[DONT_KNOW]).clip(0)
    replies = np.einsum("cr,cq->rq", REPLY_CHANCES, shares)
    noise = np.einsum("c,cq->q", _entropy(REPLY_CHANCES.T), shares)
    return Belief(chances, shares, (_entropy(replies) - noise).clip(0))


@cache
def _cells_other_than_no(table: Knowledge) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Their rows, and their places in `Belief.shares`. Nine cells in ten are No."""
    rows, columns = np.nonzero(table.cells != NO)
    return rows, table.cells[rows, columns].astype(np.intp) * len(table.questions) + columns


def _entropy(chances: Floats) -> Floats:
    bits: Floats = -(chances * np.log2(chances)).sum(axis=0)
    return bits

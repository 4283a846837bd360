"""How a bot picks its next question or guess."""

from random import Random
from typing import NamedTuple

import numpy as np

from hiddenroles.games.insider.reasoning.belief import Belief, Floats, public_belief
from hiddenroles.games.insider.reasoning.clues import read_clue
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.words.knowledge import DONT_KNOW, Knowledge, common_questions, knowledge

LAST_SECONDS = 30
"""With this little time left, a guess is worth more than a question."""
LEAST_GAIN = 0.2
"""A question that promises less than this share of the best one would sound silly."""
COMMON_APPEAL = 3.0
BOLDEST_BITS = 3.0
"""An Insider prefers no question for gaining more than this, until the last seconds."""
MODESTY = 0.25
"""How an Insider discounts the right guess, which is better left to someone else."""


class Manner(NamedTuple):
    """How a bot asks."""

    focus: float
    """A question's appeal is its expected gain to this power."""
    sure_at: float
    """The likeliest word's chance at which it always guesses."""
    steering: float
    """How strongly it leans towards the word if it knows it, or away from it as the Traitor."""


def next_question(view: InsiderState, manner: Manner, rng: Random) -> m.Ask | m.Guess:
    table, belief = knowledge(view.deck.language), public_belief(view)
    spent = view.answers[-1].seconds if view.answers else 0.0
    is_late = 0 < view.settings.question_seconds - spent <= LAST_SECONDS < spent
    questions, guesses = _appeal(view, table, belief, manner, is_late)
    if (word := table.find_word(view.word or "")) is not None and manner.steering:
        cells = table.cells[word]
        share = np.take_along_axis(belief.shares, cells[None], axis=0)[0]
        luck = np.where(cells == DONT_KNOW, 1, 1 / share.clip(2**-BOLDEST_BITS))
        if view.role == "traitor":
            questions *= luck**-manner.steering
            guesses[word] = 0
        else:
            questions *= luck ** (manner.steering * (1 + spent / view.settings.question_seconds))
            surprise = 1 / max(belief.chances[word], 1e-3)
            guesses[word] *= (surprise**2 if is_late else MODESTY) ** manner.steering
    # The last term leaves a move to a bot that has run out of both.
    totals = np.concatenate([questions, guesses + 1e-12 * belief.chances]).cumsum()
    pick = int(totals.searchsorted(rng.random() * totals[-1]))
    if pick < len(questions):
        return m.Ask(table.questions[pick])
    return m.Guess(table.words[pick - len(questions)])


def _appeal(
    view: InsiderState, table: Knowledge, belief: Belief, manner: Manner, is_late: bool
) -> tuple[Floats, Floats]:
    """A Civilian's chance of asking each question, and of guessing each word."""
    gains, chances = belief.gains.copy(), belief.chances.copy()
    for column, row, _reply in (read_clue(each, table) for each in view.questions.values()):
        if column is not None:
            gains[column] = 0
        elif row is not None:
            chances[row] = 0
    best, likeliest = gains.max() or 1.0, chances.max() or 1.0
    questions = np.where(gains >= LEAST_GAIN * best, (gains / best) ** manner.focus, 0)
    questions[common_questions()] *= COMMON_APPEAL
    guesses = (chances / likeliest) ** 4
    sure_at = manner.sure_at / 4 if is_late else manner.sure_at
    guessing = min(1.0, likeliest / sure_at) ** 2
    return _scaled(questions, 1.001 - guessing), _scaled(guesses, guessing)


def _scaled(weights: Floats, total: float) -> Floats:
    return weights * (total / (float(weights.sum()) or 1.0))

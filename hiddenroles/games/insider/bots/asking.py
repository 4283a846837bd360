"""How a bot picks its next question or guess.

With the whole table in its head, it would need ten questions and leave people none. So the lower
levels share two human limits: they cannot tell that only one word is left, and only Yes answers
bring a word to their mind.
"""

from collections.abc import Sequence
from functools import cache
from math import log
from random import Random
from typing import NamedTuple

import numpy as np

from hiddenroles.games.insider.reasoning import belief
from hiddenroles.games.insider.reasoning.belief import Floats
from hiddenroles.games.insider.reasoning.clues import Clue, read_clues, settled_by
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.words.knowledge import YES, Knowledge, common_questions, knowledge

LAST_SECONDS = 36
"""With this little time left, a guess is worth more than a question."""
SURE = 0.4
"""The likeliest word's chance at which a guess is the best move."""
HUNCH, HUNCH_CHANCES = 0.2, (0.04, 0.13)
"""How often a bot tries one of several words that fit, and between which of their chances."""
LEAST_GAIN = 0.3
"""A question that promises less than this share of the best one would sound silly."""
COMMON_APPEAL = 40.0
"""How much likelier a common question is as the first one. That soon wears off."""
FADING = 3.0
"""How many times likelier the best word seems than the last of those in mind."""
LEANING = (0.2, 2.0)
"""How an Insider favours a question for each unit of its hint: at the start, and at the end."""
MODESTY = 0.3
"""How an Insider discounts the right guess, which is better left to someone else."""
RESCUE = 30.0
"""How an Insider favours it in the last seconds, since a missed word is a loss too."""


class Manner(NamedTuple):
    """How well a bot asks."""

    focus: float
    """A question's appeal is its expected gain to this power."""
    words_in_mind: int
    """It asks as if at least this many words were left: those that fit best."""
    hints_needed: float
    """The sum of the Yes answers' hints at which any word that fits comes to its mind."""


def next_question(
    view: InsiderState, manner: Manner, steering: float, rng: Random
) -> m.Ask | m.Guess:
    """Draw from what a Civilian might ask, tilted by `steering` if the view has the word."""
    table, clues = knowledge(view.deck.language), read_clues(view)
    spent = view.answers[-1].seconds if view.answers else 0.0
    limit = view.settings.question_seconds + view.added_seconds
    is_late = limit - spent <= LAST_SECONDS < spent
    chances = belief.word_chances(view.deck, clues)
    shares = belief.answer_shares(table, _blurred(chances, manner.words_in_mind))
    chances[[clue.row for clue in clues if clue.row is not None]] = 0
    guessing = _readiness(chances, _recall(table, clues, manner), is_late)
    questions = _scaled(_appeal(table, clues, shares, manner), 1 - guessing)
    guesses = _scaled(chances**3, guessing)
    if (word := table.find_word(view.word or "")) is not None:
        leaning = np.interp(spent, (0, limit), LEANING)
        favour = 1 + leaning * _hints(table) * (table.cells[word] == YES)
        if view.role == "traitor":
            questions = _scaled(questions * favour**-steering, 1 - guessing)
            guesses[word] *= 0**steering
        else:
            questions = _scaled(questions * favour**steering, 1 - guessing)
            guesses[word] *= (RESCUE if is_late else MODESTY) ** steering
    totals = np.concatenate([questions, guesses]).cumsum()
    pick = int(totals.searchsorted(rng.random() * totals[-1]))
    if pick < len(questions):
        return m.Ask(table.questions[pick])
    return m.Guess(table.words[pick - len(questions)])


def _blurred(chances: Floats, count: int) -> Floats:
    """The chances, evened out until the best `count` words all seem possible."""
    possible = np.sort(chances[chances > 0])
    spread = log(possible[-1]) - log(possible[-min(count, len(possible))])
    return _scaled(chances ** (log(FADING) / max(spread, log(FADING))), 1.0)


def _readiness(chances: Floats, recall: float, is_late: bool) -> float:
    """The chance that a Civilian would guess now."""
    likeliest = float(chances.max())
    sure = min(1.0, likeliest / SURE) ** (0.5 if is_late else 2)
    hunch = HUNCH if HUNCH_CHANCES[0] < likeliest < HUNCH_CHANCES[1] else 0.0
    return min(0.999, max(hunch, sure * recall * (2 if is_late else 1)))


def _recall(table: Knowledge, clues: Sequence[Clue], manner: Manner) -> float:
    """The chance that a fitting word comes to mind."""
    yeses = {clue.column for clue in clues if clue.column is not None and clue.reply == YES}
    hints = float(_hints(table)[list(yeses)].sum())
    return 1.0 if hints >= manner.hints_needed else (hints / manner.hints_needed) ** 3


@cache
def _hints(table: Knowledge) -> Floats:
    """Each question's hint: the bits of its Yes, squared, so that a rare Yes beats several."""
    hints: Floats = np.log2(len(table.words) / (1 + (table.cells == YES).sum(axis=0))) ** 2
    return hints


def _appeal(table: Knowledge, clues: Sequence[Clue], shares: Floats, manner: Manner) -> Floats:
    gains = belief.expected_gains(shares)
    for clue in clues:
        if clue.column is not None:
            gains[settled_by(clue, table)] *= 0.1  # Not 0, since that answer may have been wrong.
            gains[clue.column] = 0
    gains /= gains.max() or 1.0
    appeal: Floats = (gains >= LEAST_GAIN) * gains**manner.focus
    appeal[common_questions()] *= 1 + COMMON_APPEAL * 0.7 ** len(clues)
    return appeal


def _scaled(weights: Floats, total: float) -> Floats:
    return weights * (total / (float(weights.sum()) or 1.0))

"""The three bots that really play. They keep nothing between moves, and read their view alone."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar

from hiddenroles.games.insider.bots import judging
from hiddenroles.games.insider.bots.asking import Manner, next_question
from hiddenroles.games.insider.reasoning.clues import read_clue
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.options import may_suspect
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import N_, Bot
from hiddenroles.words.knowledge import REPLIES, knowledge


class Normal(Bot[InsiderState, m.Move]):
    """Asks sensible questions, though seldom the best, and steers when it is the Insider."""

    pitch = N_("asks as most people do")
    manner: ClassVar[Manner] = Manner(focus=1, words_in_mind=25, hints_needed=210)
    steering: ClassVar[float] = 1.0
    """How hard it steers as the Insider, or misleads as the Traitor. At 0 it does neither."""
    insight: ClassVar[float] = 2.0

    def choose(self, view: InsiderState, options: Sequence[m.Move], rng: Random) -> m.Move:
        assert view.seat is not None
        if m.Ask() in options:
            return next_question(view, self.manner, self.steering, rng)
        if view.role == "leader" and view.open_questions:
            return _answer(view)
        if may_suspect(view, view.seat):
            return judging.claim(view, self.insight, rng)
        if view.phase in ("vote", "tie_break"):
            return judging.ballot(view, options)
        return options[0]


class Easy(Normal):
    """Asks whatever comes to mind, guesses too soon, and steers for all to see."""

    pitch = N_("is easy to see through")
    manner = Manner(focus=0, words_in_mind=40, hints_needed=210)
    steering, insight = 2.0, 0.7


class Hard(Normal):
    """Asks the best questions, so that a match is over before the Insider shows much."""

    pitch = N_("asks sharply and hides well")
    manner = Manner(focus=8, words_in_mind=1, hints_needed=0)
    steering, insight = 1.5, 6.0


def _answer(view: InsiderState) -> m.Answer | m.Guessed:
    """The Leader's answer to the oldest question, from the table."""
    table, question = knowledge(view.deck.language), view.open_questions[0]
    word, clue = table.find_word(view.word or ""), read_clue(question, table)
    if word is None:
        return m.Answer("dont_know")
    if clue.column is not None:
        return m.Answer(REPLIES[table.cells[word, clue.column]])
    if table.is_named_by(word, question.text):
        return m.Answer("yes") if question.guess else m.Guessed(question.asker)
    return m.Answer("no" if question.guess or clue.row is not None else "dont_know")

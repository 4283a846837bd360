"""The house rule of typed questions: asking, answering and striking them."""

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState, Question
from hiddenroles.kit import EVERYONE, N_, Facts, Refusal, short_text
from hiddenroles.words.wording import names_the_word

LONGEST_QUESTION = 100
MOST_QUESTIONS = 100
"""A player's questions and guesses in one match, with those that were withdrawn or struck."""


def why_not_ask(view: InsiderState, seat: int) -> Refusal | None:
    """The refusal that an asker would get now, whatever they typed."""
    if view.open_question_of(seat):
        return Refusal("not_allowed", "Your last question is still open. Wait, or withdraw it.")
    if view.times_asked.get(seat, 0) >= MOST_QUESTIONS:
        message = N_("You have asked {limit} times, which is the most for one match.")
        return Refusal("not_allowed", message, limit=MOST_QUESTIONS)
    return None


def ask(state: InsiderState, seat: int, move: m.Ask | m.Guess, seconds: float) -> Facts:
    if refusal := why_not_ask(state, seat):
        raise refusal
    text, number = short_text(move.text or "", LONGEST_QUESTION), sum(state.times_asked.values())
    yield EVERYONE, m.Asked(number + 1, seat, text, isinstance(move, m.Guess), seconds)


def answer(question: Question, reply: m.Reply, seconds: float) -> Facts:
    yield EVERYONE, m.Answered(reply, question.asker, seconds, question.number)


def accepted_question(state: InsiderState, guesser: int) -> Question | None:
    """What the Leader takes for a player's guess: their oldest open question, or a fresh Yes."""
    fresh = [question for question in state.answered[-1:] if question.answer == "yes"]
    return next((each for each in state.open_questions + fresh if each.asker == guesser), None)


def is_the_word(view: InsiderState, question: Question) -> bool:
    """Whether the viewer is the Leader, and so is told that a question names the word."""
    return view.role == "leader" and names_the_word(question.text, view.word or "")

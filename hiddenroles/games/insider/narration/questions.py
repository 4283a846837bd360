"""Typed questions, and what players claim about them, in words."""

from collections.abc import Iterable, Sequence

from hiddenroles.games.insider.narration.sentences import question_in_words
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState, Question, evolve
from hiddenroles.kit import N_, Fact, Translator

# Players speak for themselves, since in Czech a suspect's name would otherwise need declining.
NO_SUSPECT = (
    N_("I have no suspect. Let's vote."),
    N_("Nobody stands out to me. We can vote."),
    N_("It could be anyone. I'm ready to vote."),
)
HUNCHES = (
    N_("I suspect {name}."),
    N_("I think it's {name}. Call it a hunch."),
    N_("My pick is {name}."),
)
STEERED = (
    N_("I suspect {name}, for “{question}?”"),
    N_("“{question}?” That was a little too good. I say {name}."),
    N_("Who thinks of asking “{question}?” I'd say it's {name}."),
    N_("My pick is {name}. Remember this one? “{question}?”"),
)
MISLED = (
    N_("I suspect {name}, for “{question}?”"),
    N_("“{question}?” That led us nowhere. I say {name}."),
    N_("My pick is {name}. Remember this one? “{question}?”"),
)


def claim_in_words(claim: m.Suspected, view: InsiderState, _: Translator) -> str:
    """What a player says in the discussion. Only public facts pick the wording."""
    turn = [*view.suspicions].index(claim.seat) + sum(view.times_asked.values())
    if claim.player is None:
        return _(NO_SUSPECT[turn % len(NO_SUSPECT)])
    question = view.questions.get(claim.number or 0)
    wordings = HUNCHES if not question else STEERED if view.is_guessed else MISLED
    text = question_in_words(question, _).rstrip("?") if question else ""
    quoted = text[:1].upper() + text[1:]
    return _(wordings[turn % len(wordings)], name=view.names[claim.player], question=quoted)


def with_asker(question: Question, names: Sequence[str], _: Translator) -> str:
    return f"{names[question.asker]}: {question_in_words(question, _)}"


def without_removed_questions(facts: Iterable[Fact]) -> list[Fact]:
    """The facts without the questions that were withdrawn, struck or dropped, and their answers."""
    state, numbered = InsiderState(names=[], settings=Settings()), []
    for audience, event in facts:
        about = state.answers[-1] if isinstance(event, m.AnswerUndone) else event
        number = about.number if isinstance(about, m.Asked | m.Answered) else None
        numbered.append((number, (audience, event)))
        evolve(state, event)
    return [fact for number, fact in numbered if number is None or number in state.questions]

"""Zasvěcenec's tables. `docs/analysis/data-dictionary.md` says what their columns mean."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal

from hiddenroles.games.insider.reasoning.steering import narrowing, steering
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.i18n import LANGUAGES
from hiddenroles.kit import Excerpt, GameTables, Row, Table
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES, builtin_words, labels_of
from hiddenroles.words.knowledge import knowledge, known_questions, known_wording


class InsiderRow(Row):
    match_id: str
    word: str | None
    category: Annotated[str | None, CATEGORIES]
    difficulty: Annotated[str | None, DIFFICULTIES]
    words_changed: int
    discarded: m.Role | None
    guessed: bool | None
    guesser: str | None
    guess_seconds: float | None
    deciding_vote: Literal["none", m.Poll] | None
    majority: bool | None
    accused: str | None
    correct: bool | None


class AnswerRow(Row):
    match_id: str
    seconds: float
    asker: str | None
    answer: m.Reply


class VoteRow(Row):
    match_id: str
    vote: m.Poll
    player: str
    choice: str | None
    opened: bool


class QuestionRow(Row):
    match_id: str
    number: int
    seconds: float
    asker: str
    text: str | None
    guess: bool
    answer: m.Reply | None
    words_left: int | None = None
    bits: float | None = None
    expected_bits: float | None = None


def _insider(match: Excerpt[InsiderState]) -> Iterator[InsiderRow]:
    state = match.state
    missed = m.WordMissed() in match.events
    decided = match.outcome.is_decided
    group_won = state.leader in match.outcome.winners
    category, difficulty = labels_of(state.word or "")
    yield InsiderRow(
        match_id=match.header.match_id,
        word=state.word,
        category=category,
        difficulty=difficulty,
        words_changed=state.word_changes,
        discarded=state.discarded,
        guessed=True if state.is_guessed else False if missed else None,
        guesser=match.name_of(state.guesser),
        guess_seconds=state.guessed_at and round(state.guessed_at, 3),
        deciding_vote=(state.poll or "none") if decided else None,
        majority=state.majority,
        accused=match.name_of(state.accused.player) if state.accused else None,
        # The last chance is the Traitor's pick, so it is right when the group loses.
        correct=group_won != (state.poll == "last_chance") if decided and state.poll else None,
    )


def _answers(match: Excerpt[InsiderState]) -> Iterator[AnswerRow]:
    for given in match.state.answers:
        asker = match.name_of(given.asker)
        yield AnswerRow(match.header.match_id, round(given.seconds, 3), asker, given.answer)


def _votes(match: Excerpt[InsiderState]) -> Iterator[VoteRow]:
    cast: list[m.Ballot] = []
    for event in match.events:
        if isinstance(event, m.BallotCast):
            cast.append(event.ballot)
        elif event == m.EntryUndone("guesser"):
            cast.clear()
    for ballot in cast:
        player, choice = match.names[ballot.seat], ballot.choice(match.names)
        opened = ballot in match.state.ballots
        yield VoteRow(match.header.match_id, ballot.poll, player, choice, opened)


@cache
def _own_texts(types_words: bool) -> frozenset[str]:
    """The table's wordings, and the deck. A custom word is typed, even if a deck has it too."""
    wordings = frozenset(text for each in known_questions().values() for text in each.en + each.cs)
    return wordings if types_words else wordings.union(builtin_words(), CATEGORIES, DIFFICULTIES)


def _own_wording(typed: str) -> str:
    """A question or a guess as the table spells it, so that it keeps its figures."""
    tables = map(knowledge, LANGUAGES)
    words = (each.words[row] for each in tables if (row := each.find_word(typed)) is not None)
    return known_wording(typed) or next(words, typed)


def _questions(match: Excerpt[InsiderState]) -> Iterator[QuestionRow]:
    if not (answered := match.state.answered):
        return
    steps = {step.question.number: step for step in narrowing(match.state)}
    for number, asker, text, guess, seconds, answer in answered:
        facts = number, round(seconds, 3), match.names[asker], text, guess, answer
        row = QuestionRow(match.header.match_id, *facts)
        if step := steps.get(number):
            row.words_left = step.words_left
            row.bits, row.expected_bits = _rounded(step.bits), _rounded(step.expected_bits)
        yield row


def _rounded(bits: float | None) -> float | None:
    return None if bits is None else round(bits, 4)


def suspicion(state: InsiderState) -> dict[int, tuple[float, ...]]:
    """Each seat's chance of being the Insider, by the number of each question. 0 is the start."""
    if not (figures := steering(state)):
        return {}
    return {0: figures.prior} | {step.question.number: step.chances for step in figures.steps}


_QUESTION_EVENTS = (
    "deck_named", "asked", "withdrawn", "struck", "answered", "answer_undone", "word_guessed",
    "revealed",
)  # fmt: skip
_DECIDING_EVENTS = (
    "revealed", "word_changed", "word_guessed", "word_missed",
    "phase_began", "hands_counted", "accused", "traitor_missed", "entry_undone",
)  # fmt: skip

TABLES = GameTables(
    own=(
        Table("insider", InsiderRow, _insider, _DECIDING_EVENTS),
        Table("answers", AnswerRow, _answers, ("answered", "answer_undone", "struck")),
        Table("votes", VoteRow, _votes, ("ballot_cast", "ballots_opened", "entry_undone")),
        Table("questions", QuestionRow, _questions, _QUESTION_EVENTS),
    ),
    own_texts=lambda settings: _own_texts(settings.types_words),
    own_wording=_own_wording,
    match_events=(),
    seat_events=("role_dealt",),
)

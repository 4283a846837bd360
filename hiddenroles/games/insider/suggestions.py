"""What a phone offers while a question is typed, and how it reads what is sent.

All of it follows from public facts, and none of it from how much a question would tell.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np
from rapidfuzz import fuzz, process

from hiddenroles.games.insider.reasoning.clues import read_clues, settled_by
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.games.insider.rules.typed import LONGEST_QUESTION
from hiddenroles.kit import Participant, short_text
from hiddenroles.words.builtin import builtin_deck
from hiddenroles.words.knowledge import common_questions, find_question, knowledge, known_questions
from hiddenroles.words.wording import gist, named_word

MOST_OFFERED = 3
MOST_WORDS_OF_A_GUESS = 3
MOST_WORDS = 8
"""How many words of a text are matched, since each costs a search at every keystroke."""
SAME_WORD = 80
"""The least score, out of 100, at which a word counts as a slip for another."""
CLOSE_ENOUGH = 40
"""The least score at which a question is offered unasked."""
RUNNER_UP_SHARE = 0.75
"""The share of the best score that a second offer needs, once a text has been turned down."""
PHRASE_USES = 6
"""A word that follows "Is it" in this many wordings, such as "made" or "in", begins no guess."""
FILLER_SHARE = 0.06
"""A word that is in more of the wordings than this, such as "is", tells none of them apart."""


def read_typed(view: InsiderState, cast: Sequence[Participant], text: str) -> m.Move | None:
    """A text as a guess or a question, or None if a bot Leader would not know it."""
    text = short_text(text, LONGEST_QUESTION)
    if word := _deck_word(view, text):
        return m.Guess(word)
    known = find_question(text), knowledge(view.deck.language).find_word(text)
    return None if leader_is_bot(view, cast) and known == (None, None) else m.Ask(text)


def leader_is_bot(view: InsiderState, cast: Sequence[Participant]) -> bool:
    return view.leader is not None and bool(cast[view.leader].bot)


def guess_in(view: InsiderState, text: str) -> str | None:
    """The X to offer as a guess, if a text is "Is it X?" or a short X."""
    if word := _deck_word(view, text):
        return word
    named, fillers = named_word(text), _fillers("en") | _fillers("cs")
    is_sentence = named == gist(text) and not fillers.isdisjoint(named.split())
    if is_sentence or len(named) < 2 or find_question(text) is not None:
        return None
    if named != gist(text) and named.split()[0] in _phrase_openers():
        return None
    words = text.strip(" ?!.").split()
    endings = (" ".join(words[-count:]) for count in range(1, MOST_WORDS_OF_A_GUESS + 1))
    return next((ending for ending in endings if gist(ending) == named), None)


def questions_like(view: InsiderState, text: str, language: str, at_any_rate: bool) -> list[str]:
    """The known questions nearest to a text that nobody has asked, or else common openers."""
    asked = {find_question(question.text) for question in view.questions.values()}
    ranked = _ranked(gist(text[:LONGEST_QUESTION].strip()), language)
    if ranked is None:
        skipped = asked | _settled(view)
        wordings = knowledge(language).questions
        return _first(wordings[column] for column in common_questions() if column not in skipped)
    fresh = [(score, each) for score, column, each in ranked if column not in asked]
    least = RUNNER_UP_SHARE * fresh[0][0] if at_any_rate and fresh else CLOSE_ENOUGH
    return _first(each for score, each in fresh if score >= least)


def build_indexes(language: str) -> None:
    """Build now what the first typed text would make every room wait for."""
    find_question(""), knowledge(language).find_word("")
    _fillers(language), _deck_by_gist(language), _phrase_openers()


def _first(wordings: Iterable[str]) -> list[str]:
    return list(islice(wordings, MOST_OFFERED))


def _settled(view: InsiderState) -> set[int]:
    """The questions whose answer follows from one that was given."""
    table = knowledge(view.deck.language)
    return {column for clue in read_clues(view) for column in settled_by(clue, table).tolist()}


@lru_cache(maxsize=64)  # Each new question redraws the suggestions on every phone.
def _ranked(typed: str, language: str) -> list[tuple[float, int, str]] | None:
    """Each question's score, column and nearest wording, the best first. None for only fillers."""
    words = [f" {word}" for word in typed.split() if word not in _fillers(language)][:MOST_WORDS]
    if not words:
        return None
    columns, wordings, gists = zip(*_wordings(language), strict=True)
    # With its space, a word matches the beginning of one best. A slip counts for much less.
    alike = process.cdist(words, gists, scorer=fuzz.partial_ratio, score_cutoff=SAME_WORD) / 100
    uses = (alike == 1).sum(axis=1)
    rarity = np.where(uses, np.log(len(gists) / np.maximum(uses, 1)), 1)
    whole = process.cdist([f" {typed}"], gists, scorer=fuzz.ratio)[0]
    scores = 80 * np.average(alike**4, axis=0, weights=rarity) + 0.2 * whole
    best: dict[int, tuple[float, int, str]] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        best.setdefault(columns[at], (scores[at], columns[at], wordings[at]))
    return list(best.values())


@cache
def _wordings(language: str) -> list[tuple[int, str, str]]:
    """Every wording of a known question, between its column and its gist."""
    known = enumerate(known_questions().values())
    return [(at, text, f" {gist(text)} ") for at, each in known for text in getattr(each, language)]


@cache
def _fillers(language: str) -> set[str]:
    wordings = _wordings(language)
    counts = Counter(word for *_, each in wordings for word in each.split())
    return {word for word, count in counts.items() if count > FILLER_SHARE * len(wordings)}


@cache
def _phrase_openers() -> set[str]:
    wordings = _wordings("en") + _wordings("cs")
    rests = (named_word(text).split() for _, text, _ in wordings if named_word(text) != gist(text))
    counts = Counter(words[0] for words in rests if len(words) > 1)
    return {word for word, count in counts.items() if count >= PHRASE_USES}


def _deck_word(view: InsiderState, text: str) -> str | None:
    """The word of the built-in deck that a text names. A host's own list is a secret."""
    spellings = _deck_by_gist(view.deck.language).get(named_word(text), [])
    return max(spellings, key=lambda word: word.casefold() in text.casefold(), default=None)


@cache
def _deck_by_gist(language: str) -> dict[str, list[str]]:
    """Two words can differ by accents alone."""
    found: dict[str, list[str]] = {}
    for word in builtin_deck(language):
        found.setdefault(gist(word.text), []).append(word.text)
    return found

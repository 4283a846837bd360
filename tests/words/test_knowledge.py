"""The bots' table of words. A correction to it must keep these true."""

import csv
from collections import Counter
from pathlib import Path

import pytest

from hiddenroles import Refusal, word_knowledge
from hiddenroles.words.builtin import CATEGORIES, builtin_deck
from hiddenroles.words.knowledge import find_question, knowledge, known_questions
from hiddenroles.words.wording import gist

languages = pytest.mark.parametrize("lang", ["en", "cs"])


def by_id(lang):
    return word_knowledge(lang).set_axis(list(known_questions()), axis=1)


@languages
def test_it_covers_half_of_every_category_and_only_words_of_the_deck(lang):
    table, deck = word_knowledge(lang), {word.text: word.category for word in builtin_deck(lang)}
    assert len(table) >= 800
    assert len(table.columns) >= 160
    assert table.index.is_unique
    assert table.columns.is_unique
    assert set(table.to_numpy().ravel()) == {"yes", "no", "dont_know"}
    known, dealt = Counter(deck[word] for word in table.index), Counter(deck.values())
    assert all(known[category] >= dealt[category] / 2 for category in CATEGORIES)


def test_it_reads_in_both_languages():
    assert word_knowledge().loc["dog", "Is it an animal?"] == "yes"
    assert word_knowledge("cs").loc["kladivo", "Je to živé?"] == "no"
    with pytest.raises(Refusal, match="no language"):
        word_knowledge("de")


@languages
def test_a_mammal_is_an_animal_and_no_bird(lang):
    table, questions = by_id(lang), known_questions()
    assert "animal" in questions["mammal"].implies
    assert "bird" in questions["mammal"].excludes
    wrong = [
        (word, name, other)
        for name, question in questions.items()
        for others, must_be in [(question.implies, "yes"), (question.excludes, "no")]
        for other in others
        for word in table.index[(table[name] == "yes") & (table[other] != must_be)]
    ]
    assert wrong == []


@languages
def test_the_questions_tell_the_words_apart(lang):
    table = word_knowledge(lang)
    assert table.duplicated(keep=False).mean() <= 0.02
    assert (table == "yes").any().all()


def test_it_agrees_with_a_second_models_blind_labels():
    with Path(__file__).with_name("blind_labels.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    tables = {lang: by_id(lang) for lang in ("en", "cs")}
    ours = [tables[row["language"]].loc[row["word"], row["question"]] for row in labels]
    assert len(labels) == 1000
    assert ours.count("yes") >= 330
    assert sum(cell == row["answer"] for cell, row in zip(ours, labels, strict=True)) >= 950


@languages
def test_each_wording_finds_its_own_question_however_it_is_typed(lang):
    for column, question in enumerate(known_questions().values()):
        wordings = getattr(question, lang)
        assert len(wordings) > 1
        for text in wordings:
            assert len(text) <= 100
            assert find_question(text) == find_question(gist(text).upper()) == column, text
            assert knowledge(lang).find_word(text) is None, f"{text} would be a guess"


@languages
def test_a_synonym_names_one_word(lang):
    table = knowledge(lang)
    for row, synonyms in enumerate(table.synonyms):
        assert [each for each in synonyms if table.find_word(each) != row] == []


@pytest.mark.parametrize(
    "text", ["Is it not alive?", "Is it a bat animal?", "Není to neživé?", "Je to hořké?", "?"]
)
def test_a_near_miss_is_no_known_question(text):
    assert find_question(text) is None


@pytest.mark.parametrize(
    ("lang", "typed", "yes", "no"),
    [
        ("cs", "da se na tom sedet", "křeslo", "spacák"),
        ("cs", "roste to na strome", "jablko", "opice"),
        ("cs", "je to na uklid", "koště", "prach"),
        ("en", "does it live in the sea", "shark", "frog"),
        ("en", "does it have stripes", "zebra", "leopard"),
        ("en", "can i hold it in my hand", "hammer", "horse"),
        ("en", "is it made of stone", "pyramid", "brick"),
    ],
)
def test_a_narrow_question_is_not_answered_as_its_broad_relative(lang, typed, yes, no):
    answers = word_knowledge(lang).iloc[:, find_question(typed)]
    assert answers[yes] == "yes"
    assert answers[no] != "yes"

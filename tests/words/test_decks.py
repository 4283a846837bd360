import csv
import os
import shutil
import subprocess
from importlib.resources import files
from itertools import product
from pathlib import Path

import pytest

from hiddenroles.engine.text import identity, tidy
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES, builtin_deck
from hiddenroles.words.reader import WordList, read_file, read_words

DICTIONARIES = {"cs": "cs_CZ", "en": "en_US"}
EXAMPLE_PACK = Path(__file__).parents[2] / "data" / "packs" / "example.csv"
every_deck = pytest.mark.parametrize("language", DICTIONARIES)


def misspelt(words, dictionary):
    """Hunspell's verdict. A nonsense word goes along to prove that it really looked."""
    found = []
    if shutil.which("hunspell"):
        found = subprocess.run(
            ["hunspell", "-l", "-i", "utf-8", "-d", dictionary],
            input="\n".join([*(word.text for word in words), "qqxzq"]),
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
        ).stdout.split()
    if found[-1:] != ["qqxzq"]:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"Spelling was not checked: install hunspell and its {dictionary} dictionary.")
    return found[:-1]


@every_deck
def test_a_deck_has_1200_different_words(language):
    deck = builtin_deck(language)
    assert len({identity(word.text) for word in deck}) == len(deck) >= 1200
    assert all(word.text == tidy(word.text) for word in deck)


@every_deck
@pytest.mark.parametrize("school", [False, True])
def test_every_label_is_valid_and_every_pair_of_labels_has_words(language, school):
    labels = {(word.category, word.difficulty) for word in builtin_deck(language, school)}
    assert labels == set(product(CATEGORIES, DIFFICULTIES))


@pytest.mark.parametrize(
    ("language", "unfit"),
    [
        ("cs", {"pivo", "podprsenka", "kat", "trafika", "meč"}),
        ("en", {"vineyard", "underwear", "poker", "dagger"}),
    ],
)
def test_every_word_is_labelled_for_school_and_the_unfit_are_left_out(language, unfit):
    text = (files("hiddenroles.words") / "decks" / f"{language}.csv").read_text("utf-8")
    assert {row["school"] for row in csv.DictReader(text.splitlines())} == {"yes", "no"}
    left_out = set(builtin_deck(language)) - set(builtin_deck(language, school=True))
    assert unfit <= {word.text for word in left_out}


@every_deck
def test_a_deck_reads_the_same_as_a_hosts_own_list(language):
    data = (files("hiddenroles.words") / "decks" / f"{language}.csv").read_bytes()
    assert read_words(data) == WordList(builtin_deck(language), ())


@every_deck
def test_a_deck_is_spelt_right(language):
    assert misspelt(builtin_deck(language), DICTIONARIES[language]) == []


def test_the_example_pack_is_read_whole_and_spelt_right():
    pack = read_file(EXAMPLE_PACK)
    assert pack.remarks == ()
    assert all(word.category and word.difficulty for word in pack.words)
    assert misspelt(pack.words, "cs_CZ") == []

"""Zasvěcenec's sentences are those of the list, which has been read against the rules."""

from collections import defaultdict

import pytest

from tests.support.insider_sentences import LIST, listing, messages, screens_of, sentences_in
from tests.support.insider_walk import SECRET_FACTS, walk

# Charts draw their labels in the browser, and the other two belong to the Explorer.
NOT_READ = {"charts.py", "habits.py", "summaries.py"}
# The rules have only refusals, and the levels only the lobby's labels.
NOT_READ |= {"steering_charts.py", "rules/rules.py", "rules/typed.py", "bots/levels.py"}
NOT_READ |= {"bots/__init__.py", "lab.py"}  # A lobby with bots, and the lab.


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return walk(tmp_path_factory.mktemp("walk"))


def test_the_list_has_each_sentence_and_where_it_shows(seen):
    """After a change, run `python -m tests.support.insider_sentences`, and read the difference."""
    assert listing(screens_of(seen)).split("\n\n") == LIST.read_text("utf-8").split("\n\n")


def test_the_list_misses_no_message_of_the_game(seen):
    passages = set().union(*seen.values())
    listed = {message for passage in passages for message, _ in sentences_in(passage)}
    missed = {message for message, files in messages().items() if files - NOT_READ} - listed
    assert missed == {"“Nobody”"}  # It only ever stands in the list of those who are tied.


def test_no_sentence_differs_by_a_secret_of_someone_else(seen):
    """Only the card may go by its reader's role, since a neighbour can read all the rest."""
    versions = defaultdict(set)
    for (screen, *facts), passages in seen.items():
        if (
            screen in ("board", "host", "phone", "hint", "card")
            and ("step", "finished") not in facts
        ):
            hidden = set(SECRET_FACTS) - ({"role"} if screen == "card" else set())
            known = screen, *(fact for fact in facts if fact[0] not in hidden)
            versions[known].add(frozenset(each for text in passages for each in sentences_in(text)))
    assert len(versions) > 500
    assert [known for known, found in versions.items() if len(found) > 1] == []

"""Zasvěcenec's bots, on small seeded samples. `benchmarks/steering.py` has the large ones."""

from collections import Counter
from itertools import pairwise
from random import Random
from statistics import mean, median

import pytest

from benchmarks import steering as trials
from hiddenroles import load, simulate, word_knowledge
from hiddenroles.engine.match import Match
from hiddenroles.engine.messages import EVERYONE, TimeAdded
from hiddenroles.games.insider.bots.levels import Hard, Normal
from hiddenroles.games.insider.reasoning.steering import steering
from hiddenroles.games.insider.rules import RULES
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.kit import Moment, PublicDeck
from hiddenroles.words.builtin import labels_of


class Table:
    """A match of five whose questions are running."""

    def __init__(self, word, deck=None, **settings):
        self.match = Match(RULES, list("ABCDE"), Settings(questions="typed", **settings))
        self.moment = Moment(Random(1), lambda: word, deck=deck or PublicDeck())
        self.match.adopt(list(RULES.begin(self.match.referee, self.moment)))
        for seat in range(5):
            self.play(seat, m.Confirm())
        self.state = self.match.referee
        self.leader, self.civilian = self.state.leader, self.state.holder("civilian")

    def play(self, seat, move):
        self.match.adopt(self.match.decide(seat, move, self.moment))

    def choice(self, seat, seed=0, bot=Normal):
        return bot().choose(self.match.view(seat), self.match.options(seat), Random(seed))

    def put(self, move):
        self.play(self.civilian, move)
        self.play(self.leader, self.choice(self.leader))
        return self.state.answered[-1].answer


@pytest.mark.parametrize(
    ("word", "move", "answer", "ends"),
    [
        ("airplane", m.Ask("can it FLY"), "yes", False),
        ("airplane", m.Ask("Je to zive?"), "no", False),
        ("airplane", m.Ask("So, can it maybe fly or something?"), "yes", False),
        ("airplane", m.Ask("Je to třeba nějaké zvíře?"), "no", False),
        ("airplane", m.Ask("Can it not fly?"), "dont_know", False),
        ("airplane", m.Ask("Did my aunt like it?"), "dont_know", False),
        ("airplane", m.Ask("Is it a helicopter?"), "no", False),
        ("airplane", m.Guess("zeppelin xl"), "no", False),
        ("airplane", m.Guess("Airplane"), "yes", True),
        ("airplane", m.Guess("a plane"), "yes", True),
        ("airplane", m.Ask("Is it an aeroplane?"), "yes", True),
        ("airplane", m.Ask("airplane"), "yes", True),
        ("lednička", m.Ask("je to lednice"), "yes", True),
        ("lednička", m.Guess("LEDNICKA"), "yes", True),
    ],
)
def test_a_leader_answers_from_the_table_and_accepts_the_word_however_it_comes(
    word, move, answer, ends
):
    table = Table(word, PublicDeck("en" if word.isascii() else "cs"))
    assert (table.put(move), table.state.is_guessed) == (answer, ends)


def test_a_bot_learns_from_a_persons_question_and_passes_over_an_unknown_one():
    def guesses(*questions):
        table = Table("giraffe")
        for text in questions:
            table.put(m.Ask(text))
        return [table.choice(table.civilian, seed, Hard) for seed in range(20)]

    assert guesses("Did my aunt like it?").count(m.Guess("giraffe")) == 0
    known = "does it have a long neck", "is it a mammal", "does it have stripes or spots"
    assert guesses(*known).count(m.Guess("giraffe")) >= 18


def test_a_leaders_doubts_neither_mislead_the_bots_nor_move_suspicion():
    table = Table("giraffe")
    for text in "Is it a mammal?", "Does it have a long neck?", "Does it have stripes or spots?":
        table.put(m.Ask(text))
    for text in "Is it brown?", "Is it dangerous?":
        table.play(table.civilian, m.Ask(text))
        table.play(table.leader, m.Answer("dont_know"))
    guesses = [table.choice(table.civilian, seed, Hard) for seed in range(20)]
    assert guesses.count(m.Guess("giraffe")) >= 15
    steps = steering(table.state).steps
    assert steps[1].chances != steps[2].chances == steps[4].chances


def test_bots_keep_to_the_decks_categories_and_language():
    table = Table("pes", PublicDeck("cs", ("animals",)))
    while not table.state.is_guessed:
        table.put(table.choice(table.civilian, len(table.state.answers), Hard))
    questions = word_knowledge("cs").columns
    for each in table.state.answered:
        assert labels_of(each.text)[0] == "animals" if each.guess else each.text in questions
        assert each.text != "Je to zvíře?"


def test_an_insider_waits_with_the_rescue_when_the_host_has_added_time():
    table = Table("giraffe")
    table.moment.seconds = 280
    for text in "is it a mammal", "does it have a long neck":
        table.put(m.Ask(text))

    def rescues():
        moves = [table.choice(table.state.holder("insider"), seed) for seed in range(200)]
        return moves.count(m.Guess("giraffe"))

    in_the_last_seconds = rescues()
    table.match.adopt([(EVERYONE, TimeAdded(120))])
    assert rescues() < in_the_last_seconds / 2


def test_a_bot_still_has_a_move_when_every_word_has_been_denied():
    table = Table("no such word", PublicDeck("en", ("transport",), ("hard",)))
    for seed in range(99):
        table.play(table.civilian, table.choice(table.civilian, seed, Hard))
        table.play(table.leader, m.Answer("no"))
    assert len({each.text for each in table.state.answered}) > 90


@pytest.mark.parametrize("bots", ["easy", "hard", "normal,random"])
@pytest.mark.parametrize("players", [4, 12])
def test_a_level_turns_on_what_it_needs_and_every_ending_is_played(tmp_path, bots, players):
    settings = {"traitor": True, "false_trail": True, "custom_word": True}
    simulate(
        "insider", players=players, matches=12, bots=bots, settings=settings, seed=3,
        data_dir=tmp_path,
    )  # fmt: skip
    archive = load(tmp_path)
    assert set(archive.matches.ending) <= {"won", "nobody"}
    assert set(archive.insider.word) <= set(word_knowledge().index)
    assert len(archive.questions) > 12
    assert len(archive.votes) > 0


def test_bots_take_turns_repeat_nothing_and_each_names_a_suspect():
    for state in trials.ended("normal", 60):
        asked = state.answered
        assert len({each.text for each in asked}) == len(asked)
        assert all(later.seconds - each.seconds >= 4 for each, later in pairwise(asked))
        turns = Counter(each.asker for each in asked).values()
        assert max(turns) - min(turns) <= 1
        assert len(state.suspicions) == (5 if state.is_guessed else 0)


def test_an_insider_gets_more_yeses_than_a_civilian_and_a_traitor_fewer():
    yeses = {"insider": [], "civilian": [], "traitor": []}
    for state in trials.ended("normal", 80, traitor=True):
        assert state.roles.get(state.guesser) != "traitor"
        for each in state.answered:
            yeses[state.roles[each.asker]].append(each.answer == "yes")
    insider, civilian, traitor = map(mean, yeses.values())
    assert insider - 0.15 > civilian > traitor + 0.15


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "cs"])
def test_the_hard_bots_are_quick_and_survive_wrong_answers(language):
    assert median(trials.questions_to_the_word(Hard, 300, language)) <= 16
    misled = trials.questions_to_the_word(trials.Careless, 1000, language)
    assert mean(count <= 30 for count in misled) >= 0.85


@pytest.mark.slow
def test_the_normal_bots_need_the_insider_who_wins_about_half():
    without, with_one, won = map(mean, trials.outcomes("normal", 1500))
    assert 0.35 <= without <= 0.6
    assert with_one >= without + 0.25
    assert 0.35 <= won <= 0.65


@pytest.mark.slow
def test_suspicion_is_calibrated_and_beats_chance():
    frame = trials.forecasts("normal", 800)
    bands = trials.bands(frame).query("n >= 200")
    assert len(bands) >= 4
    assert (bands.said - bands.was).abs().max() < 0.07
    assert mean(trials.first_suspects(frame)) >= 1.5 * 0.25
    assert mean(trials.first_suspects(trials.forecasts(trials.OneNudge, 150))) >= 1.5 * 0.25

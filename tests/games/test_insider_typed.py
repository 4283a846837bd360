"""The rulings on typed questions, through `new_match`."""

import pytest

from hiddenroles import Refusal, new_match
from tests.support.matches import NAMES


class Typed:
    """A match whose questions have begun. `one` and `two` are Civilians."""

    def __init__(self, **settings):
        self.players = NAMES[:5]
        given = {"questions": "typed", "custom_word": True} | settings
        self.match = new_match("insider", self.players, given, seed=1)
        roles = {name: self.match.view(name)["role"] for name in self.players}
        self.one, self.two, *_ = (name for name in roles if roles[name] == "civilian")
        holders = {role: name for name, role in roles.items()}
        self.leader, self.insider = holders["leader"], holders["insider"]
        self.lead("set_word", text="Žirafa")
        for name in self.view()["waiting_for"]:
            self.do(name, "confirm")

    def do(self, player, /, kind, **fields):
        self.match.play(player, {"type": kind, **fields})

    def lead(self, kind, **fields):
        self.do(self.leader, kind, **fields)

    def refusal(self, player, /, kind, **fields):
        before = [self.view(name) for name in self.players]
        with pytest.raises(Refusal) as refusal:
            self.do(player, kind, **fields)
        assert [self.view(name) for name in self.players] == before
        return refusal.value

    def view(self, player=None):
        return self.match.view(player or self.two)

    def kinds(self, player):
        return {option["type"] for option in self.match.options(player)}

    def listed(self, *keys):
        """The list of questions, which is the same for everyone."""
        first, *others = (self.view(name)["questions"] for name in self.players)
        assert others == [first] * len(others)
        return [tuple(each[key] for key in keys or ("text", "answer")) for each in first]


@pytest.fixture
def game():
    return Typed()


def test_asking_aloud_is_the_default_and_takes_no_text():
    assert new_match("insider", NAMES[:4]).view("Anna")["settings"]["questions"] == "aloud"
    game = Typed(questions="aloud")
    assert game.kinds(game.one) == set()
    for kind, fields in ("ask", {"text": "Alive?"}), ("guess", {"text": "cat"}), ("withdraw", {}):
        assert game.refusal(game.one, kind, **fields).code == "not_allowed"
    game.lead("guessed", player=game.one)
    assert game.refusal(game.two, "suspect").code == "not_allowed"
    assert game.listed() == []


def test_everyone_sees_a_question_at_once_with_its_asker(game):
    for name in set(game.players) - {game.leader}:
        offered = [{"type": "ask", "text": None}, {"type": "guess", "text": None}]
        assert game.match.options(name) == offered
    game.do(game.one, "ask", text="  Is it   alive? ")
    game.do(game.insider, "guess", text="cat")
    assert game.view()["questions"] == [
        {"number": 1, "asker": game.one, "text": "Is it alive?", "guess": False, "answer": None},
        {"number": 2, "asker": game.insider, "text": "cat", "guess": True, "answer": None},
    ]
    assert game.listed("number") == [(1,), (2,)]
    assert game.kinds(game.one) == set()
    assert game.kinds(game.leader) == {"answer", "guessed"}


@pytest.mark.parametrize("kind", ["ask", "guess"])
def test_the_leader_never_asks_and_nobody_has_two_open(game, kind):
    assert game.refusal(game.leader, kind, text="cat").code == "not_allowed"
    game.do(game.one, "ask", text="Alive?")
    assert "still open" in str(game.refusal(game.one, kind, text="cat"))
    game.lead("answer", answer="no")
    game.do(game.one, kind, text="cat")


@pytest.mark.parametrize("kind", ["ask", "guess"])
@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("ž" * 101, "at most 100 characters"),
        *((text, "at least one visible") for text in (None, "", "  ", "\u200b\u2800")),
        *((f"a{char}b", "Control characters") for char in "\n\r\t\0\x1b\u2028\ud800"),
    ],
)
def test_a_bad_text_is_refused_with_its_cause(game, kind, text, why):
    refusal = game.refusal(game.one, kind, text=text)
    assert (refusal.code, why in str(refusal)) == ("bad_text", True)


def test_a_text_has_one_to_a_hundred_characters_and_cannot_reverse_the_page(game):
    for name, text in (game.one, "?"), (game.two, "z\u030c" * 100), (game.insider, "a\u202eb"):
        game.do(name, "ask", text=text)
    assert game.listed("text") == [("?",), ("ž" * 100,), ("ab",)]
    assert game.refusal(game.one, "ask", text=["cat"]).code == "bad_request"


def test_a_player_asks_a_hundred_times_at_most_and_the_others_go_on(game):
    for number in range(1, 101):
        game.do(game.one, "ask", text="Again?")
        game.do(game.one, "withdraw") if number % 2 else game.lead("strike", number=number)
    assert "asked 100 times" in str(game.refusal(game.one, "guess", text="cat"))
    assert game.kinds(game.one) == set()
    game.do(game.two, "ask", text="Alive?")
    assert game.listed("number") == [(101,)]


def test_only_ones_own_open_question_can_be_withdrawn(game):
    game.do(game.one, "ask", text="Alive?")
    game.do(game.two, "ask", text="Big?")
    for name in game.leader, game.insider:
        assert game.refusal(name, "withdraw").code == "not_allowed"
    game.do(game.one, "withdraw")
    game.lead("answer", answer="yes")
    assert game.refusal(game.two, "withdraw").code == "not_allowed"
    game.do(game.one, "ask", text="Red?")
    assert game.listed("number", "text", "answer") == [(2, "Big?", "yes"), (3, "Red?", None)]


def test_the_leader_answers_the_oldest_and_takes_answers_back_from_the_last(game):
    assert game.refusal(game.leader, "answer", answer="yes").code == "not_allowed"
    for name, text in (game.two, "A?"), (game.insider, "B?"), (game.one, "C?"):
        game.do(name, "ask", text=text)
    assert game.refusal(game.one, "answer", answer="yes").code == "not_allowed"
    assert game.refusal(game.leader, "answer", answer="no", asker=game.one).code == "not_allowed"
    for answer in "yes", "no", "dont_know":
        game.lead("answer", answer=answer)
    assert game.listed() == [("A?", "yes"), ("B?", "no"), ("C?", "dont_know")]
    assert game.refusal(game.one, "undo").code == "not_allowed"
    game.lead("undo")
    game.lead("undo")
    game.lead("answer", answer="yes")
    assert game.listed() == [("A?", "yes"), ("B?", "yes"), ("C?", None)]
    assert game.view()["answers"] == {"yes": 2, "no": 0, "dont_know": 0}


def test_an_answer_that_was_meant_for_a_withdrawn_question_goes_to_no_other(game):
    game.do(game.one, "ask", text="Alive?")
    game.do(game.two, "guess", text="cat")
    game.do(game.one, "withdraw")
    assert game.refusal(game.leader, "answer", answer="yes", number=1).code == "stale"
    game.lead("answer", answer="no", number=2)
    assert game.listed() == [("cat", "no")]


@pytest.fixture
def reopened(game):
    """An answer is taken back when its asker has already asked again."""
    game.do(game.one, "ask", text="A tall beast?")
    game.lead("answer", answer="no")
    game.do(game.one, "ask", text="A plant?")
    game.lead("undo")
    assert game.listed() == [("A tall beast?", None), ("A plant?", None)]
    return game


def test_after_an_undo_the_later_question_is_withdrawn_first(reopened):
    reopened.do(reopened.one, "withdraw")
    assert reopened.listed() == [("A tall beast?", None)]
    assert "still open" in str(reopened.refusal(reopened.one, "ask", text="Red?"))
    reopened.do(reopened.one, "withdraw")
    assert reopened.listed() == []
    assert reopened.refusal(reopened.leader, "undo").code == "not_allowed"


def test_after_an_undo_the_question_before_the_leader_is_the_one_accepted(reopened):
    reopened.lead("guessed", player=reopened.one)
    assert reopened.listed() == [("A tall beast?", "yes")]


def test_a_struck_question_goes_with_its_answer(game):
    for name, answer in (game.one, "yes"), (game.two, "no"):
        game.do(name, "ask", text=f"{name}?")
        game.lead("answer", answer=answer)
    game.do(game.insider, "ask", text="Rude")
    assert game.refusal(game.insider, "strike", number=3).code == "not_allowed"
    game.lead("strike", number=3)
    game.lead("strike", number=2)
    assert game.listed("number") == [(1,)]
    assert game.view()["answers"] == {"yes": 1, "no": 0, "dont_know": 0}
    for number in 0, 2, 4, -1, 10**30:
        assert game.refusal(game.leader, "strike", number=number).code == "not_allowed"
    game.lead("undo")
    game.do(game.insider, "ask", text="Polite?")
    assert game.listed("number", "answer") == [(1, None), (4, None)]


def test_a_yes_to_a_guess_ends_the_questions_for_good_and_drops_the_open_ones(game):
    for name, text in (game.two, "horse"), (game.one, "camelopard"), (game.insider, "žirafa"):
        game.do(name, "guess", text=text)
    game.lead("answer", answer="no")
    assert game.view()["word"] is None
    game.lead("answer", answer="yes")
    assert (game.view()["word"], game.view()["guesser"]) == ("Žirafa", game.one)
    assert game.listed() == [("horse", "no"), ("camelopard", "yes")]
    assert game.refusal(game.leader, "undo").code == "not_allowed"
    assert game.refusal(game.two, "ask", text="Late?").code == "not_allowed"


@pytest.mark.parametrize(
    ("kind", "text", "is_told"),
    [
        ("guess", "ZIRAFA", True),
        ("ask", "Je to žirafa?", True),
        ("ask", "is it a zirafa", True),
        ("guess", "žirafy", False),
        ("ask", "Is it bigger than a žirafa?", False),
    ],
)
def test_only_the_leader_is_told_of_the_word_and_a_question_with_it_passes(
    game, kind, text, is_told
):
    game.do(game.one, kind, text=text)
    told = {name: game.view(name)["names_the_word"] for name in game.players}
    assert told == {name: [1] * (is_told and name == game.leader) for name in game.players}
    assert (game.listed(), game.view()["word"]) == ([(text, None)], None)


@pytest.mark.parametrize("is_answered", [False, True])
def test_the_leader_can_accept_a_question_as_the_guess(game, is_answered):
    game.do(game.one, "ask", text="Is it that tall one with spots?")
    if is_answered:
        game.lead("answer", answer="yes")
        assert game.view()["word"] is None
    game.lead("guessed", player=game.one)
    assert (game.view()["word"], game.view()["guesser"]) == ("Žirafa", game.one)
    assert game.listed("guess", "answer") == [(True, "yes")]


def test_a_guess_that_was_said_aloud_can_be_given_to_another_player(game):
    game.do(game.one, "ask", text="A plant?")
    game.lead("answer", answer="no")
    game.lead("guessed", player=game.one)
    game.lead("undo")
    game.lead("guessed", player=game.two)
    assert game.view()["guesser"] == game.two
    assert game.listed("guess", "answer") == [(False, "no")]


@pytest.fixture(params=[False, True], ids=["plain", "traitor"])
def timed_out(request):
    game = Typed(traitor=request.param)
    game.do(game.two, "ask", text="Alive?")
    game.do(game.one, "guess", text="horse")
    game.do(game.insider, "guess", text="zirafa")
    game.match.time_up()
    return game


def assert_missed(game):
    if game.view()["settings"]["traitor"]:
        assert (game.kinds(game.leader), game.view()["word"]) == ({"proceed"}, None)
    else:
        assert (game.match.ending, game.view()["word"]) == ("nobody", "Žirafa")
    assert game.view()["guesser"] is None


def test_when_the_sand_runs_out_open_guesses_are_still_answered(timed_out):
    game = timed_out
    assert (game.listed(), game.view()["word"]) == ([("horse", None), ("zirafa", None)], None)
    assert game.refusal(game.two, "guess", text="žirafa").code == "not_allowed"
    assert game.kinds(game.leader) == {"answer"}
    game.lead("answer", answer="no")
    assert game.refusal(game.leader, "undo").code == "not_allowed"
    game.lead("answer", answer="yes")
    assert (game.view()["word"], game.view()["guesser"]) == ("Žirafa", game.insider)
    assert game.match.ending is None


@pytest.mark.parametrize("last", ["no", "dont_know", "withdraw", "strike"])
def test_the_word_is_missed_with_the_last_open_guess(timed_out, last):
    game = timed_out
    game.lead("answer", answer="no")
    game.lead("strike", number=2)  # An answered one, which settles nothing.
    assert game.kinds(game.leader) == {"answer"}
    if last == "withdraw":
        game.do(game.insider, "withdraw")
    elif last == "strike":
        game.lead("strike", number=3)
    else:
        game.lead("answer", answer=last)
    assert_missed(game)


@pytest.mark.parametrize("traitor", [False, True])
def test_with_no_open_guess_the_word_is_missed_at_once(traitor):
    game = Typed(traitor=traitor)
    game.do(game.one, "ask", text="Is it a žirafa, or not?")
    game.match.time_up()
    assert game.listed() == []
    assert_missed(game)


@pytest.fixture
def discussing(game):
    game.do(game.insider, "ask", text="Long neck?")
    game.lead("answer", answer="yes")
    game.do(game.one, "guess", text="žirafa")
    game.lead("answer", answer="yes")
    return game


def test_the_list_stays_to_the_end_and_the_winning_guess_can_be_struck(discussing):
    game = discussing
    game.lead("end_discussion")
    assert game.listed() == [("Long neck?", "yes"), ("žirafa", "yes")]
    game.lead("strike", number=2)
    game.lead("hands", majority=False)
    game.lead("accuse", player=game.insider)
    game.lead("reveal")
    assert (game.listed(), game.view()["guesser"]) == ([("Long neck?", "yes")], game.one)
    assert game.one in game.match.winners


def test_everyone_may_name_one_suspect_for_one_of_that_players_questions(discussing):
    game = discussing
    for player, number in (game.two, None), (game.leader, None), (game.one, 1), (None, 1):
        assert game.refusal(game.two, "suspect", player=player, number=number).code == "not_allowed"
    game.do(game.two, "suspect", player=game.insider, number=1)
    game.lead("suspect")
    assert game.refusal(game.two, "suspect", player=game.one).code == "not_allowed"
    assert game.view(game.one)["suspicions"] == [
        {"player": game.two, "suspect": game.insider, "number": 1},
        {"player": game.leader, "suspect": None, "number": None},
    ]
    game.lead("end_discussion")
    assert game.refusal(game.one, "suspect").code == "not_allowed"

"""Who steered: the debrief's tab, the phones' sentences, the table and `suspicion()`."""

import re
from html import unescape
from math import log2, log10

import pandas as pd
import pytest

import hiddenroles
from hiddenroles import charts
from hiddenroles.debrief.page import debrief_page
from hiddenroles.games.insider import GAME
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.i18n import translator
from hiddenroles.words.knowledge import find_question
from tests.charts.test_figures import hovered
from tests.support.debriefs import recorded, simulated
from tests.support.matches import NAMES, InsiderPlay
from tests.support.typed_matches import TYPED, ask, finish, long_match, short_match, typed

WORDS = hiddenroles.word_knowledge()
ALIVE = WORDS[WORDS["Is it alive?"] == "yes"]
PETS = ALIVE[ALIVE.iloc[:, find_question("Is it a pet?")] == "yes"]
_ = translator("en")


def page_of(match):
    return debrief_page(match, [], "en", bokeh_url="/bokeh.js")


def text_of(play, tab="steered"):
    html = re.search(rf'<section id="{tab}".*?</section>', page_of(recorded(play)), re.DOTALL)[0]
    return " ".join(unescape(re.sub(r"(?s)<script.*?</script>|<.*?>", " ", html)).split())


def told_to(play, seat):
    return " ".join(" ".join(GAME.narrator.summary(play.referee, seat, _)).split())


@pytest.mark.parametrize("tab", ["result", "steered"])
def test_the_insiders_lucky_question_is_the_punchline(tab):
    play = short_match()
    text = text_of(play, tab)
    assert f"The most telling question Is it a pet? {NAMES[play.insider]} Insider · Yes" in text
    expected = re.search(rf"from {len(ALIVE)} to {len(PETS)}. A Civilian .*? about (\d+)", text)
    assert len(ALIVE) / 2 < int(expected[1]) < len(ALIVE)  # A No would have told little.
    before, after = re.search(r"Estimated suspicion: (\d+)% → (\d+)%", text).groups()
    assert int(before) < 50 < int(after)


def test_a_quiet_insider_is_not_blamed_and_a_lucky_civilian_is_called_innocent():
    for question, why in ("Is it a tool?", "looked like a Civilian's"), (None, "did not ask"):
        play = typed()
        if question:
            ask(play, play.insider, question, "no")
        ask(play, play.civilians[0], "Is it a pet?", "yes")
        text = text_of(finish(play, play.civilians[0]))
        assert text.startswith("The Insider never gave themselves away")
        assert why in text
        assert f"wrongly suspects {NAMES[play.civilians[0]]}" in text


def test_a_discarded_insider_is_said_to_be_missing():
    play = typed(play=InsiderPlay.discarding("insider", false_trail=True, **TYPED))
    ask(play, play.civilians[0], "Is it a pet?", "yes")
    assert text_of(finish(play, play.civilians[1])).startswith("There was no Insider")


def test_an_unknown_word_gets_the_list_with_the_roles_and_no_figure():
    play = long_match("qwerty")
    text = text_of(play)
    assert "There is no estimate" in text
    assert f"60. Is it qwerty? Yes {NAMES[play.public.guesser]} Civilian" in text
    assert not re.search("%|Words left", text + text_of(play, "result"))
    with pytest.raises(hiddenroles.Refusal, match="a word that the bots know"):
        charts.words_left(recorded(play))


def test_questions_that_do_not_count_say_why_and_a_struck_one_is_nowhere():
    play = typed()
    first, second = play.civilians[:2]
    for text in "Is it alive?", "Is it an animal?", "Is it a mammal?", "Is it a pet?":
        ask(play, first, text, "yes")
    ask(play, first, "Is it a tool?", "yes")
    ask(play, first, "Would granny like it?", "no")
    ask(play, second, "Something rude?", "no")
    play.do(play.leader, m.Strike(7))
    text = text_of(finish(play, first))
    assert re.search(r"tool\? Yes \w+ Civilian The bots would have answered otherwise", text)
    assert re.search(r"like it\? No \w+ Civilian The bots do not know this question", text)
    assert "Something rude" not in page_of(recorded(play))


def test_claims_stand_beside_the_truth():
    play = typed()
    ask(play, play.insider, "Is it a pet?", "yes")
    insider, (right, wrong, quiet) = play.insider, play.civilians
    claims = {right: (insider, 1), wrong: (quiet,), insider: (right,), quiet: ()}
    finish(play, right, [(seat, m.Suspect(*claim)) for seat, claim in claims.items()])
    assert text_of(play, "claims").endswith(
        f"{NAMES[right]} Civilian → {NAMES[insider]} Insider Is it a pet? ✓ Spot on "
        f"{NAMES[wrong]} Civilian → {NAMES[quiet]} Civilian ✗ Wide of the mark "
        f"{NAMES[insider]} Insider → {NAMES[right]} Civilian A bluff"
    )
    offered = [*GAME.screens.debrief_tabs(play.referee), "replay"]
    assert re.findall(r'<section id="(\w+)"', page_of(recorded(play))) == offered


def test_the_charts_follow_the_questions_in_their_askers_colours():
    play = short_match()
    match, civilian = recorded(play), play.civilians[0]
    falls = hovered(charts.words_left(match), "name", "text", "after", "colour")
    assert [fall[:3] for fall in falls] == [
        (NAMES[civilian], "Is it alive?", log10(len(ALIVE))),
        (NAMES[play.insider], "Is it a pet?", log10(len(PETS))),
        (NAMES[civilian], "Is it dog?", 0),
    ]
    assert falls[0][3] == falls[2][3] != falls[1][3]
    points = hovered(charts.suspicion(match), "name", "chance")
    start, first, second, _last = (chance for name, chance in points if name == falls[1][0])
    assert first < start == 0.5 < second
    assert hovered(charts.answers(match), "text") == [(fall[1],) for fall in falls]


def test_a_phone_tells_of_its_own_questions_only_after_the_reveal():
    play = typed()
    ask(play, play.civilians[0], "Is it alive?", "yes")
    ask(play, play.insider, "Is it a pet?", "yes")
    ask(play, play.insider, "Is it a tool?", "no")
    assert GAME.narrator.summary(play.referee, play.insider, _) == []
    finish(play, play.civilians[1])
    best = f"“Is it alive?” It cut the possible words from {len(WORDS)} to {len(ALIVE)}."
    assert f"Your best question: {best}" in told_to(play, play.civilians[0])
    assert re.search(r"also your best. .* you looked \d+% likely", told_to(play, play.insider))
    assert "tallied" not in told_to(play, play.insider)
    assert "question" not in told_to(play, play.leader)


def test_a_traitor_is_praised_for_the_question_that_helped_least():
    play = typed(play=InsiderPlay(5, traitor=True, **TYPED))
    traitor = play.traitor
    ask(play, traitor, "Is it alive?", "yes")
    ask(play, traitor, "Is it a bird?", "no")
    ask(play, traitor, "Is it a tool?", "no")
    play.time_up()
    play.do(play.leader, m.Proceed())
    play.do(play.leader, m.EndDiscussion())
    play.accuse(traitor)
    play.do(play.leader, m.Reveal())
    assert "Your best decoy: “Is it a tool?” Words ruled out: 0 of" in told_to(play, traitor)
    assert "best question" not in told_to(play, traitor)


@pytest.mark.parametrize(
    ("majority", "title"), [(True, "was caught on a hunch"), (False, "never gave themselves away")]
)
def test_an_insider_who_was_voted_out_is_not_said_to_have_stayed_hidden(majority, title):
    play = typed()
    ask(play, play.civilians[0], "Is it a tool?", "no")
    play.do(play.leader, m.Guessed(play.insider))
    play.time_up()
    play.show_hands(majority)
    play.do(play.leader, m.Reveal())
    assert text_of(play).startswith(f"The Insider {title}")


def test_a_match_that_ran_out_says_how_close_it_came():
    play = typed()
    ask(play, play.civilians[0], "Is it alive?", "yes")
    play.time_up()
    assert f"Words that still fitted at the end: {len(ALIVE)}." in text_of(play)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    for game, bots in ("insider", "normal"), ("insider", "random"), ("rozvrat", "racer"):
        matches = 6 if bots == "normal" else 1
        hiddenroles.simulate(game, players=5, matches=matches, bots=bots, seed=1, data_dir=folder)
    return hiddenroles.load(folder)


def first_match(archive, bot):
    return archive.match(archive.seats[archive.seats.bot == bot].match_id.iloc[0])


def test_the_table_holds_each_answered_question_and_what_it_gained(archive, tmp_path):
    assert archive.questions.match_id.nunique() == 6
    for match_id, rows in archive.questions.groupby("match_id"):
        match = archive.match(match_id)
        asked = [(q.number, q.text, q.guess, q.answer) for q in match.match.referee.answered]
        assert [*rows[["number", "text", "guess", "answer"]].itertuples(False)] == asked
        drawn = [round(10**after) for (after,) in hovered(charts.words_left(match), "after")]
        assert [*rows.words_left] == drawn
        assert rows.bits.sum() == pytest.approx(log2(len(WORDS) / drawn[-1]), abs=0.01)
    assert archive.questions.expected_bits.between(0, log2(3)).all()
    archive.export(tmp_path, "parquet")
    exported = pd.read_parquet(tmp_path / "questions.parquet")
    pd.testing.assert_frame_equal(exported, archive.table("questions"))


def test_suspicion_has_every_player_from_the_start(archive):
    match = first_match(archive, "normal")
    chances = match.suspicion().pivot(index="number", columns="player", values="chance")
    state = match.match.referee
    assert [*chances.index] == [0, *state.questions]
    assert sorted(chances.loc[0]) == [0, 0.25, 0.25, 0.25, 0.25]
    assert (chances[state.names[state.leader]] == 0).all()
    assert [*chances.sum(axis=1)] == pytest.approx([1] * len(chances))
    assert chances.iloc[-1].max() > 0.25


def test_suspicion_is_empty_for_questions_aloud_and_refused_for_another_game(archive):
    aloud, typed_match = (first_match(archive, bot).suspicion() for bot in ("random", "normal"))
    assert aloud.empty
    assert [*aloud] == ["number", "player", "chance"]
    assert aloud.dtypes.equals(typed_match.dtypes)
    with pytest.raises(hiddenroles.Refusal, match="Rozvrat has no figures of suspicion"):
        first_match(archive, "racer").suspicion()


def test_an_askers_habits_count_the_questions_of_one_role():
    seats = pd.DataFrame({"match_id": "m", "player": ["A", "B"], "role": ["civilian", "insider"]})
    rows = [("A", False, 1, 1), ("A", True, 3, 0.5), ("A", False, None, None), ("B", False, 4, 0.3)]
    questions = pd.DataFrame(rows, columns=["asker", "guess", "bits", "expected_bits"])
    asking = (habit for habit in GAME.habits if "questions" in habit.tables)
    assert {h.label: [*h.chances(seats, questions.assign(match_id="m")).did] for h in asking} == {
        "Goes straight for a word": [False, True, False],
        "Splits the words well": [True, False],
        "Has a lucky hunch": [False, True],
        "Asks suspiciously well": [True],
    }


def test_a_built_in_bot_can_be_made_to_steer_harder():
    def found(steering):
        bot = type("Own", (hiddenroles.built_in_bot("insider", "normal"),), {"steering": steering})
        matches = simulated("insider", 5, 30, bot, question_seconds=120)
        return sum(each.match.referee.is_guessed for each in matches)

    assert found(4) > found(0) + 10
    with pytest.raises(hiddenroles.Refusal, match="no bot “racer”"):
        hiddenroles.built_in_bot("insider", "racer")

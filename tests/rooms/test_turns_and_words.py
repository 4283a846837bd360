"""Who leads, and which words come up."""

from collections import Counter

import pytest

import hiddenroles
from hiddenroles import Refusal
from hiddenroles.words.builtin import builtin_deck
from tests.support.rooms import phone_text


def deal(evening):
    """The Leader's nickname and the word of one match, which then ends."""
    evening.start()
    leader = evening.with_role("leader")
    dealt = leader.player.name, leader.view.word
    evening.command("end_match")
    return dealt


def test_leaders_in_turn_go_round_across_restarts_and_a_newcomer_is_next(evening):
    evening.open("insider", "ABCDE", leaders_in_turn=True)
    leaders = []
    for _ in range(10):
        leaders.append(deal(evening)[0])
        evening.restart()
    assert sorted(leaders[:5]) == list("ABCDE")
    assert leaders[5:] == leaders[:5]
    evening.tokens.append(evening.host.join("F"))
    assert deal(evening)[0] == "F"


def test_the_turns_count_the_matches_from_before_the_setting_was_on(evening):
    evening.open("insider")
    first = deal(evening)[0]
    evening.command("change_settings", settings={"leaders_in_turn": True})
    assert {first, deal(evening)[0], deal(evening)[0]} == set("ABC")


def test_with_leaders_in_turn_the_hidden_roles_stay_uniform():
    settings = {"leaders_in_turn": True}
    seats = hiddenroles.simulate(
        "insider", players=4, matches=1200, settings=settings, seed=1
    ).seats
    roles = seats.role.astype(str).to_numpy().reshape(-1, 4).tolist()
    pairs = Counter((dealt.index("leader"), dealt.index("insider")) for dealt in roles)
    assert len(pairs) == 12
    assert all(70 < count < 130 for count in pairs.values())


def test_no_word_repeats_across_the_rooms_and_evenings_of_a_data_folder(evening):
    deck, drawn = [f"word {n}" for n in range(6)], []
    for _ in range(9):
        evening.open("insider")
        evening.host.use_own_words(deck, "")
        drawn.append(deal(evening)[1])
        evening.restart()
        evening.command("close")
    assert sorted(drawn[:6]) == deck
    assert all(word not in drawn[at - 3 : at] for at, word in enumerate(drawn) if at >= 6)


def words_beside_a_running_match(evening, size, draws):
    deck = [f"word {n}" for n in range(size)]
    evening.open("insider")
    evening.host.use_own_words(deck, "")
    evening.start()
    secret, drawn = evening.with_role("leader").view.word, []
    evening.open("insider")
    evening.host.use_own_words(deck, "")
    drawn += [deal(evening)[1] for _ in range(draws)]
    return secret, drawn


def test_a_short_list_gives_away_nothing_about_a_match_that_is_still_running(evening):
    secret, drawn = words_beside_a_running_match(evening, size=4, draws=4)
    assert secret in drawn


def test_rooms_that_play_at_once_from_a_long_list_get_different_words(evening):
    words = []
    for _ in range(40):
        evening.open("insider")
        evening.host.use_own_words([f"word {n}" for n in range(100)], "")
        evening.start()
        words.append(evening.with_role("leader").view.word)
    assert len(set(words)) == 40


def test_the_deck_follows_the_rooms_language_unless_the_host_chose_one(evening):
    evening.open("insider")
    labels = {"categories": ["food"], "difficulties": ["easy"]}
    evening.command("choose_deck", **labels)
    evening.command("change_room", language="cs")
    assert (evening.host.lobby.deck.language, evening.host.lobby.deck.categories) == (
        "cs",
        ("food",),
    )
    evening.command("choose_deck", language="cs", **labels)
    evening.command("change_room", language="en")
    assert evening.host.lobby.deck.language == "cs"


def test_a_deck_for_school_deals_no_unfit_word_and_outlasts_a_restart(evening):
    evening.open("insider")
    labels = {"categories": ["fantasy"], "difficulties": ["hard"]}
    evening.command("choose_deck", language="cs", school=True, **labels)
    evening.command("choose_deck", **labels)
    evening.restart()
    fit = {
        word.text
        for word in builtin_deck("cs", school=True)
        if (word.category, word.difficulty) == ("fantasy", "hard")
    }
    assert f"{len(fit)} Czech words (fit for school)" in phone_text(evening.seats[0])
    assert {deal(evening)[1] for _ in range(len(fit) + 3)} == fit

    evening.host.use_own_words(["pivo"], "")
    assert "fit for school" not in phone_text(evening.seats[0])
    evening.command("use_built_in_deck")
    evening.command("choose_deck", school=False, **labels)
    assert evening.host.lobby.deck.size > len(fit)


def test_an_own_list_stays_until_the_host_asks_for_the_built_in_deck(evening):
    evening.open("insider")
    evening.host.use_own_words(["own"], "")
    evening.command("choose_deck", language="cs", categories=["food"], difficulties=["easy"])
    assert deal(evening)[1] == "own"
    evening.command("use_built_in_deck")
    assert deal(evening)[1] != "own"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Adam, Bára, Cyril, adam", "“adam”: someone here has that nickname"),
        ("Adam, Maxmilián Nepomucký z Hradce", "“Maxmilián Nepomucký z Hradce”: Use at most 20"),
    ],
)
def test_a_refused_list_of_names_says_which_name(evening, names, cause):
    evening.open("rozvrat", "", mode="table")
    with pytest.raises(Refusal, match=cause):
        evening.command("add_players", names=names)
    assert evening.host.lobby.players == ()

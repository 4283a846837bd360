"""What bots change in a lobby of Zasvěcenec, and what comes back when they leave."""

import dataclasses
import json

import pytest

from hiddenroles import word_knowledge
from hiddenroles.engine.rules import PublicDeck
from hiddenroles.games.insider import GAME
from hiddenroles.i18n import translator
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.words.builtin import CATEGORIES, DIFFICULTIES, builtin_deck
from tests.support.rooms import phone_text

OWN_LIST = ["flux capacitor", "sonic screwdriver", "babel fish"]


def bots(evening):
    return [player for player in evening.host.lobby.players if player.bot]


def remove_bots(evening):
    for bot in bots(evening):
        evening.command("remove_player", player_id=bot.player_id)


def pages(evening):
    return draw_board(evening.host, translator("en"))[0], phone_text(evening.seats[0])


def deal_and_end(evening):
    """Deal a match and abandon it. Return its state, which then shows the word."""
    evening.start()
    evening.command("end_match")
    view = evening.host.view
    evening.command("show_lobby")
    return view


def known(category, difficulties):
    deck = builtin_deck("en", True)
    chosen = {w.text for w in deck if w.category == category and w.difficulty in difficulties}
    return chosen & set(word_knowledge("en").index)


@pytest.mark.parametrize(("people", "seated"), [("", 4), ("A", 4), ("AB", 3)])
def test_one_tap_fills_the_table_and_a_second_adds_nobody(evening, people, seated):
    evening.open("insider", people)
    (offer,) = (item for item in evening.host.menu(translator("en")).main if item.items)
    assert [item.label for item in offer.items] == ["Easy bot", "Normal bot", "Hard bot"]
    for _ in range(2):
        evening.host.submit(offer.items[2].command)
    assert [bot.bot for bot in bots(evening)] == ["hard"] * seated
    assert not any(item.items for item in evening.host.menu(translator("en")).main)


def test_the_hosts_choices_wait_for_the_last_bot_to_leave_even_across_a_restart(evening):
    evening.open("insider", custom_word=True)
    evening.host.use_own_words(OWN_LIST, "")
    before = evening.host.lobby.settings, evening.host.lobby.deck, pages(evening)
    evening.command("add_bot", bot="easy")
    evening.restart()
    for page in pages(evening):
        for told in "type your questions and vote on phones", "custom word waits", "list waits":
            assert told in page
    view = deal_and_end(evening)
    assert (view.settings.questions, view.settings.voting) == ("typed", "phones")
    assert view.word in word_knowledge("en").index
    remove_bots(evening)
    assert (evening.host.lobby.settings, evening.host.lobby.deck) == before[:2]
    assert pages(evening)[0] == before[2][0]
    evening.command("change_settings", settings={"custom_word": False})
    assert deal_and_end(evening).word in OWN_LIST


def test_a_group_keeps_the_hosts_setup_and_not_the_bots(evening):
    evening.host = evening.rooms.open_room("insider", {"custom_word": True}, group="Club")
    evening.host.use_own_words(OWN_LIST, "")
    evening.tokens = [evening.host.join("A")]
    evening.command("fill_with_bots", bot="normal")
    evening.command("change_settings", settings={"traitor": True})
    deal_and_end(evening)
    lobby = evening.rooms.open_room(None, group="Club").lobby
    assert lobby.settings == GAME.rules.settings(custom_word=True, traitor=True)
    assert lobby.deck.own_words == len(OWN_LIST)


def test_the_word_is_a_known_one_of_the_hosts_choice_and_the_lobby_counts_them(evening):
    evening.open("insider")
    evening.command("choose_deck", categories=["food"], difficulties=["hard"], school=True)
    evening.command("add_bot", bot="normal")
    words = known("food", ["hard"])
    assert len(words) < evening.host.lobby.deck.size
    assert all(f"{len(words)} English words" in page for page in pages(evening))
    views = [deal_and_end(evening) for _ in words]
    assert {view.word for view in views} == words
    assert views[0].deck == PublicDeck("en", ("food",), ("hard",), True)


@pytest.mark.parametrize(("category", "categories"), [("food", ("food",)), ("body", CATEGORIES)])
def test_a_choice_with_too_few_known_words_is_widened(evening, monkeypatch, category, categories):
    words = known("food", ["easy"])
    knowing_little = dataclasses.replace(GAME.bots, known_words=lambda language: words)
    monkeypatch.setitem(vars(GAME), "bots", knowing_little)
    evening.open("insider")
    evening.command("choose_deck", categories=[category], difficulties=["hard"])
    evening.command("add_bot", bot="normal")
    assert all("know too few" in page for page in pages(evening))
    view = deal_and_end(evening)
    assert view.word in words
    assert view.deck == PublicDeck("en", categories, DIFFICULTIES)


@pytest.mark.parametrize("custom_word", [False, True])
def test_of_words_that_are_not_the_decks_only_the_language_is_named(evening, custom_word):
    evening.open("insider", questions="typed", custom_word=custom_word)
    evening.command("choose_deck", categories=["food"], difficulties=["easy"], language="cs")
    if not custom_word:
        evening.host.use_own_words(OWN_LIST, "")
    assert deal_and_end(evening).deck == PublicDeck("cs")


def test_a_bot_that_comes_during_a_match_changes_only_the_next(evening):
    evening.open("insider")
    evening.host.use_own_words(OWN_LIST, "")
    evening.start()
    evening.command("add_bot", bot="normal")
    leader = evening.with_role("leader")
    evening.play(leader, "change_word")
    assert leader.view.word in OWN_LIST
    assert evening.host.lobby.settings.questions == "aloud"
    evening.command("end_match")
    assert "type your questions" in phone_text(leader)


def test_bots_follow_a_switch_of_games_at_their_level_and_switch_back(evening):
    evening.open("rozvrat", "A")
    for bot in "champion", "casual", "defender", "random":
        evening.command("add_bot", bot=bot)
    evening.command("rename_player", player_id=bots(evening)[1].player_id, name="Robbie")
    before = [(bot.name, bot.bot) for bot in bots(evening)]
    evening.command("switch_game", game="insider")
    assert [bot.bot for bot in bots(evening)] == ["hard", "easy", "normal", "random"]
    assert deal_and_end(evening).names == ["A", "hard-1", "Robbie", "normal-1", "random-1"]
    evening.command("switch_game", game="rozvrat")
    assert [(bot.name, bot.bot) for bot in bots(evening)] == before


def test_a_stored_bot_that_the_game_lacks_gets_a_stand_in(evening):
    evening.open("insider", "AB")
    evening.command("add_bot", bot="easy")
    with (database := evening.rooms.storage.held.database).transaction():
        lobby = json.loads(database.rooms()[0].lobby)
        lobby["players"][2] |= {"bot": "casual", "name": "casual-1"}
        database.save_room(lobby["session_id"], "lobby", lobby)
    evening.restart()
    assert deal_and_end(evening).names == ["A", "B", "normal-1"]

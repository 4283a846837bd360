"""What a lobby offers: presets, saved variants, and bots by their level."""

import pytest

from hiddenroles import Refusal
from hiddenroles.games import GAMES
from hiddenroles.i18n import translator
from hiddenroles.store.variants import Variants
from hiddenroles.web.dashboard.snapshot import draw_board
from hiddenroles.web.phone.screen import PhoneScreen
from tests.rooms.test_hosts_phone import approve, as_host, menu
from tests.support.numbers import ODD

GAME, _ = GAMES["rozvrat"], translator("en")


def save(evening, name, settings):
    Variants(evening.folder, GAME).save(name, settings, replace=True)
    evening.wait(2.25)


def lit(evening):
    offered = evening.host.menu(_)
    return [item.label for item in offered.presets + offered.variants if item.style == "on"]


def pick(evening, label):
    offered = evening.host.menu(_)
    (item,) = (item for item in offered.presets + offered.variants if item.label == label)
    evening.host.submit(item.command)


def test_a_variant_saved_meanwhile_sets_the_house_rules_and_nothing_else(evening):
    evening.open("rozvrat", mode="table", round_seconds=30, news=True, risky_gain=6)
    save(evening, "Friday", {"max_dice": 2})
    pick(evening, "Friday")
    assert evening.host.lobby.settings == GAME.rules.settings("table", 30, max_dice=2)
    assert lit(evening) == ["Friday"]
    evening.command("change_settings", settings={"max_dice": 3})
    assert lit(evening) == []
    evening.command("switch_game", game="insider")
    assert evening.host.menu(_).variants == ()


def test_a_preset_puts_the_numbers_back(evening):
    evening.open("rozvrat", **ODD)
    assert "By the book" not in draw_board(evening.host, _)[0]
    pick(evening, "Short game")
    assert evening.host.lobby.settings == GAME.rules.settings(first_strike=True, leaks_from=15)


def test_of_equal_rules_the_lobby_names_those_that_were_picked(evening):
    evening.open("rozvrat")
    for name in "One", "Two":
        save(evening, name, GAME.presets["short"].settings)
    for label in "Two", "Short game", "One":
        pick(evening, label)
        evening.command("change_settings", settings={"round_seconds": 60})
        evening.restart()
        assert lit(evening) == [label]
        assert label in draw_board(evening.host, _)[0]


def test_a_variant_that_is_replaced_or_deleted_leaves_the_rooms_rules_alone(evening):
    evening.open("rozvrat")
    save(evening, "Friday", {"max_dice": 2})
    pick(evening, "Friday")
    save(evening, "Friday", {"max_dice": 3})
    assert lit(evening) == []
    Variants(evening.folder, GAME).delete("Friday")
    evening.wait(2.25)
    with pytest.raises(Refusal, match="no variant “Friday”"):
        evening.command("change_settings", variant="Friday")
    assert evening.host.lobby.settings.max_dice == 2


@pytest.mark.parametrize("name", ["<img src=x>{0}", "Party time", "Round {round}"])
def test_the_hosts_phone_picks_one_whose_name_stays_text(evening, name):
    evening.open("rozvrat")
    phone = approve(evening, evening.seats[0])
    screen, frames = PhoneScreen(phone, "cs"), []
    screen.wants_host_menu = True
    phone.subscribe(lambda: frames.append(screen.frame()))
    save(evening, name, ODD)
    (option,) = (command for command in menu(phone) if "variant" in command)
    as_host(phone, "change_settings", settings=option["settings"], variant=name)
    assert evening.host.lobby.settings == GAME.rules.settings(**ODD)
    for page in frames[0]["regions"]["hosting"], draw_board(evening.host, translator("cs"))[0]:
        assert name.replace("<", "&lt;").replace(">", "&gt;") in page
        assert "<img src=x" not in page


def test_no_tap_reads_the_variants_from_the_disk(evening, monkeypatch):
    evening.open("rozvrat")
    save(evening, "Friday", ODD)
    monkeypatch.delattr(Variants, "all")
    pick(evening, "Friday")
    evening.get_ready()
    assert "Friday" in draw_board(evening.host, _)[0]


def test_screens_offer_three_levels_and_the_api_every_bot(evening):
    evening.open("rozvrat")
    phone, offered = approve(evening, evening.seats[0]), evening.host.menu(_)

    def bots(commands):
        return [command["bot"] for command in commands if command["type"] == "add_bot"]

    assert [item.label for item in offered.levels] == ["Easy bot", "Normal bot", "Hard bot"]
    assert bots(menu(phone)) == list(GAME.bots.levels.values())
    assert bots(offered.commands()) == list(GAME.bots.pitches)
    as_host(phone, "add_bot", bot=GAME.bots.levels["Hard bot"])
    assert evening.host.lobby.players[-1].bot == GAME.bots.levels["Hard bot"]

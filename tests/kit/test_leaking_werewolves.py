"""`check_game` passes the example, and catches each way in which a designer might spoil it."""

from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from hiddenroles.kit import EVERYONE, BrokenGame, check_game


@pytest.fixture
def werewolf(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "werewolf")
    from werewolf import GAME

    return GAME


def test_the_example_passes(werewolf):
    check_game(werewolf)


def everyone_sees_the_seers_answer(town, audience, event):
    return (EVERYONE if event.type == "inspected" else audience), event


def the_inspected_player_is_told(town, audience, event):
    return ((*audience, event.target) if event.type == "inspected" else audience), event


def the_town_hears_who_was_saved(town, audience, event):
    return (EVERYONE if event.type == "saved" else audience), event


def the_doctor_hears_the_pack(town, audience, event):
    doctors = [seat for seat, role in town.roles.items() if role == "doctor"]
    is_attack = event.type == "pointed" and event.role == "werewolf"
    return ((*audience, *doctors) if is_attack else audience), event


def the_pack_hears_the_seer(town, audience, event):
    is_inspection = event.type == "pointed" and event.role == "seer"
    return ((*audience, *town.werewolves) if is_inspection else audience), event


def the_dead_hear_every_night(town, audience, event):
    return (tuple({*audience, *town.graves}) if event.type == "pointed" else audience), event


def night_turns_show_without_their_targets(town, audience, event):
    if event.type == "pointed" and event.role == "doctor":
        return EVERYONE, structs.replace(event, target=event.seat)
    return audience, event


LEAKS = {
    everyone_sees_the_seers_answer: "the public hears .*Inspected",
    the_inspected_player_is_told: r"seat \d+ hears .*Inspected",
    the_town_hears_who_was_saved: "the public hears .*Saved",
    the_doctor_hears_the_pack: r"seat \d+ hears .*Pointed.*werewolf",
    the_pack_hears_the_seer: r"seat \d+ hears .*Pointed.*seer",
    the_dead_hear_every_night: r"seat \d+ hears .*Pointed",
    night_turns_show_without_their_targets: "the public hears .*Pointed.*doctor",
}


def spoilt(game, change):
    """The game with `change` applied to each fact of a move or a timeout."""

    def changed(rule):
        return lambda town, *given: (change(town, *fact) for fact in rule(town, *given))

    rules = game.rules
    return replace(
        game, rules=replace(rules, decide=changed(rules.decide), time_up=changed(rules.time_up))
    )


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_caught_and_its_event_is_named(werewolf, leak):
    with pytest.raises(BrokenGame, match=f"Leak: {LEAKS[leak]}"):
        check_game(spoilt(werewolf, leak))


def test_a_game_that_declares_nothing_is_told_of_reveals(werewolf):
    with pytest.raises(BrokenGame, match=r"say so in `Game\(reveals=…\)`"):
        check_game(replace(werewolf, reveals=lambda *given: False))

"""Settings that cancel out."""

import pytest

from hiddenroles import simulate
from tests.support.rooms import Evening, phone_text


def notes(game="rozvrat", **settings):
    report = simulate(game, players=4, matches=1, settings=settings, seed=1).report()
    return [line for line in report.splitlines() if line.startswith("Note: ")]


@pytest.mark.parametrize(
    ("cancelling", "nearly", "words"),
    [
        (
            {"leaks_from": 21, "round_cap": 20},
            {"round_cap": 21},
            "round 21, and the round limit is 20",
        ),
        ({"leaks_from": 201}, {"round_cap": None}, "the round limit is 200"),
        ({"ghosts": True, "first_strike": True}, {"first_strike": False}, "Nobody becomes a ghost"),
        ({"round_cap": 1, "instant_sabotage": True}, {"round_cap": 2}, "before Disadvantage"),
        ({"base_faces": 20, "save_strength": 1}, {"base_faces": 19}, "ST and Disadvantage decide"),
        ({"starting_secrets": 10, "faces_per_secret": 2}, {"starting_secrets": 9}, "first round"),
        ({"starting_secrets": 18, "leaks_from": 1}, {"leaks_from": 2}, "first round"),
        ({"base_faces": 17, "faces_per_secret": 4}, {"faces_per_secret": 3}, "ST above 3"),
        ({"risky_gain": 1}, {"risky_gain": 2}, "never pays"),
        ({"save_strength": 0}, {"save_strength": 1}, "stops nothing"),
        ({"save_strength": 4, "risky_gain": 3}, {"risky_gain": 4}, "strength 3 already"),
    ],
)
def test_the_report_says_so_and_is_silent_just_short_of_it(cancelling, nearly, words):
    (note,) = notes(**cancelling)
    assert words in note
    assert notes(**cancelling | nearly) == []


def test_a_sabotage_needs_a_second_round_unless_it_is_instant():
    assert "before a Sabotage blocks" in notes(round_cap=1)[-1]


def test_the_defaults_of_both_games_get_no_note():
    assert notes() == notes("insider") == []


@pytest.mark.parametrize(("limit", "promised"), [(20, False), (40, True)])
def test_a_phone_promises_only_leaks_that_can_come(tmp_path, limit, promised):
    evening = Evening(tmp_path)
    evening.open("rozvrat", leaks_from=40, round_cap=limit)
    text = phone_text(evening.seats[0])
    evening.rooms.close()
    assert ("leak" in text.lower()) is promised, text

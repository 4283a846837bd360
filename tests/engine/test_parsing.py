import pickle

import msgspec
import pytest

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.settings import read_settings
from hiddenroles.games import GAMES, game_named
from tests.support.matches import NAMES, B, snoop


def test_the_default_settings_are_the_published_ones():
    defaults = {
        n: msgspec.to_builtins(read_settings(g.rules.settings, {})) for n, g in GAMES.items()
    }
    assert defaults["insider"] == {
        "question_seconds": 300, "discussion_seconds": 300, "word_changes": 2, "traitor": False,
        "false_trail": False, "custom_word": False, "voting": "table", "leaders_in_turn": False,
        "questions": "aloud",
    }  # fmt: skip
    assert defaults["rozvrat"] == {
        "mode": "phones", "round_seconds": None, "round_cap": None, "first_strike": False,
        "leaks_from": None, "instant_sabotage": False, "open_table": False,
        "news": False, "ghosts": False, "starting_secrets": 0, "base_faces": 1,
        "faces_per_secret": 1, "max_dice": 4, "risky_needs": 5, "risky_gain": 2, "save_strength": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("game", "given", "advice"),
    [
        ("insider", {"trator": True}, "no setting “trator”.*traitor"),
        ("insider", {"question_seconds": 0}, "1–3600"),
        ("insider", {"discussion_seconds": 3601}, "1–3600"),
        ("insider", {"question_seconds": True}, "1–3600"),
        ("insider", {"traitor": "yes"}, "true, false"),
        ("insider", {"voting": "hands"}, "phones, table"),
        ("rozvrat", {"round_seconds": 10**30}, "1–3600, null"),
        ("rozvrat", {"round_cap": 0}, "round_cap"),
    ],
)
def test_a_bad_setting_is_refused_with_what_it_takes(game, given, advice):
    with pytest.raises(Refusal, match=advice):
        read_settings(GAMES[game].rules.settings, given)


def test_an_unknown_game_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match="insider, rozvrat"):
        game_named("chess")


def test_a_move_names_a_player_in_any_letter_case():
    assert GAMES["rozvrat"].rules.read_move({"type": "snoop", "target": " BÁRA"}, NAMES) == snoop(B)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"type": "snoop", "target": "Nikdo"}, "unknown_player"),
        ({"type": "snoop", "target": 1}, "unknown_player"),
        ({"type": "snoop", "target": "Anna", "riskey": True}, "bad_request"),
        ({"type": "dance"}, "bad_request"),
        ({}, "bad_request"),
    ],
)
def test_a_malformed_move_is_refused(body, code):
    with pytest.raises(Refusal) as refusal:
        GAMES["rozvrat"].rules.read_move(body, NAMES)
    assert refusal.value.code == code


def test_a_refusal_crosses_processes_and_can_still_be_translated():
    copy = pickle.loads(pickle.dumps(Refusal("full", "Only {n} fit.", n="{12}")))
    assert (copy.code, str(copy)) == ("full", "Only {12} fit.")
    assert copy.text(lambda message, **values: (message, values)) == (
        "Only {n} fit.",
        {"n": "{12}"},
    )

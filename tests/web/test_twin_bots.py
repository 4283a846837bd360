"""Two rooms with bots that differ in the word or the cards, and what the people there are given."""

from contextlib import closing
from typing import NamedTuple

import pytest

from hiddenroles.games.insider.bots import levels
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.rooms import live_bots
from tests.support import twins

pytestmark = pytest.mark.slow

CARDS = ["civilian", "insider", "traitor", "civilian"]
"""Of the person who only watches, and of the three bots. The other person leads."""
SWAPPED = ["civilian", "civilian", "insider", "traitor"]
TWISTS = {"word": ("word", CARDS), "cards": (None, SWAPPED)}
ONLOOKERS = 1, "board", "host"


class Played(NamedTuple):
    moves: list
    """The bots' public events, each after its time."""
    given: dict


def play(folder, twist=None, cards=CARDS, seed=0):
    """A match in which the Leader never says Yes to a guess, up to the verdict."""
    chance = twins.Chance(seed, twist)
    chance.randrange = lambda stop: 0
    chance.shuffle = lambda dealt: dealt.__setitem__(slice(None), cards)
    world = twins.World(folder, chance, twist)
    with closing(world.rooms):
        settings = {"traitor": True, "question_seconds": 100, "discussion_seconds": 40}
        world.begin("insider", 2, settings, bots=["easy", "normal", "hard"])
        (leader, watcher), match = world.seats, world.host._room.state.match
        moves = []
        while world.host.phase not in ("verdict", "tie_break"):
            heard, oldest = len(match.facts), next(iter(match.public.open_questions), None)
            world.wait(0.5)
            moves += [(world.now, event) for _, event in match.facts[heard:] if is_bots(event)]
            if oldest and oldest.number in match.public.questions:
                answer = "yes" if oldest.number % 3 == 0 and not oldest.guess else "no"
                leader.submit({"type": "answer", "answer": answer, "stamp": leader.stamp})
            for seat in leader, watcher:
                if seat.must_move and world.host.phase in ("word", "announcement", "traitor_vote"):
                    move = seat.game.rules.write_move(seat.options[0], match.public.names)
                    seat.submit(move | {"stamp": seat.stamp})
        return Played(moves, {viewer: world.given[viewer] for viewer in ONLOOKERS})


def is_bots(event):
    return isinstance(event, m.Confirmed | m.Asked | m.Suspected | m.Voted)


def assert_the_same_without_steering(folder, twist, patch):
    """Bots that do not steer have nothing left by which their cards or the word could show."""
    for level in levels.Easy, levels.Normal, levels.Hard:
        patch.setattr(level, "steering", 0)
    one, other = play(folder / "a"), play(folder / "b", *TWISTS[twist])
    kinds = [event.type for _time, event in one.moves]
    assert kinds.count("asked") >= 6
    assert kinds.count("suspected") == kinds.count("voted") == kinds.count("confirmed") == 3
    assert one.moves == other.moves, "Leak in the moves"
    assert one.given == other.given, "Leak in the bytes"


@pytest.mark.parametrize("twist", TWISTS)
def test_bots_show_a_secret_by_nothing_but_steering(twist, tmp_path, monkeypatch):
    assert_the_same_without_steering(tmp_path, twist, monkeypatch)


def assert_the_same_pace(folder, twist):
    one, other = play(folder / "a"), play(folder / "b", *TWISTS[twist])
    asked = [[(at, e) for at, e in each.moves if isinstance(e, m.Asked)] for each in (one, other)]
    first, second = ([(at, event.seat) for at, event in each] for each in asked)
    assert first == second, "Leak in the pace"
    assert asked[0] != asked[1]
    return next(pair[0][1] for pair in zip(*asked, strict=True) if pair[0] != pair[1])


@pytest.mark.parametrize("twist", TWISTS)
def test_bots_that_steer_ask_other_things_at_the_same_moments(twist, tmp_path):
    first_to_differ = assert_the_same_pace(tmp_path, twist)
    assert twist == "cards" or CARDS[first_to_differ.seat - 1] != "civilian"


def think_longer_with_the_word(patch):
    def has_waited(bot, room, seconds):
        return waited(bot, room, seconds / (2 if room.match.view(bot._seat).word else 1))

    waited = live_bots.SeatedBot.has_waited
    patch.setattr(live_bots.SeatedBot, "has_waited", has_waited)


def read_the_referees_word(patch):
    def play_peeking(seated, bot, room, now):
        seated._choices.seed(room.match.referee.word)
        return honest(seated, bot, room, now)

    honest = live_bots.SeatedBot._play
    patch.setattr(live_bots.SeatedBot, "_play", play_peeking)


def test_planted_leaks_are_found(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        think_longer_with_the_word(patch)
        with pytest.raises(AssertionError, match="Leak in the pace"):
            assert_the_same_pace(tmp_path / "pace", "cards")
    read_the_referees_word(monkeypatch)
    with pytest.raises(AssertionError, match="Leak in the moves"):
        assert_the_same_without_steering(tmp_path / "word", "word", monkeypatch)

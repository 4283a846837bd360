"""What an action is worth, with bots whose answer is known."""

from dataclasses import replace

import pytest

from hiddenroles import Bot, action_worth
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.simple import Racer

SHORT = {"first_strike": True, "starting_secrets": 5}


class Pacifist(Bot):
    def choose(self, view, options, rng):
        return next(move for move in options if move.type == "save")


class Twin(Racer):
    """A racer never plays See, so denying it that changes nothing."""


class Cornered(Racer):
    """It gives up, but only in the first seat."""

    def choose(self, view, options, rng):
        return (Racer if view.seat else Pacifist).choose(self, view, options, rng)


@pytest.fixture
def table(monkeypatch):
    without = {"rozvrat": Pacifist, "see": Twin, "snoop": Cornered}
    monkeypatch.setitem(vars(GAME), "bots", replace(GAME.bots, strongest="racer", without=without))
    return action_worth(SHORT, players=3, matches=300, seed=2)


def test_an_action_is_worth_the_wins_that_one_seat_loses_without_it(table):
    vital, idle = table.loc["rozvrat"], table.loc["see"]
    assert vital.denied_rate < 0.06  # Its rivals may put each other out.
    assert vital.worth == pytest.approx(vital.full_rate - vital.denied_rate)
    assert 0.25 < vital.low < vital.worth < vital.high < 0.42
    assert idle.played == 0 < vital.played


def test_an_action_that_is_never_played_has_no_figure_and_says_why(table):
    assert table.loc["see", ["worth", "low", "high"]].isna().all()
    assert "never played" in table.remark["see"]
    assert table.remark["rozvrat"] == ""


def test_the_denied_bot_tries_every_seat(table):
    row = table.loc["snoop"]
    assert 0 < row.low < row.full_rate / 3 < row.high

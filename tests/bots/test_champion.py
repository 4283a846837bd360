"""Small samples on fixed seeds. docs/analysis/champion.md has the large ones."""

from collections import Counter
from random import Random

import pytest

from hiddenroles import simulate, tournament
from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.bots.champion import Champion
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from tests.support.matches import SAVE, A, B, C, RozvratPlay, sabotage, see, snoop
from tools.search.outsiders import OUTSIDERS

BOOK = {"round_cap": 400}
SHORT = {"first_strike": True, "leaks_from": 15}


def moves_of(bot, rivals, settings=None):
    played = Counter()

    class Watched(bot):
        def choose(self, view, options, rng):
            move = super().choose(view, options, rng)
            played[move.type] += 1
            return move

    simulate("rozvrat", players=3, matches=20, bots=[Watched, *rivals], settings=settings, seed=1)
    return played


def next_moves(play):
    return [Champion().choose(play.seats[A], play.options(A), Random(n)) for n in range(100)]


@pytest.mark.parametrize("settings", [BOOK, SHORT], ids=["book", "short"])
def test_five_champions_do_not_stall(settings):
    run = simulate("rozvrat", players=5, matches=300, bots="champion", settings=settings, seed=3)
    assert (run.matches["ending"] == "won").mean() >= 0.85
    assert run.matches["rounds"].median() < 60


@pytest.mark.slow
@pytest.mark.parametrize("settings", [BOOK, SHORT], ids=["book", "short"])
def test_no_trick_from_outside_its_family_exploits_it(settings):
    table = tournament(OUTSIDERS, against="champion", settings=settings, matches=200)
    assert list(table.bot[table.low > 1.5 * table.rival_rate]) == []


@pytest.mark.slow
@pytest.mark.parametrize("settings", [BOOK, SHORT], ids=["book", "short"])
def test_it_holds_its_own_among_each_older_bot(settings):
    older = "random,racer,casual,defender,strategist"
    table = tournament("champion", against=older, settings=settings, matches=200)
    assert list(table.against[table.high < table.rival_rate]) == []
    assert table.win_rate.mean() > 1.5 * table.rival_rate.mean()


def test_it_turns_on_a_rival_whose_save_a_see_has_shown():
    def aimed_at_b(guard):
        play = RozvratPlay(players=5)
        play.round({A: snoop(B), B: guard}, times=3)
        play.round({A: see(B)})
        return sum(move.target == B for move in next_moves(play))

    assert aimed_at_b(SAVE) > 80
    assert aimed_at_b(snoop(C)) < 25


def test_a_blocked_snoop_does_not_turn_it_from_a_rival_who_saves():
    play = RozvratPlay(players=5)
    play.round({A: snoop(C), B: sabotage(A, "snoop"), C: snoop(B)})
    play.round({A: snoop(C), C: snoop(B)}, times=4)
    play.round({A: snoop(B), B: SAVE}, times=5)
    play.round({A: see(B)})
    play.round({A: see(C)})
    assert play.seats[A].learned[play.seats[A].round - 1].answer == 4
    assert sum(move.target == B for move in next_moves(play)) > 90


def test_it_plays_on_from_moves_that_it_would_never_make():
    play = RozvratPlay()
    play.round({A: sabotage(B, "steal", risky=True)}, dice=[6])
    play.round({A: see(B, "theirs"), C: sabotage(A, "see")})
    play.round({A: see(B, "theirs")})
    assert Champion().choose(play.seats[A], play.options(A), Random(1)) in play.options(A)


@pytest.mark.parametrize("action", ACTIONS)
def test_denied_an_action_it_never_plays_it(action):
    played = moves_of(GAMES["rozvrat"].bots.without[action], ["defender", "strategist"])
    assert played.total() > 100
    assert action not in played

from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from hiddenroles import Bot, Refusal, best_attack, simulate
from hiddenroles.games import GAMES
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from tests.support.matches import SAVE, A, B, C, RozvratPlay, attack, sabotage, snoop

ROZVRAT = {bot.name: bot for bot in GAMES["rozvrat"].bots.built_in}
HOUSE_RULES = [{}, {"first_strike": True, "instant_sabotage": True}, {"leaks_from": 3}]


def ask(bot, play, seat=A, seed=0):
    return bot.choose(play.seats[seat], play.options(seat), Random(seed))


def actions_of(name, matches=10):
    played = Counter()

    class Watched(ROZVRAT[name]):
        def choose(self, view, options, rng):
            move = super().choose(view, options, rng)
            played[move.type] += 1
            return move

    simulate("rozvrat", players=5, matches=matches, bots=[Watched, "casual"], seed=1)
    return played


def test_an_unknown_bot_is_refused_with_the_valid_names():
    with pytest.raises(Refusal, match="random, racer, casual, defender, strategist"):
        GAMES["rozvrat"].bots.named("genius")
    with pytest.raises(Refusal, match=r"Choose from: random, easy, normal, hard\."):
        GAMES["insider"].bots.named("racer")


def test_a_bot_is_named_after_its_class_unless_it_says_otherwise():
    class Sleeper(ROZVRAT["racer"]):
        pass

    class Named(Bot):
        name = "Mata Hari"

    assert (Sleeper.name, Named.name) == ("sleeper", "Mata Hari")


def test_random_picks_a_type_first_so_sabotages_do_not_crowd_out_save():
    play, bot = RozvratPlay(players=5), ROZVRAT["random"]()
    moves = [ask(bot, play, seed=seed) for seed in range(3000)]
    types = Counter(move.type for move in moves)
    assert [types[action] / 3000 for action in ACTIONS] == pytest.approx([1 / 6] * 6, abs=0.03)
    assert set(moves) == set(play.options(A))


def test_a_racer_attacks_at_the_computed_moments_and_keeps_to_its_target():
    play, racer = RozvratPlay(), ROZVRAT["racer"]()
    snoops, attacked_at, targets = 0, [], set()
    while len(attacked_at) < 6:
        move = ask(racer, play, seed=play.public.round)
        targets.add(move.target)
        if move == snoop(move.target):
            snoops += 1
            play.round({A: move})
        else:
            attacked_at.append(snoops)
            play.round({A: move}, dice=[1] * min(4, len(attacked_at)))
    assert attacked_at == [*best_attack().secrets, 14, 14]
    assert len(targets) == 1


def test_a_racer_does_not_take_a_blocked_attack_for_a_failure():
    play = RozvratPlay()
    play.round({A: snoop(B)}, times=6)
    play.round({A: snoop(B), C: sabotage(A, "rozvrat")})
    assert play.round({A: attack(B)})[A].blocked
    assert ask(ROZVRAT["racer"](), play) == attack(B)


def test_a_racer_keeps_its_count_when_the_timer_chooses_for_it():
    play = RozvratPlay()
    play.round({A: snoop(B)}, times=7)
    play.round({A: SAVE})
    assert ask(ROZVRAT["racer"](), play) == attack(B)


@pytest.mark.parametrize("name", ROZVRAT)
def test_a_bot_chooses_again_when_its_target_leaves_in_mid_round(name):
    play, bot = RozvratPlay(players=4, first_strike=True), ROZVRAT[name]()
    play.round({A: snoop(B)}, times=16)
    play.do(A, ask(bot, play))
    play.leave(B)
    assert all(ask(bot, play, seed=seed) in play.options(A) for seed in range(30))


@pytest.mark.parametrize("settings", HOUSE_RULES)
@pytest.mark.parametrize("name", ROZVRAT)
def test_a_new_instance_or_a_second_question_gets_the_same_legal_move(name, settings):
    """The server may restart in mid-match, and asks again when someone leaves."""
    original, asked = ROZVRAT[name], []

    class Checked(original):
        def choose(self, view, options, rng):
            seed, before = rng.random(), deepcopy(view) if view.round == 9 else view
            move = super().choose(view, options, Random(seed))
            assert move == super().choose(view, options, Random(seed))
            assert move == original().choose(view, options, Random(seed))
            assert move in options
            assert view == before
            asked.append(move)
            return move

    bots = [Checked, "casual", "random"]
    simulate("rozvrat", players=6, matches=3, bots=bots, settings=settings, seed=2)
    assert len(asked) > 30


def test_casual_plays_all_six_actions_and_mostly_snoops():
    played = actions_of("casual")
    assert set(played) == set(ACTIONS)
    assert played.most_common(1)[0][0] == "snoop"


def test_defender_spends_its_rounds_on_defence_and_seldom_attacks():
    played = actions_of("defender")
    assert set(played) == {"see", "steal", "save", "snoop", "rozvrat"}
    assert played["see"] + played["steal"] + played["save"] > 0.4 * played.total()
    assert played["rozvrat"] < 0.05 * played.total()

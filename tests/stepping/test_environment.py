"""The PettingZoo environment: its contract, its rules and its secrets."""

import json
import pickle
import subprocess
import sys
from itertools import product
from random import Random

import numpy as np
import pytest
from pettingzoo import test as zoo

from hiddenroles import Refusal, new_match
from hiddenroles.envs.rozvrat_v0 import env, parallel_env

SAVE = 0
SNOOP, RISKY_SNOOP, STEAL, SEE_MINE, SEE_THEIRS, BLOCK_SNOOP, ROZVRAT = 0, 1, 2, 3, 4, 5, 17
ACTIONS = "snoop", "steal", "save", "see", "sabotage", "rozvrat"
# As the manual numbers them.
AIMED = [
    {"type": "snoop"},
    {"type": "snoop", "risky": True},
    {"type": "steal"},
    {"type": "see", "see_mode": "mine"},
    {"type": "see", "see_mode": "theirs"},
    *({"type": "sabotage", "risky": r, "blocks": a} for r, a in product((False, True), ACTIONS)),
    {"type": "rozvrat"},
]
RIVAL = "alive disadvantage targeted mine theirs mine_seen theirs_seen toppled".split()  # noqa: SIM905
QUICK = {"leaks_from": 1, "faces_per_secret": 3, "news": True}


def aim(kind, rival=1):
    return 1 + 18 * (rival - 1) + kind


def started(players=3, seed=0, **settings):
    game = parallel_env(players, settings)
    game.reset(seed=seed)
    return game


def step(game, *actions):
    """The living act in seat order. Those beyond `actions` Save."""
    given = iter(actions)
    return game.step({agent: next(given, SAVE) for agent in game.agents})


def rival(observations, number=1, agent="player_0"):
    blocks = observations[agent]["observation"][26:].reshape(-1, 8)
    return dict(zip(RIVAL, blocks[number - 1].tolist(), strict=True))


def plain(value):
    """With lists for arrays, so that it can be compared."""
    return json.loads(json.dumps(value, default=np.ndarray.tolist))


# Earlier releases of PettingZoo warn of any observation with a mask, unless it is one of theirs.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", range(3, 13))
def test_pettingzoos_own_tests_pass(players):
    settings = QUICK if players % 2 else {"round_cap": 8}
    zoo.api_test(env(players, settings), num_cycles=12)
    zoo.parallel_api_test(parallel_env(players, settings), num_cycles=30)
    zoo.seed_test(lambda: env(players, settings), num_cycles=8)
    zoo.parallel_seed_test(lambda: parallel_env(players, settings), num_cycles=8)


@pytest.mark.parametrize(
    "settings",
    [
        QUICK,
        {"first_strike": True, "base_faces": 10, "instant_sabotage": True, "mode": "table"},
        {"starting_secrets": 19, "leaks_from": 1, "risky_gain": 6, "risky_needs": 2},
        {"max_dice": 8, "base_faces": 3, "save_strength": 0, "round_cap": 60, "ghosts": True},
    ],
)
def test_it_plays_as_new_match_does_and_stays_in_its_spaces(settings):
    game, rng = parallel_env(4, settings), Random(0)
    names = game.possible_agents
    match, (seen, _) = new_match("rozvrat", names, settings, seed=7), game.reset(seed=7)
    while game.agents:
        actions = {}
        for agent in game.agents:
            open_now = np.flatnonzero(seen[agent]["action_mask"])
            assert len(open_now) == len(match.options(agent))
            actions[agent] = rng.choice(open_now)
        for agent, action in actions.items():
            offset, kind = divmod(action - 1, 18)
            target = {"target": names[(names.index(agent) + offset + 1) % 4]}
            match.play(agent, AIMED[kind] | target if action else {"type": "save"})
        seen, rewards, *_ = game.step(actions)
        assert all(game.observation_space(agent).contains(seen[agent]) for agent in seen)
        assert rewards == {agent: agent in match.winners for agent in actions}
        assert game.agents == ([] if match.ending else match.view(names[0])["alive"])


def test_counts_past_the_bounds_stay_in_the_space():
    game = started(starting_secrets=19, leaks_from=1, round_cap=None)
    seen = [step(game)[0] for _ in range(30)][-1]
    assert rival(seen)["mine"] == 40
    assert game.observation_space("player_0").contains(seen["player_0"])


def test_an_observation_counts_as_the_player_would():
    game = started(starting_secrets=2, leaks_from=3)
    seen, *_ = step(game, aim(SNOOP))  # Into a Save.
    assert rival(seen) == dict.fromkeys(RIVAL, 0) | {
        "alive": 1,
        "targeted": 1,
        "mine": 3,
        "theirs": 2,
    }
    seen, *_ = step(game, aim(SEE_MINE))
    assert [rival(seen)[name] for name in ("mine", "mine_seen", "theirs")] == [3, 2, 3]
    assert seen["player_0"]["observation"][:7].tolist() == [1, 0, 3, 1, 0, 0, 0]
    assert np.flatnonzero(seen["player_0"]["observation"][7:26]).tolist() == [1 + SEE_MINE]
    seen, *_ = step(game, aim(ROZVRAT, 2), aim(BLOCK_SNOOP, 2))
    assert seen["player_0"]["observation"][5:7].tolist() == [1, Random(0).randrange(20) + 1]
    assert (rival(seen, 2)["disadvantage"], rival(seen, 1, "player_1")["disadvantage"]) == (1, 0)
    seen, *_ = step(game, aim(RISKY_SNOOP))
    assert seen["player_0"]["observation"][4:7].tolist() == [1, 0, 0]


def test_the_news_reaches_everyone():
    seen, *_ = step(started(news=True), aim(ROZVRAT))
    assert [rival(seen, 2, "player_2")["disadvantage"], seen["player_1"]["observation"][1]] == [
        1,
        1,
    ]
    assert rival(seen)["disadvantage"] == 1
    seen, *_ = step(started(news=True, base_faces=20), aim(ROZVRAT))
    assert (rival(seen, 1, "player_2")["toppled"], rival(seen, 2, "player_2")["alive"]) == (1, 0)


def test_the_round_cap_truncates_those_who_stand():
    game = started(round_cap=1, base_faces=20)
    _, rewards, terminations, truncations, _ = step(game, aim(ROZVRAT))
    assert [*terminations.values()] == [False, True, False]
    assert [*truncations.values()] == [True, False, True]
    assert (sum(rewards.values()), game.agents) == (0, [])
    with pytest.raises(Refusal, match="Call reset"):
        step(game)


def test_by_default_an_episode_is_capped_as_a_simulation_is():
    game, rounds = started(), 0
    while game.agents:
        step(game)
        rounds += 1
    assert rounds == 200


def told_to_the_last_agent(rounds, **settings):
    """All that the AEC form gives player_3, whenever it asks."""
    game, told = env(4, settings), []
    game.reset(seed=2)
    for actions in rounds:
        for action in actions:
            game.step(action)
            parts = game.rewards, game.terminations, game.truncations, game.infos
            told.append(plain((game.observe("player_3"), game.agent_selection, *parts)))
    return told


@pytest.mark.parametrize("settings", [{}, {"news": True, "leaks_from": 2, "open_table": True}])
def test_twins_that_differ_only_in_secrets_look_the_same(settings):
    own = aim(SNOOP), aim(STEAL, 2), aim(SNOOP), SAVE
    quiet = [(SAVE, SAVE, SAVE, action) for action in own]
    # The others snoop on it, steal from it, block it and let its Snoops through.
    others = [
        (aim(SNOOP, 3), aim(RISKY_SNOOP, 2), aim(SEE_THEIRS)),
        (aim(STEAL, 3), aim(BLOCK_SNOOP, 2), aim(SNOOP)),
        (aim(SEE_MINE, 3), aim(SNOOP), aim(STEAL)),
        (aim(SNOOP), aim(SNOOP), SAVE if settings else aim(ROZVRAT)),
    ]
    busy = [(*theirs, action) for theirs, action in zip(others, own, strict=True)]
    assert told_to_the_last_agent(quiet, **settings) == told_to_the_last_agent(busy, **settings)
    look = [(SAVE, SAVE, SAVE, aim(SEE_THEIRS, 3))]
    assert told_to_the_last_agent(quiet + look) != told_to_the_last_agent(busy + look)


@pytest.mark.parametrize("bad", [-1, 55, aim(SNOOP, 2), 1.0, True, None, "0", np.array([0, 0])])
def test_an_illegal_action_is_refused_and_changes_nothing(bad):
    game, twin = (started(4, base_faces=20) for _ in range(2))
    for each in game, twin:
        step(each, aim(ROZVRAT))
    with pytest.raises(Refusal, match="“player_3” cannot take the action"):
        step(game, aim(RISKY_SNOOP, 2), aim(RISKY_SNOOP), bad)
    legal = np.array(aim(RISKY_SNOOP, 2)), SAVE, np.int32(aim(RISKY_SNOOP))
    assert plain(step(game, *legal)) == plain(step(twin, *legal))


def test_actions_are_for_exactly_the_living():
    game = started()
    everyone = dict.fromkeys(game.agents, SAVE)
    for actions, named in (
        (everyone | {"x": 0}, "'x'"),
        ({"player_0": 0}, "player_1"),
        ([0], "dict"),
    ):
        with pytest.raises(Refusal, match=named):
            game.step(actions)


def test_in_turn_an_illegal_action_is_refused_at_once():
    game = env(3, {"base_faces": 20})
    game.reset(seed=0)
    with pytest.raises(Refusal, match="“player_0” cannot take the action 37"):
        game.step(37)
    for action in aim(ROZVRAT), SAVE, SAVE:
        game.step(action)
    with pytest.raises(Refusal, match="“player_1”"):
        game.step(SAVE)
    game.step(None)
    assert (game.agent_selection, game.agents) == ("player_0", ["player_0", "player_2"])


@pytest.mark.parametrize(
    ("given", "named"),
    [({"players": 13}, "not 13"), ({"settings": {"x": 1}}, "“x”"), ({"render_mode": "x"}, "'x'")],
)
def test_a_bad_setup_is_named(given, named):
    with pytest.raises(Refusal, match=named):
        parallel_env(**given)


def test_it_renders_as_text_and_can_go_to_another_process():
    zoo.render_test(env)
    game = parallel_env(3, render_mode="ansi")
    game.reset(seed=0)
    step(game, aim(SNOOP), aim(SEE_MINE))
    assert ["player_1", "1", "·", "0"] in [line.split() for line in game.render().splitlines()]
    twin = pickle.loads(pickle.dumps(game))
    assert plain(step(twin, aim(ROZVRAT))) == plain(step(game, aim(ROZVRAT)))


def test_without_the_extra_the_rest_works_and_the_error_names_it():
    script = """import sys, hiddenroles
sys.modules["pettingzoo"] = None
hiddenroles.new_match("rozvrat", ["A", "B", "C"]).view("A")
print({"numpy", "pandas", "panel"} & set(sys.modules))
hiddenroles.envs.rozvrat_v0"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.stdout, "hiddenroles[rl]" in ended.stderr) == ("set()\n", True)

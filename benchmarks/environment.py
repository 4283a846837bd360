"""The CPU time of one agent's step in `rozvrat_v0`, against PettingZoo's `tictactoe_v3`.

Tic-tac-toe imports pygame, so first: pip install "pettingzoo[classic]", or just pygame-ce.
Then run: python -m benchmarks.environment
"""

import time
from collections.abc import Callable
from functools import partial
from random import Random

from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.classic.tictactoe import tictactoe

from hiddenroles.envs import rozvrat_v0
from hiddenroles.games.rozvrat.environment import Observation

STEPS, REPEATS = 3000, 15
SHORT_GAME = {"first_strike": True, "leaks_from": 15}
BASELINE = "tictactoe_v3.env()"


def pick(observation: Observation, rng: Random) -> int:
    """A random legal action. The space's own `sample` would take longer than either game."""
    mask = observation["action_mask"]
    while not mask[action := rng.randrange(len(mask))]:
        pass
    return action


def in_turn(env: AECEnv) -> int:
    """Whole episodes, with their resets and observations. Gives the number of actions."""
    rng, steps = Random(0), 0
    while steps < STEPS:
        env.reset(seed=steps)
        for _agent in env.agent_iter():
            observation, _reward, terminated, truncated, _info = env.last()
            is_done = terminated or truncated
            env.step(None if is_done else pick(observation, rng))
            steps += not is_done
    return steps


def at_once(env: ParallelEnv) -> int:
    rng, steps = Random(0), 0
    while steps < STEPS:
        observations, _infos = env.reset(seed=steps)
        while env.agents:
            steps += len(env.agents)
            observations, *_ = env.step({a: pick(observations[a], rng) for a in env.agents})
    return steps


def microseconds(play: Callable[[], int]) -> float:
    start = time.process_time()
    steps = play()
    return (time.process_time() - start) / steps * 1e6


def main() -> None:
    cases = {
        BASELINE: partial(in_turn, tictactoe.env()),
        "tictactoe_v3.raw_env()": partial(in_turn, tictactoe.raw_env()),
    }
    for players, settings in (3, None), (5, None), (12, None), (5, SHORT_GAME):
        about = f"{players} players" + (", Short game" if settings else "")
        cases[f"parallel_env, {about}"] = partial(
            at_once, rozvrat_v0.parallel_env(players, settings)
        )
        cases[f"env, {about}"] = partial(in_turn, rozvrat_v0.env(players, settings))
    runs = [{name: microseconds(play) for name, play in cases.items()} for _ in range(REPEATS)]
    best = {name: min(run[name] for run in runs) for name in cases}
    print(f"CPU time for each agent's step under random play, best of {REPEATS}:")
    for name, cost in best.items():
        print(f"  {name:40}{cost:5.1f} µs  {cost / best[BASELINE]:.2f}×")
    print(f"Target: at most 1× {BASELINE}")


if __name__ == "__main__":
    main()

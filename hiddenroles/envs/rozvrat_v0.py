"""Rozvrat as a PettingZoo environment. `docs/analysis/stepping.md` has its actions and observations."""

from importlib.util import find_spec

if not find_spec("pettingzoo"):
    raise ModuleNotFoundError(
        "This environment needs PettingZoo, which comes with the extra “rl”: "
        "pip install 'hiddenroles[rl]'",
        name="pettingzoo",
    )

from hiddenroles.games.rozvrat.environment.env import env, parallel_env

__all__ = ["env", "parallel_env"]

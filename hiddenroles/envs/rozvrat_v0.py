"""Rozvrat as a PettingZoo environment. The manual lists its actions and observations."""

from collections.abc import Mapping
from importlib.util import find_spec

if not find_spec("pettingzoo"):
    raise ModuleNotFoundError(
        "This environment needs PettingZoo, which comes with the extra “rl”: "
        "pip install 'hiddenroles[rl]'",
        name="pettingzoo",
    )

from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from hiddenroles.engine.match import AnyMatch
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.environment import InTurn, RozvratEnv
from hiddenroles.simulation.arguments import read_player_count, simulated_settings
from hiddenroles.simulation.stepping import Position

__all__ = ["env", "parallel_env"]


def parallel_env(
    players: int = 5, settings: Mapping[str, object] | None = None, render_mode: str | None = None
) -> RozvratEnv:
    """Rozvrat with all agents choosing at once. It has a simulation's `round_cap` unless told."""
    chosen = GAME.stepping.settings(simulated_settings(GAME, settings))
    return RozvratEnv(read_player_count(GAME, chosen, players), chosen, render_mode, _as_text)


def env(
    players: int = 5, settings: Mapping[str, object] | None = None, render_mode: str | None = None
) -> OrderEnforcingWrapper[str, object, object]:
    """The same with the agents choosing in turn, each unseen until the round resolves."""
    return OrderEnforcingWrapper(InTurn(parallel_env(players, settings, render_mode)))


def _as_text(match: AnyMatch) -> str:
    return Position(GAME, match).as_text()

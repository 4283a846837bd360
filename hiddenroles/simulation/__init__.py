"""Bots play the real rules, many times over."""

from hiddenroles.simulation.results import Simulation
from hiddenroles.simulation.run import simulate

__all__ = ["Simulation", "simulate"]

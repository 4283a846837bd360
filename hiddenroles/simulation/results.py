"""What a simulation found."""

from dataclasses import dataclass

from hiddenroles.simulation.plan import Plan
from hiddenroles.simulation.play import Result


@dataclass(frozen=True)
class Simulation:
    _plan: Plan
    _results: list[Result]

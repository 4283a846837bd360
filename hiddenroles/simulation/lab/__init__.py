"""The balance lab: small tables that answer a designer's questions."""

from hiddenroles.simulation.lab.comparing import PRESETS, compare_rules, tournament
from hiddenroles.simulation.lab.sweeping import sweep
from hiddenroles.simulation.lab.worth import action_worth

__all__ = ["PRESETS", "action_worth", "compare_rules", "sweep", "tournament"]

"""Every chart of the debrief and the lab, as a function that returns a Bokeh figure."""

from hiddenroles.charts.evening import wins_by_player, wins_by_role
from hiddenroles.charts.sweep import sweep_curves
from hiddenroles.games.insider.charts import answers, timeline, votes
from hiddenroles.games.rozvrat.charts.actions import action_mix, attempts, eliminations, targets
from hiddenroles.games.rozvrat.charts.secrets import (
    belief_against_truth,
    secrets_heatmap,
    secrets_over_time,
)

__all__ = [
    "action_mix",
    "answers",
    "attempts",
    "belief_against_truth",
    "eliminations",
    "secrets_heatmap",
    "secrets_over_time",
    "sweep_curves",
    "targets",
    "timeline",
    "votes",
    "wins_by_player",
    "wins_by_role",
]

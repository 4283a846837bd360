"""Every chart of the debrief and the lab, as a function that returns a Bokeh figure."""

from hiddenroles.debrief.evening import wins_by_player, wins_by_role
from hiddenroles.games.insider.charts import answers, timeline, votes
from hiddenroles.games.insider.steering_charts import suspicion, words_left
from hiddenroles.games.rozvrat.charts.actions import action_mix, attempts, eliminations, targets
from hiddenroles.games.rozvrat.charts.secrets import (
    belief_against_truth,
    secrets_heatmap,
    secrets_over_time,
)
from hiddenroles.simulation.lab.chart import sweep_curves

__all__ = [
    "action_mix",
    "answers",
    "attempts",
    "belief_against_truth",
    "eliminations",
    "secrets_heatmap",
    "secrets_over_time",
    "suspicion",
    "sweep_curves",
    "targets",
    "timeline",
    "votes",
    "wins_by_player",
    "wins_by_role",
    "words_left",
]

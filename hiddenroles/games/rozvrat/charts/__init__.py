"""Rozvrat's charts, and what its debrief is made from."""

from hiddenroles.games.rozvrat.charts import actions, secrets
from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration import sentences as say
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.rules.messages import RoundResolved
from hiddenroles.kit import Cast
from hiddenroles.kit.charts.heatmap import Heatmap


def for_debrief(cast: Cast[RozvratState]) -> dict[str, object]:
    state = cast.state
    grid = secrets.heatmap(cast, cast._("Who holds whose secrets"))
    grid.source.name = "cells"
    return {
        "actions": actions,
        "secrets": secrets,
        "belief": belief,
        "heatmap": grid,
        "rounds": [_round(cast, grid, resolved, held) for resolved, held in state.matrices()],
        "attempts": belief.attempts(state),
        "miscount": belief.worst_miscount(state),
    }


def _round(
    cast: Cast[RozvratState], grid: Heatmap, resolved: RoundResolved, held: list[list[int]]
) -> dict[str, object]:
    _, names, state, number = cast._, cast.names, cast.state, resolved.round
    played = [step.seat for step in resolved.steps]
    out = {seat for seat, fell_in in state.eliminated.items() if fell_in == number}
    news = [_("Leak: +1 ST of everyone.")] if resolved.leak else []
    news += (_("{name} leaves the match.", name=names[s]) for s in state.left if s in out)
    news += (_("{name} is out.", name=names[seat]) for seat in played if seat in out)
    steps = []
    for step in resolved.steps:
        default = say.default_in_words(state, number, step.seat, _)
        choice = default or say.choice_in_words(step.choice, names, _)
        steps.append((step.seat, choice, say.effect_in_words(step, _, resolved.steps)))
    cells, title = grid.cells(held, played), _("Round {round}", round=number)
    return {"cells": cells, "title": title, "news": " ".join(news), "steps": steps}

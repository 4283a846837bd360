"""Rozvrat's charts, and what its debrief is made from."""

from hiddenroles.games.rozvrat.charts import actions, compact, secrets
from hiddenroles.games.rozvrat.charts.secrets import RoundMatrix
from hiddenroles.games.rozvrat.narration import belief
from hiddenroles.games.rozvrat.narration.sentences import (
    choice_in_words,
    default_in_words,
    effect_in_words,
)
from hiddenroles.games.rozvrat.rules.messages import RoundResolved
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Cast


def for_debrief(cast: Cast[RozvratState]) -> dict[str, object]:
    state = cast.state
    grid = secrets.heatmap(cast, cast._("Who holds whose secrets"))
    grid.source.name = "cells"
    return {
        "actions": actions,
        "secrets": secrets,
        "belief": belief,
        "compact": compact,
        "heatmap": grid,
        "rounds": [
            {"cells": grid.cells(frame.held, frame.played), **_round(cast, frame, resolved)}
            for frame, resolved in zip(list(secrets.frames(state))[1:], state.rounds, strict=True)
        ],
        "attempts": belief.attempts(state),
        "miscount": belief.worst_miscount(state),
    }


def _round(
    cast: Cast[RozvratState], frame: RoundMatrix, resolved: RoundResolved
) -> dict[str, object]:
    _, names = cast._, cast.names
    news = [_("Leak: +1 ST of everyone.")] if resolved.leak else []
    gone = (seat for seat in cast.state.left if cast.state.eliminated[seat] == resolved.round)
    news += (_("{name} leaves the match.", name=names[seat]) for seat in gone)
    news += (_("{name} is out.", name=names[s]) for s in frame.played if s not in frame.alive)
    return {
        "title": _("Round {round}", round=resolved.round),
        "news": " ".join(news),
        "steps": [
            (
                step.seat,
                default_in_words(cast.state, resolved.round, step.seat, _)
                or choice_in_words(step.choice, names, _),
                effect_in_words(step, _, resolved.steps),
            )
            for step in resolved.steps
        ],
    }

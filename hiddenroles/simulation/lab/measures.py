"""What the lab measures of a game's matches, by what the game declares."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from hiddenroles.i18n import N_
from hiddenroles.kit.game import AnyGame
from hiddenroles.simulation.lab.figures import Figure
from hiddenroles.simulation.lab.trials import Tally

Topic = Literal["length", "draws", "actions", "roles"]
LENGTH_LABELS = {"rounds": N_("Median rounds"), "minutes": N_("Median minutes")}
_ENDING_LABELS = {"nobody": N_("Everyone loses"), "draw": N_("A draw"), "capped": N_("Round limit")}


class Measure(NamedTuple):
    """One share that the lab reports. `name` is its name in a table, and `topic` its chart."""

    name: str
    topic: Topic
    label: str
    of: Callable[[Tally], Figure]


def outcome_measures(game: AnyGame) -> list[Measure]:
    """The share of each ending with no winner, and each role's win rate."""
    endings = (
        Measure(
            each, "draws", _ENDING_LABELS.get(each, each), partial(Tally.ending_share, ending=each)
        )
        for each in game.lab.endings
    )
    roles = (
        Measure(f"wins_{role}", "roles", label, partial(Tally.role_rate, role=role))
        for role, label in game.roles.items()
    )
    return [*endings, *roles]


def all_measures(game: AnyGame) -> list[Measure]:
    """Those of the outcome, and each action's share. An action such as "draw" gets a prefix."""
    measures = outcome_measures(game)
    taken = {*LENGTH_LABELS, *(measure.name for measure in measures)}
    for action, label in game.lab.actions.items():
        name = f"action_{action}" if action in taken else action
        measures.append(Measure(name, "actions", label, partial(Tally.action_share, action=action)))
    return measures

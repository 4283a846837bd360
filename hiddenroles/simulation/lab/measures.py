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
    """The share of each ending with no winner, and each side's win rate."""
    endings = (
        Measure(
            each, "draws", _ENDING_LABELS.get(each, each), partial(Tally.ending_share, ending=each)
        )
        for each in game.lab.endings
    )
    sides = (
        Measure(f"wins_{side}", "roles", label, partial(Tally.side_rate, side=side))
        for side, label in _side_labels(game).items()
    )
    return [*endings, *sides]


def _side_labels(game: AnyGame) -> dict[str, str]:
    """A side has the label of the role that it is named after, or else of its first role."""
    labels: dict[str, str] = {}
    for role, label in game.roles.items():
        labels.setdefault(side := game.side_of(role), game.roles.get(side, label))
    return labels


def all_measures(game: AnyGame) -> list[Measure]:
    """The outcome's measures, and each action's share. An action such as "draw" gets a prefix."""
    measures = outcome_measures(game)
    taken = {*LENGTH_LABELS, *(measure.name for measure in measures)}
    for action, label in game.lab.actions.items():
        name = f"action_{action}" if action in taken else action
        measures.append(Measure(name, "actions", label, partial(Tally.action_share, action=action)))
    return measures

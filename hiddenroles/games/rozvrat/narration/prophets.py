"""Whose predictions came true. A right one scores a point for each player then standing."""

from collections.abc import Iterator
from typing import NamedTuple

from hiddenroles.games.rozvrat.rules.messages import Predicted
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import Translator


class Prophet(NamedTuple):
    name: str
    points: int
    judged: list[tuple[Predicted, bool]]
    """Each prediction that stood when its question was decided, and whether it was right."""


def prophets(state: RozvratState) -> list[Prophet]:
    """Everyone who made a prediction, the best first."""
    own: dict[str, list[Predicted]] = {}
    for prediction in state.predictions:
        own.setdefault(prediction.player_id, []).append(prediction)
    found = []
    for made in own.values():
        judged = list(_judged(state, made))
        points = sum(prediction.among for prediction, is_right in judged if is_right)
        found.append(Prophet(made[-1].name, points, judged))
    return sorted(found, key=lambda prophet: -prophet.points)


def best_in_words(state: RozvratState, _: Translator) -> str:
    ranked = prophets(state)
    if not ranked or not ranked[0].points:
        return ""
    best = ", ".join(prophet.name for prophet in ranked if prophet.points == ranked[0].points)
    return _("The best prophet: {names}", names=best)


def prediction_in_words(prediction: Predicted, pick: str, _: Translator) -> str:
    if prediction.question == "wins":
        return _("{name} will win", name=pick)
    return _("{name} will fall next", name=pick)


def _judged(state: RozvratState, made: list[Predicted]) -> Iterator[tuple[Predicted, bool]]:
    falls = {seat: out for seat, out in state.eliminated.items() if seat not in state.left}
    rounds = sorted(set(falls.values()))
    for earlier, number in zip([0, *rounds], rounds, strict=False):
        tips = [p for p in made if p.question == "falls_next" and earlier < p.round <= number]
        yield from ((tip, falls.get(tip.pick) == number) for tip in tips[-1:])
    winners = state.outcome.winners if state.outcome else ()
    tips = [prediction for prediction in made if prediction.question == "wins"]
    yield from ((tip, tip.pick in winners) for tip in tips[-1:])

"""Who probably knew the word.

Whatever someone asks in ignorance, their luck evens out. So each question is weighed by how its
gain compares with the gains that the same question could have had.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from statistics import fmean
from typing import Literal

from hiddenroles.games.insider.reasoning.narrowing import Narrowing
from hiddenroles.games.insider.rules.messages import Role
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.words.knowledge import common_questions, find_question

SecretRole = Literal["insider", "traitor"]
Evidence = Mapping[SecretRole, Mapping[int, float]]
"""How many times likelier each asker's questions are in a role than from a Civilian."""

PULL: dict[SecretRole, float] = {"insider": 1.0, "traitor": -0.6}
"""A role is taken to favour a question by 2 to the power of this for each bit that it gains."""
MOST_BITS = 3.0
"""More luck than this in one question counts no more."""
IDLE_SHARE = 0.25
"""How many of a role's questions are taken to be cover, asked as a Civilian would."""
IDLE_OPENERS = 0.5
"""The same for common questions, which anyone would ask."""


def weight(step: Narrowing, role: SecretRole) -> float:
    """How many times likelier this question is from the role than from a Civilian."""
    if step.bits is None or step.question.answer == "dont_know" or not step.outcomes:
        return 1.0

    def favour(bits: float) -> float:
        return float(2 ** (PULL[role] * min(bits, MOST_BITS)))

    usual = fmean([favour(bits) for _, bits in step.outcomes], [p for p, _ in step.outcomes])
    is_opener = find_question(step.question.text) in common_questions()
    idle = IDLE_OPENERS if is_opener else IDLE_SHARE
    return idle + (1 - idle) * favour(step.bits) / usual


def evidence(view: InsiderState, steps: Iterable[Narrowing]) -> Evidence:
    found = {role: dict.fromkeys(view.askers, 1.0) for role in _secret_roles(view)}
    for step, role in product(steps, found):
        found[role][step.question.asker] *= weight(step, role)
    return found


def chances(
    view: InsiderState, found: Evidence, role: SecretRole, known: Mapping[int | None, Role]
) -> dict[int | None, float]:
    """Each asker's chance of holding a role, given the `known` cards. None is the discarded one."""
    places: list[int | None] = [*view.askers, *([None] if view.settings.false_trail else [])]
    odds = dict.fromkeys(places, 0.0)
    for holders in product(places, repeat=len(found)):
        deal = dict(zip(holders, found, strict=True))
        if len(deal) == len(found) and all(
            deal.get(place, "civilian") == card for place, card in known.items()
        ):
            likelihood = 1.0
            for place, card in deal.items():
                likelihood *= 1.0 if place is None else found[card][place]
            odds[holders[list(found).index(role)]] += likelihood
    total = sum(odds.values()) or 1.0
    return {place: each / total for place, each in odds.items()}


def _secret_roles(view: InsiderState) -> tuple[SecretRole, ...]:
    return ("insider", "traitor") if view.settings.traitor else ("insider",)

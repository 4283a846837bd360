"""Exact odds, computed from the same functions as the rules."""

from functools import cache
from typing import NamedTuple

from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.rozvrat.rules import rules

_CERTAIN = 19
"""With this many ST, every roll succeeds."""


class BestAttack(NamedTuple):
    secrets: tuple[int, ...]
    """The ST at which to attack a target with a Disadvantage of 0, 1, 2, and 3 or more."""
    rounds: float
    """The expected number of rounds from nothing until the target is out."""


def rozvrat_chance(secrets: int, disadvantage: int = 0) -> float:
    """The chance of a Rozvrat with this many ST, after this many failures against the target."""
    for name, value in ("secrets", secrets), ("disadvantage", disadvantage):
        if not value >= 0 or value % 1:
            raise Refusal("bad_request", "“{name}” must be a whole number from 0 up.", name=name)
    return rules.chance(secrets, rules.dice_count(disadvantage))


def snoop_gain(*, risky: bool = False, saved: bool = False) -> float:
    """The ST that a Snoop gains on average. `saved` says that its target plays Save."""
    gains = [rules.gain_of(die) for die in range(1, 7)] if risky else [1]
    return sum(max(0, gain - saved) for gain in gains) / len(gains)


def best_attack() -> BestAttack:
    """The quickest way to put out a target who does nothing, by Snoop and Rozvrat."""
    secrets = tuple(
        next(held for held in range(_CERTAIN + 1) if _attack(held, lost) <= _rounds(held, lost))
        for lost in range(rules.MAX_DICE)
    )
    return BestAttack(secrets, _rounds(0, 0))


@cache
def _rounds(secrets: int, failures: int) -> float:
    """The expected rounds from here, with the best choice in each."""
    attack = _attack(secrets, failures)
    return attack if secrets == _CERTAIN else min(attack, 1 + _rounds(secrets + 1, failures))


def _attack(secrets: int, failures: int) -> float:
    chance = rozvrat_chance(secrets, failures)
    if rules.dice_count(failures) == rules.MAX_DICE:
        return 1 / chance  # A failure changes nothing any more, so one would attack again.
    return 1 + (1 - chance) * _rounds(secrets, failures + 1)

"""Exact odds, computed from the same functions as the rules."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from hiddenroles.engine.settings import read_settings
from hiddenroles.games.rozvrat.rules.actions import PLAIN, SAVE, SNOOP, WON, effects, risk
from hiddenroles.games.rozvrat.rules.rules import chance
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.kit import Refusal

GivenSettings = Mapping[str, object] | Settings | None
"""House rules by name, or the settings of a bot's view."""


class BestAttack(NamedTuple):
    secrets: tuple[int, ...]
    """The ST at which to attack a target with a Disadvantage of 0, 1, 2 and so on.

    The last holds from there on, since the dice grow no more.
    """
    rounds: float
    """The expected number of rounds from the start until the target is out."""


def rozvrat_chance(secrets: int, disadvantage: int = 0, settings: GivenSettings = None) -> float:
    """The chance of a Rozvrat with this many ST, after this many failures against the target."""
    for name, value in ("secrets", secrets), ("disadvantage", disadvantage):
        if not value >= 0 or value % 1:
            raise Refusal("bad_request", "“{name}” must be a whole number from 0 up.", name=name)
    numbers = _read(settings)
    return chance(numbers.number_needed(secrets), numbers.dice_count(disadvantage))


def snoop_gain(
    *, risky: bool = False, saved: bool = False, settings: GivenSettings = None
) -> float:
    """The ST that a Snoop gains on average. `saved` says that its target plays Save."""
    numbers = _read(settings)
    table = effects(numbers)
    guard = table[SAVE][PLAIN].guards if saved else 0
    risks = [risk(die, numbers) for die in range(1, 7)] if risky else [PLAIN]
    return sum(max(0, table[SNOOP][each].gains - guard) for each in risks) / len(risks)


def best_attack(settings: GivenSettings = None) -> BestAttack:
    """The quickest way to put out a target who does nothing, by Snoop and Rozvrat."""
    return _solve(_read(settings))


def _read(given: GivenSettings) -> Settings:
    return given if isinstance(given, Settings) else read_settings(Settings, given)


@lru_cache(maxsize=256)
def _solve(settings: Settings) -> BestAttack:
    certain = settings.secrets_for(20)
    snoop = effects(settings)[SNOOP]
    snoops = (1, snoop[PLAIN].gains), (6 / (7 - settings.risky_needs), snoop[WON].gains)

    @cache
    def rounds(secrets: int, failures: int) -> float:
        """The expected rounds from here, with the best choice in each."""
        if secrets >= certain:
            return 1.0
        after_snoops = [wait + rounds(secrets + gain, failures) for wait, gain in snoops if gain]
        return min([attack(secrets, failures), *after_snoops])

    def attack(secrets: int, failures: int) -> float:
        odds = rozvrat_chance(secrets, failures, settings)
        if settings.dice_count(failures) == settings.max_dice:
            return 1 / odds  # A failure changes nothing any more, so one would attack again.
        return 1 + (1 - odds) * rounds(secrets, failures + 1)

    secrets = tuple(
        next(held for held in range(certain + 1) if attack(held, lost) <= rounds(held, lost))
        for lost in range(settings.max_dice)
    )
    return BestAttack(secrets, rounds(settings.starting_secrets, 0))

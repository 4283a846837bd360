"""The rule text's numbers in words, as a room has set them."""

from typing import NamedTuple

from hiddenroles.engine.settings import changed_settings
from hiddenroles.games.rozvrat.rules import Settings, chance
from hiddenroles.kit import Translator


class Odds(NamedTuple):
    """The odds of a first Rozvrat with so many ST."""

    secrets: int
    needed: int
    percent: int


def odds(settings: Settings, secrets: int) -> Odds:
    needed = settings.number_needed(secrets)
    return Odds(secrets, needed, round(100 * chance(needed, 1)))


def percent_per_secret(settings: Settings) -> int:
    return odds(settings, 1).percent - odds(settings, 0).percent


def sure_from(settings: Settings) -> int:
    """The fewest ST with which a Rozvrat cannot fail."""
    return settings.secrets_for(20)


def can_fail(settings: Settings) -> bool:
    """Whether any Rozvrat can fail. If none can, ST are worth nothing."""
    return sure_from(settings) > 0


def has_disadvantage(settings: Settings) -> bool:
    return settings.max_dice > 1 and can_fail(settings)


def example_odds(settings: Settings) -> list[Odds]:
    """Up to three different odds: at the start, and at the next quarters of the d20."""
    start = min(settings.starting_secrets, sure_from(settings))
    quarters = {settings.secrets_for(faces) for faces in (1, 5, 10, 15, 20)}
    later = sorted(held for held in quarters if held > start)
    earlier = sorted(held for held in quarters if held < start)
    return [odds(settings, held) for held in sorted([start, *later, *earlier][:3])]


def disadvantage_example(settings: Settings) -> tuple[Odds, dict[int, float]]:
    """The odds nearest to even, and their chance with two dice and with the most."""
    even = odds(settings, settings.secrets_for(10))
    return even, {dice: chance(even.needed, dice) for dice in (2, settings.max_dice)}


def changed_in_words(settings: Settings, _: Translator) -> str:
    changed = changed_settings(settings)
    return " · ".join(each.in_words(value, _) for each, value in changed if each.about.advanced)


def risky_faces(settings: Settings, _: Translator) -> str:
    """What the d6 must show for a risk to work."""
    needs = settings.risky_needs
    return _("a {face}", face=needs) if needs == 6 else _("{face} or more", face=needs)


def save_in_words(settings: Settings, _: Translator) -> str:
    if not settings.save_strength:
        return _("In this game, Save stops nothing.")
    return _("Snoop and Steal against you are {number} ST weaker.", number=settings.save_strength)


def rozvrat_in_words(settings: Settings, _: Translator) -> str:
    if not can_fail(settings):
        return _("Put someone out. In this game it cannot fail.")
    base, step = odds(settings, 0).percent, percent_per_secret(settings)
    return _("Put someone out: {base}%, and {step}% more for each ST.", base=base, step=step)


def start_in_words(settings: Settings, _: Translator) -> str:
    return _("Everyone starts with {number} ST of every rival.", number=settings.starting_secrets)

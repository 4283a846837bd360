"""The news of a round: how long the board takes to tell it, and what it says."""

from collections.abc import Sequence

from hiddenroles.games.rozvrat.rules.messages import Coup
from hiddenroles.kit import Translator

ROLL_SECONDS = 1.6
"""How long the dice tumble."""
LONGEST_PAUSE_SECONDS = 1.8
ALL_PAUSES_SECONDS = 5


def pause_seconds(count: int) -> float:
    """From one flash to the next. The next round is already on, so many come faster."""
    return round(min(LONGEST_PAUSE_SECONDS, ALL_PAUSES_SECONDS / max(1, count - 1)), 2)


def flash_seconds(count: int) -> float:
    """Until the last outcome of so many flashes is on show."""
    return round((count - 1) * pause_seconds(count) + ROLL_SECONDS, 2) if count else 0


def coup_in_words(coup: Coup, names: Sequence[str], _: Translator) -> str:
    target, roll = names[coup.target], roll_in_words(coup.dice, _)
    if coup.attacker is None:
        return f"{_('{target} survives a Rozvrat.', target=target)} {roll}."
    fall = _(
        "{target} falls, and {attacker} is behind it.", target=target, attacker=names[coup.attacker]
    )
    return f"{fall} {roll}."


def roll_in_words(dice: Sequence[int], _: Translator) -> str:
    faces = ", ".join(map(str, dice))
    return _.plural("Roll: {dice}", "Roll: {dice}", len(dice), dice=faces)


def news_in_words(coups: Sequence[Coup], names: Sequence[str], _: Translator) -> str:
    return " ".join(coup_in_words(coup, names, _) for coup in coups)

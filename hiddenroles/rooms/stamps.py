"""Stamps, by which a command that was meant for an earlier moment is refused.

A stamp is the match's number, its step, and the count of the actor's own commands.
The host can give just its beginning, for a command that is meant for a whole step or match.
"""

from hiddenroles.kit.screens import Lifetime

_PARTS = {"match": 1, "step": 2, "tap": 3}


def shortened(stamp: object, lasts: Lifetime) -> str:
    return ".".join(str(stamp).split(".")[: _PARTS[lasts]])


def covers(given: object, current: str) -> bool:
    return isinstance(given, str) and f"{current}.".startswith(f"{given}.")

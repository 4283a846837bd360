"""How long each player took over the choice that stood."""

from collections.abc import Sequence
from math import inf

from hiddenroles.engine.messages import Paused, Resumed, TimeAdded
from hiddenroles.games.rozvrat.rules.messages import Chose, RoundBegan
from hiddenroles.kit import Event

EVENTS = ("round_began", "chose", "paused", "resumed", "time_added")
LATE_SECONDS = 1
"""By how much a choice can beat the ticker to the end of a round."""


def think_seconds(
    events: Sequence[Event], times: Sequence[float], round_seconds: int | None
) -> dict[int, dict[int, float | None]]:
    """The seconds by round and seat, or None for a default and where the record cannot tell.

    A restart or a sleeping laptop leaves no event. So a choice carries the hourglass's reading if
    there is one. Without it, such a pause can only be noticed, and not measured.
    """
    rounds: dict[int, dict[int, float | None]] = {}
    seats: dict[int, float | None] = {}
    start, limit, paused_at = 0.0, inf, None
    for event, at in zip(events, times, strict=True):
        if type(event) is Chose:
            seconds = event.seconds or (at if paused_at is None else paused_at) - start
            is_sound = event.seconds or (event.seconds is not None and 0 <= seconds <= limit)
            is_known = is_sound and not event.default
            seats[event.seat] = round(seconds, 3) if is_known else None
        elif type(event) is RoundBegan:  # After a leaver it begins again, and all choose anew.
            seats = rounds[event.round] = {}
            start, limit = at, (round_seconds or inf) + LATE_SECONDS
            paused_at = None if paused_at is None else at
        elif type(event) is Paused and paused_at is None:
            paused_at = at
        elif type(event) is Resumed and paused_at is None:
            limit = -inf  # It ends a pause whose start was not recorded.
        elif type(event) is Resumed and paused_at is not None:
            start, paused_at = start + at - paused_at, None
        elif type(event) is TimeAdded:
            limit += event.seconds
    return rounds

"""Rozvrat's tables. `docs/analysis/data-dictionary.md` says what their columns mean."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import permutations
from math import inf

from hiddenroles.engine.messages import Paused, Resumed, TimeAdded
from hiddenroles.games.rozvrat.narration.belief import counting
from hiddenroles.games.rozvrat.narration.pads_and_tips import noted_secrets
from hiddenroles.games.rozvrat.rules import RozvratState, Settings, chance
from hiddenroles.games.rozvrat.rules.messages import Action, Chose, RoundBegan, SeeMode
from hiddenroles.kit import Event, Excerpt, GameTables, Row, Table

LATE_SECONDS = 1
"""By how much a choice can beat the ticker to the end of a round."""


class ActionRow(Row):
    match_id: str
    round: int
    player: str
    action: Action
    target: str | None
    risky: bool
    see_mode: SeeMode | None
    blocks: Action | None
    default: bool
    blocked: bool
    dice: str | None
    answer: int | None
    success: bool | None
    amount: int | None
    stopped: int | None
    until: int | None
    secrets: int | None
    needed: int | None
    chance: float | None
    think_seconds: float | None
    believed_secrets: int | None
    believed_chance: float | None
    disadvantage: int | None
    noted_secrets: int | None


class HoldingRow(Row):
    match_id: str
    round: int
    holder: str
    subject: str
    secrets: int


def _actions(match: Excerpt[RozvratState]) -> Iterator[ActionRow]:
    match_id, names, state = match.header.match_id, match.names, match.state
    thought = _think_seconds(match.events, match.times, state.settings.round_seconds)
    chance_by = cache(partial(_chance_by_count, state.settings))
    failures, known = [0] * len(names), [[0] * len(names) for _seat in names]
    are_public = state.settings.news or state.settings.open_table
    for resolved, counts in counting(state):
        number, seconds = resolved.round, thought[resolved.round]
        for step in resolved.steps:
            seat, choice, dice = step.seat, step.choice, step.dice
            target = choice.target
            believed = hope = disadvantage = noted = None
            if target is not None:
                believed, disadvantage = counts[seat][target], failures[target]
                hope = chance_by(believed, (failures if are_public else known[seat])[target])
                noted = noted_secrets(state, seat, target, number) if state.notes else None
            yield ActionRow(  # In the order of its fields, since keywords slow a load by a quarter.
                match_id,
                number,
                names[seat],
                choice.type,
                None if target is None else names[target],
                choice.risky,
                choice.see_mode,
                choice.blocks,
                (number, seat) in state.defaults,
                step.blocked,
                " ".join(map(str, dice)) if dice else None,
                step.answer,
                step.success,
                step.amount if choice.type in ("snoop", "steal", "sabotage") else None,
                step.stopped if step.stopped or choice.type in ("snoop", "steal") else None,
                step.until,
                step.secrets,
                step.needed,
                None if step.needed is None else _chance(step.needed, len(dice)),
                seconds.get(seat),
                believed,
                hope,
                disadvantage,
                noted,
            )
        for step in resolved.steps:  # Only now, since a round's attacks are simultaneous.
            if step.success is False and (target := step.choice.target) is not None:
                failures[target] += 1
                # Each die beyond the first has told the attacker of an earlier failure.
                known[step.seat][target] = max(known[step.seat][target] + 1, len(step.dice))


def _think_seconds(
    events: Sequence[Event], times: Sequence[float], round_seconds: int | None
) -> dict[int, dict[int, float | None]]:
    """How long each standing choice took, by round and seat. None for a default, or if unknown.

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


def _chance_by_count(settings: Settings, secrets: int, disadvantage: int) -> float:
    """A Rozvrat's chance by the match's stored numbers. Today's rules could change an old row."""
    needed = max(1, 21 - settings.base_faces - settings.faces_per_secret * secrets)
    return _chance(needed, min(settings.max_dice, 1 + disadvantage))


def _chance(needed: int, dice: int) -> float:
    """The chance of a roll, without floating-point noise: each d20 gives two decimals."""
    return round(chance(needed, dice), 2 * dice)


def _holdings(match: Excerpt[RozvratState]) -> Iterator[HoldingRow]:
    match_id, names = match.header.match_id, match.names
    for resolved, held in match.state.matrices():
        for holder, subject in permutations(sorted(step.seat for step in resolved.steps), 2):
            secrets = held[holder][subject]
            yield HoldingRow(match_id, resolved.round, names[holder], names[subject], secrets)


_ROUNDS = ("round_resolved", "round_undone")
_THINKING = ("round_began", "chose", "paused", "resumed", "time_added")

TABLES = GameTables(
    own=(
        Table("actions", ActionRow, _actions, (*_ROUNDS, *_THINKING, "noted")),
        Table("holdings", HoldingRow, _holdings, _ROUNDS),
    ),
    match_events=_ROUNDS,
    seat_events=("eliminated", "left", "left_room", "round_undone"),
)

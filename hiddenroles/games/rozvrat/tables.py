"""Rozvrat's tables. `docs/analysis/data-dictionary.md` says what their columns mean."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import permutations

from hiddenroles.games.rozvrat import thinking
from hiddenroles.games.rozvrat.narration.belief import counting
from hiddenroles.games.rozvrat.narration.pads_and_tips import noted_secrets
from hiddenroles.games.rozvrat.rules import RozvratState, Settings, chance
from hiddenroles.games.rozvrat.rules.messages import Action, SeeMode
from hiddenroles.kit import Excerpt, GameTables, Row, Table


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
    thought = thinking.think_seconds(match.events, match.times, state.settings.round_seconds)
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

TABLES = GameTables(
    own=(
        Table("actions", ActionRow, _actions, (*_ROUNDS, *thinking.EVENTS, "noted")),
        Table("holdings", HoldingRow, _holdings, _ROUNDS),
    ),
    match_events=_ROUNDS,
    seat_events=("eliminated", "left", "left_room", "round_undone"),
)

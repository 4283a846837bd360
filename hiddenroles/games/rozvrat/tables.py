"""Rozvrat's tables. `docs/data-dictionary.md` says what their columns mean."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from hiddenroles.games.rozvrat.rules.messages import Action, Chose, RoundResolved, SeeMode
from hiddenroles.games.rozvrat.rules.rules import chance
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit.tables import Excerpt, GameTables, Row, Table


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


class HoldingRow(Row):
    match_id: str
    round: int
    holder: str
    subject: str
    secrets: int


def _actions(match: Excerpt[RozvratState]) -> Iterator[ActionRow]:
    match_id, names = match.header.match_id, match.names
    defaults = _defaults(match.events)
    for resolved in match.state.rounds:
        silent = defaults[resolved.round]
        for step in resolved.steps:
            choice, dice, secrets = step.choice, step.dice, step.secrets
            yield ActionRow(  # In the order of its fields, since keywords slow a load by a quarter.
                match_id,
                resolved.round,
                names[step.seat],
                choice.type,
                None if choice.target is None else names[choice.target],
                choice.risky,
                choice.see_mode,
                choice.blocks,
                step.seat in silent,
                step.blocked,
                " ".join(map(str, dice)) if dice else None,
                step.answer,
                step.success,
                step.amount if choice.type in ("snoop", "steal", "sabotage") else None,
                step.stopped if choice.type in ("snoop", "steal") else None,
                step.until,
                secrets,
                step.needed,
                # Each d20 gives two decimals at most. The rest is floating-point noise.
                None
                if step.needed is None
                else round(chance(step.needed, len(dice)), 2 * len(dice)),
            )


def _defaults(happened: Sequence[object]) -> dict[int, list[int]]:
    """The seats that did not choose, by round. Their Saves come just before its resolution."""
    rounds: dict[int, list[int]] = {}
    silent: list[int] = []
    for event in happened:
        if isinstance(event, RoundResolved):
            rounds[event.round], silent = silent, []
        elif isinstance(event, Chose):
            silent.append(event.seat)
    return rounds


def _holdings(match: Excerpt[RozvratState]) -> Iterator[HoldingRow]:
    match_id, names = match.header.match_id, match.names
    ledger = match.state.first_ledger()
    for resolved in match.state.rounds:
        ledger.write(resolved)
        for holder, subject in permutations(sorted(step.seat for step in resolved.steps), 2):
            secrets = ledger.held[holder][subject]
            yield HoldingRow(match_id, resolved.round, names[holder], names[subject], secrets)


_ROUNDS = ("round_resolved", "round_undone")

TABLES = GameTables(
    own=(
        Table("actions", ActionRow, _actions, _ROUNDS, flagged=("chose", "default")),
        Table("holdings", HoldingRow, _holdings, _ROUNDS),
    ),
    match_events=_ROUNDS,
    seat_events=("eliminated", "left", "left_room", "round_undone"),
    event_before_a_draw="eliminated",
)

"""Rozvrat as JSON, in which players go by nickname."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict

from hiddenroles.engine.parsing import convert, read_with_nicknames, with_nicknames
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import CarryOn, JsonObject, Undo

_FIELDS = {"snoop": ("risky",), "see": ("see_mode",), "sabotage": ("risky", "blocks")}


def phase(view: RozvratState) -> str:
    return "choosing" if view.settings.mode == "phones" else "table"


def write_view(view: RozvratState) -> JsonObject:
    names = view.names
    choice = None if view.outcome else view.plays.get(view.round)
    last = next(reversed(view.learned.values()), None)
    return {
        "round": view.round,
        "choice": choice and write_move(choice, names),
        "alive": [names[seat] for seat in view.alive],
        "result": last and with_nicknames(last, names, without=("type", "seat")),
        "uncovered": view.uncovered,
        "console": view.console,
        "news": [with_nicknames(coup, names) for coup in view.latest_news],
        "ghosts": [names[seat] for seat in view.ghosts],
        "seen": _write_ghosts_view(view) if view.seat in view.ghosts else None,
        "notes": [
            {"player": names[rival], "count": count, "secrets": secrets}
            for (rival, count), secrets in view.pad.items()
        ],
    }


def _write_ghosts_view(view: RozvratState) -> JsonObject:
    names = view.names
    held = zip(names, view.held_now(), strict=True)
    return {
        "held": {holder: dict(zip(names, row, strict=True)) for holder, row in held},
        "last_round": [_write_step(step, names) for step in view.rounds[-1].steps],
    }


def _write_step(step: m.Step, names: Sequence[str]) -> JsonObject:
    fields = asdict(step) | {"seat": names[step.seat], "choice": write_move(step.choice, names)}
    if not step.unusual_shift:
        del fields["unusual_shift"]
    return fields


def write_move(move: m.Move, names: Sequence[str]) -> JsonObject:
    body: JsonObject = {"type": move.type}
    if isinstance(move, m.Choice) and move.target is not None:
        body["target"] = names[move.target]
        for field in _FIELDS.get(move.type, ()):
            body[field] = getattr(move, field)
    return body


def read_move(body: Mapping[str, object], names: Sequence[str]) -> m.Move:
    if body.get("type") in m.ACTIONS:
        return read_with_nicknames(body, m.Choice, names)
    # The console goes by seats.
    move: m.Move = convert(body, m.TableMove | CarryOn | Undo | m.BecomeGhost)
    return move

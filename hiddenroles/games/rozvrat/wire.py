"""Rozvrat as JSON, in which players go by nickname."""

from collections.abc import Mapping, Sequence
from typing import Any

from hiddenroles.engine.messages import CarryOn
from hiddenroles.engine.parsing import convert, with_seats
from hiddenroles.games.rozvrat import messages as m
from hiddenroles.games.rozvrat.state import RozvratState

_FIELDS = {
    "snoop": ("risky",),
    "see": ("see_mode",),
    "sabotage": ("risky", "blocks"),
}


def phase(view: RozvratState) -> str:
    return "choosing" if view.settings.mode == "phones" else "table"


def write_view(view: RozvratState) -> dict[str, Any]:
    names = view.names
    choice = None if view.outcome else view.plays.get(view.round)
    last = next(reversed(view.learned.values()), None)
    return {
        "round": view.round,
        "choice": choice and write_move(choice, names),
        "alive": [names[seat] for seat in view.alive],
        "result": last
        and {
            "round": last.round,
            "dice": last.dice,
            "answer": last.answer,
            "blocked": last.blocked,
        },
        "uncovered": view.uncovered,
        "console": view.console,
    }


def write_move(move: m.Choice | CarryOn, names: Sequence[str]) -> dict[str, Any]:
    body: dict[str, Any] = {"type": move.type}
    if isinstance(move, m.Choice) and move.target is not None:
        body["target"] = names[move.target]
        for field in _FIELDS.get(move.type, ()):
            body[field] = getattr(move, field)
    return body


def read_move(body: Mapping[str, Any], names: Sequence[str]) -> Any:
    if body.get("type") in m.ACTIONS:
        return convert(with_seats(body, names, "target"), m.Choice)
    return convert(body, m.TableMove | CarryOn)  # The console goes by seat numbers.

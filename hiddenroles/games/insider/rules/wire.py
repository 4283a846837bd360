"""Zasvěcenec as JSON, in which players go by nickname."""

from typing import get_args

from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import JsonObject


def phase(view: InsiderState) -> str:
    return f"{view.poll}_vote" if view.phase == "vote" else view.phase


def write_view(view: InsiderState) -> JsonObject:
    def name(seat: int | None) -> str | None:
        return None if seat is None else view.names[seat]

    return {
        "role": view.role,
        "word": view.word,
        "leader": name(view.leader),
        "guesser": name(view.guesser),
        "changes_left": view.changes_left,
        "answers": {r: sum(a.answer == r for a in view.answers) for r in get_args(m.Reply)},
        "ballots": [
            {"vote": ballot.poll, "player": name(ballot.seat), "choice": ballot.choice(view.names)}
            for ballot in view.ballots
        ],
        "tied": [*map(name, view.tied)],
        "roles": {name(seat): view.roles[seat] for seat in sorted(view.roles)},
        "discarded": view.discarded,
    }

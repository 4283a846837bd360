"""Zasvěcenec as JSON, in which players go by nickname."""

from collections.abc import Sequence
from typing import get_args

from hiddenroles.engine.parsing import JsonObject, with_names
from hiddenroles.games.insider.rules import messages as m
from hiddenroles.games.insider.rules.state import InsiderState


def phase(view: InsiderState) -> str:
    return f"{view.poll}_vote" if view.phase == "vote" else view.phase


def write_view(view: InsiderState) -> JsonObject:
    names = view.names
    seen = {
        "role": view.role,
        "word": view.word,
        "leader": view.leader,
        "guesser": view.guesser,
        "changes_left": view.changes_left,
        "answers": {r: sum(a.answer == r for a in view.answers) for r in get_args(m.Reply)},
        "ballots": [_write_ballot(ballot, names) for ballot in view.ballots],
        "tied": [None if seat is None else names[seat] for seat in view.tied],
        "roles": {names[seat]: view.roles[seat] for seat in sorted(view.roles)},
        "discarded": view.discarded,
    }
    return with_names(seen, names, "leader", "guesser")


def _write_ballot(ballot: m.Ballot, names: Sequence[str]) -> JsonObject:
    """As a row of the table `votes`."""
    choice = None if ballot.player is None else names[ballot.player]
    if ballot.poll == "hands":
        choice = "yes" if ballot.raised else "no"
    return {"vote": ballot.poll, "player": names[ballot.seat], "choice": choice}

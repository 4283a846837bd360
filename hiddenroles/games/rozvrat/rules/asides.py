"""What is recorded beside play: a player's notes, and a bystander's predictions."""

from collections.abc import Iterable
from typing import Annotated

from hiddenroles.engine.parsing import read_with_nicknames
from hiddenroles.engine.refusal import not_allowed
from hiddenroles.games.rozvrat.rules import messages as m
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import REFEREE, Author, Command, Event, Facts, JsonObject, Meta, SeatNumber

HIGHEST_NOTE = 99


class Note(Command, frozen=True):
    """Sets a number on one's own pad. It gives the whole number, so a resend counts once."""

    player: SeatNumber
    count: m.SeeMode
    secrets: Annotated[int, Meta(ge=0, le=HIGHEST_NOTE)]


class Predict(Command, frozen=True):
    question: m.Wager
    player: SeatNumber


def note(view: RozvratState, author: Author, body: JsonObject) -> Facts:
    noted, seat = read_with_nicknames(body, Note, view.names), view.seat
    if seat is None or seat not in view.alive or noted.player == seat:
        raise not_allowed()
    if view.pad.get((noted.player, noted.count)) != noted.secrets:
        yield (seat,), m.Noted(seat, view.round, noted.player, noted.count, noted.secrets)


def may_predict(view: RozvratState, seat: int | None) -> bool:
    """Whether someone may predict. Nobody may at a table, where a known round can be undone."""
    return not view.settings.at_table and seat not in (*view.alive, *view.ghosts)


def predict(view: RozvratState, author: Author, body: JsonObject) -> Facts:
    tip = read_with_nicknames(body, Predict, view.names)
    if not may_predict(view, author.seat) or tip.player not in view.alive:
        raise not_allowed()
    signature = author.player_id, author.name
    yield REFEREE, m.Predicted(*signature, view.round, tip.question, tip.player, len(view.alive))


def open_predictions(view: RozvratState, own: Iterable[Event]) -> dict[m.Wager, int]:
    """One bystander's latest picks that can still come true. Each fall uses one up."""
    last_fall = max((out for s, out in view.eliminated.items() if s not in view.left), default=0)
    latest = {each.question: each for each in own if isinstance(each, m.Predicted)}
    return {
        question: each.pick
        for question, each in latest.items()
        if each.pick in view.alive and (question == "wins" or each.round > last_fall)
    }

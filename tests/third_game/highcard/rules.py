from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from hiddenroles.engine.messages import EVERYONE, Command, Ended, Event
from hiddenroles.engine.parsing import convert
from hiddenroles.engine.rules import Rules, State, evolve_common
from hiddenroles.engine.settings import About, GameSettings


class Settings(GameSettings, frozen=True):
    top_card: Annotated[
        int, msgspec.Meta(ge=12, le=99), About("Top card", "The deck runs up to it.")
    ] = 20


class Stay(Command, frozen=True):
    holds: bool


class CardShown(Event, frozen=True):
    seat: int
    card: int


class Stayed(Event, frozen=True):
    seat: int
    holds: bool


@dataclass(kw_only=True)
class HighCardState(State):
    cards: dict[int, int] = field(default_factory=dict)
    holds: dict[int, bool] = field(default_factory=dict)


def evolve(state, event):
    match event:
        case CardShown():
            state.cards[event.seat] = event.card
        case Stayed():
            state.holds[event.seat] = event.holds
        case _:
            evolve_common(state, event)


def waiting_for(view):
    return [seat for seat in range(len(view.names)) if seat not in view.holds]


def options(view, actor):
    return [Stay(True), Stay(False)] if actor in waiting_for(view) else []


def begin(state, moment):
    cards = moment.rng.sample(range(1, state.settings.top_card + 1), len(state.names))
    for seat, card in enumerate(cards):
        yield (seat,), CardShown(seat, card)


def decide(state, actor, move, moment):
    yield EVERYONE, Stayed(actor, move.holds)
    if waiting_for(state) == [actor]:
        holders = [seat for seat, holds in (state.holds | {actor: move.holds}).items() if holds]
        yield (
            EVERYONE,
            Ended("won", (max(holders, key=state.cards.get),)) if holders else Ended("draw"),
        )


def abort(state, *ignored):
    yield EVERYONE, Ended("void")


RULES = Rules(
    settings=Settings,
    events=(CardShown, Stayed),
    player_counts=lambda settings: range(2, 13),
    new_state=HighCardState,
    evolve=evolve,
    phase=lambda view: "betting",
    waiting_for=waiting_for,
    hourglass=lambda view: None,
    options=options,
    allows=lambda view, actor, move: move in options(view, actor),
    begin=begin,
    decide=decide,
    time_up=abort,
    leave=abort,
    abort=abort,
    write_view=lambda view: {"card": view.cards.get(view.seat)},
    write_move=lambda move, names: msgspec.to_builtins(move),
    read_move=lambda body, names: convert(body, Stay),
)

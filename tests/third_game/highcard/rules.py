from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from hiddenroles.engine.messages import EVERYONE, Command, Ended, Event
from hiddenroles.engine.rules import Rules, State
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


RULES = Rules(
    players=range(2, 13),
    settings=Settings,
    state=HighCardState,
    events=(CardShown, Stayed),
    moves=(Stay,),
    evolve=evolve,
    options=options,
    begin=begin,
    decide=decide,
    write_view=lambda view: {"card": view.cards.get(view.seat)},
)

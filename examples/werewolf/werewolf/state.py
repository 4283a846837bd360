"""What one viewer knows. The referee, the public and each seat have a `Town` of their own."""

from dataclasses import dataclass, field
from typing import Literal

from hiddenroles.kit import Event, SeatNumber, State

from . import messages as m
from .settings import Role, Settings


@dataclass(kw_only=True)
class Town(State):
    settings: Settings
    phase: Literal["night", "day"] = "night"
    round: int = 0
    roles: dict[SeatNumber, Role] = field(default_factory=dict)
    choices: dict[SeatNumber, SeatNumber | None] = field(default_factory=dict)
    """Who has pointed at or voted for whom in this phase, the earliest first."""
    inspections: list[m.Inspected] = field(default_factory=list)
    saves: list[m.Saved] = field(default_factory=list)
    hunches: list[m.Pointed] = field(default_factory=list)
    graves: dict[SeatNumber, m.Died] = field(default_factory=dict)
    news: m.Died | m.NobodyDied | None = None

    @property
    def role(self) -> Role | None:
        return None if self.seat is None else self.roles[self.seat]

    @property
    def living(self) -> list[int]:
        return [seat for seat in self.seats if seat not in self.graves]

    @property
    def werewolves(self) -> list[int]:
        """Those that this viewer knows of, dead or alive."""
        return [seat for seat in self.seats if self.roles.get(seat) == "werewolf"]

    def role_of(self, seat: int) -> Role | None:
        return self.roles.get(seat)

    def round_eliminated(self, seat: int) -> int | None:
        return self.graves[seat].round if seat in self.graves else None

    def has_left(self, seat: int) -> bool:
        return seat in self.graves and self.graves[seat].cause == "leaving"

    def rounds_played(self) -> int:
        return self.round


def evolve(town: Town, event: Event) -> None:
    match event:
        case m.RoleDealt():
            town.roles[event.seat] = event.role
        case m.PhaseBegan():
            town.phase, town.round, town.choices = event.phase, event.round, {}
            town.step += 1
        case m.Pointed() | m.Voted():
            town.choices[event.seat] = event.target
            if isinstance(event, m.Pointed) and event.role == "villager":
                town.hunches.append(event)
        case m.Inspected():
            town.inspections.append(event)
        case m.Saved():
            town.saves.append(event)
        case m.NobodyDied():
            town.news = event
        case m.Died():
            town.news = town.graves[event.seat] = event
            if event.role:
                town.roles[event.seat] = event.role
            # Whoever chose a leaver chooses again.
            town.choices = dict(pair for pair in town.choices.items() if event.seat not in pair)

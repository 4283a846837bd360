"""The moves that players make, and the events that are stored."""

from typing import Literal

from hiddenroles.kit import Command, Event, SeatNumber

from .settings import Role

Cause = Literal["attack", "vote", "leaving"]


class Point(Command, frozen=True):
    """A night move. Each role has one, with the same targets, so that all phones look alike."""

    target: SeatNumber


class Attack(Point, frozen=True):
    pass


class Inspect(Point, frozen=True):
    pass


class Protect(Point, frozen=True):
    pass


class Suspect(Point, frozen=True):
    """A villager's hunch. It has no effect."""


class Vote(Command, frozen=True):
    target: SeatNumber | None


class RoleDealt(Event, frozen=True):
    seat: SeatNumber
    role: Role


class PhaseBegan(Event, frozen=True):
    phase: Literal["night", "day"]
    round: int


class Pointed(Event, frozen=True):
    seat: SeatNumber
    role: Role
    target: SeatNumber


class Inspected(Event, frozen=True):
    seat: SeatNumber
    target: SeatNumber
    is_werewolf: bool


class LotDrawn(Event, frozen=True):
    """No werewolf has pointed, so chance picks their victim."""

    target: SeatNumber


class Saved(Event, frozen=True):
    doctor: SeatNumber
    target: SeatNumber


class Voted(Event, frozen=True):
    seat: SeatNumber
    target: SeatNumber | None


class Died(Event, frozen=True):
    seat: SeatNumber
    cause: Cause
    round: int
    role: Role | None


class NobodyDied(Event, frozen=True):
    cause: Cause


EVENTS = (RoleDealt, PhaseBegan, Pointed, Inspected, LotDrawn, Saved, Voted, Died, NobodyDied)

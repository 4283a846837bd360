"""Choices and views as numbers. Rivals count from a seat's own place, so one policy fits all."""

from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from hiddenroles.games.rozvrat.rules import ACTIONS, SAVING, Choice, RozvratState, Settings, options
from hiddenroles.games.rozvrat.rules.actions import effects, expected_effect
from hiddenroles.games.rozvrat.rules.messages import Learned

AIMED = (
    Choice("snoop"),
    Choice("snoop", risky=True),
    Choice("steal"),
    Choice("see", see_mode="mine"),
    Choice("see", see_mode="theirs"),
    *(Choice("sabotage", risky=risky, blocks=a) for risky in (False, True) for a in ACTIONS),
    Choice("rozvrat"),
)
"""What can be done to one rival, in the order of the numbers."""


def rivals(seat: int, players: int) -> list[int]:
    return [(seat + offset) % players for offset in range(1, players)]


@cache
def numbered(seat: int, players: int) -> tuple[Choice, ...]:
    """A seat's choices by their numbers: Save, and then all that is aimed at each rival in turn."""
    aimed = (replace(choice, target=rival) for rival in rivals(seat, players) for choice in AIMED)
    return (SAVING, *aimed)


@lru_cache(maxsize=4096)
def mask(seat: int, players: int, alive: tuple[int, ...]) -> NDArray[np.int8]:
    """The action mask: 1 for each number that the rules offer. It is shared, so copy it."""
    offered = set(options.choices(seat, alive) if seat in alive else ())
    return np.array([choice in offered for choice in numbered(seat, players)], np.int8)


Observation = dict[str, NDArray[np.float32] | NDArray[np.int8]]

# The places in the vector: first the seat's own, with one for each kind of choice.
ALIVE, DISADVANTAGE, ROUND, LEAK, BLOCKED, DICE, ROLL, LAST_CHOICE = range(8)
OWN = LAST_CHOICE + 1 + len(AIMED)
# Then a block for each rival, which begins as the seat's own does.
TARGETED, MINE, THEIRS, MINE_SEEN, THEIRS_SEEN, TOPPLED, RIVAL = range(2, 9)

MOST_SECRETS, MOST_DICE, MOST_ROUNDS = 40, 8, 10_000


def highest(players: int, settings: Settings) -> NDArray[np.float32]:
    """The bound of each place. A count that passes it is shown as the bound."""
    rounds = settings.round_cap or MOST_ROUNDS
    own = [1, MOST_DICE, rounds, 1, 1, MOST_DICE, 20] + [1] * (OWN - LAST_CHOICE)
    rival = [1, MOST_DICE, 1, MOST_SECRETS, MOST_SECRETS, rounds, rounds, players - 1]
    return np.array(own + rival * (players - 1), np.float32)


class Observer:
    """Follows one seat's view, and no other, and counts as a careful player would."""

    def __init__(self, view: RozvratState, bounds: NDArray[np.float32]) -> None:
        assert view.seat is not None
        self._view, self._seat, self._bounds = view, view.seat, bounds
        others = rivals(view.seat, len(view.names))
        self._block = {view.seat: 0} | {seat: OWN + n * RIVAL for n, seat in enumerate(others)}
        """Where each seat's places begin."""
        self._effects = effects(view.settings)
        self._vector = np.zeros_like(bounds)
        self._vector[[*self._block.values()]] = 1
        self._vector[OWN + MINE :: RIVAL] = view.settings.starting_secrets
        self._vector[OWN + THEIRS :: RIVAL] = view.settings.starting_secrets
        self._note_new_round()

    def observation(self) -> Observation:
        view = self._view
        offered = mask(self._seat, len(view.names), () if view.outcome else view.alive)
        vector = np.minimum(self._vector, self._bounds)
        return {"observation": vector, "action_mask": offered.copy()}

    def note_round(self, number: int) -> None:
        """Take in the round that has just resolved."""
        view, vector = self._view, self._vector
        choice, learned = view.plays[number], view.learned.get(number)
        vector[BLOCKED:OWN] = 0
        vector[OWN + TARGETED :: RIVAL] = 0
        vector[_PLACE_OF[replace(choice, target=None)]] = 1
        if learned and learned.dice:
            vector[DICE], vector[ROLL] = len(learned.dice), min(learned.dice)
        if choice.target is not None:
            vector[self._block[choice.target] + TARGETED] = 1
            if learned and learned.blocked:
                vector[BLOCKED] = 1
            else:
                self._count(self._block[choice.target], choice, learned)
        for coup in view.news.get(number, ()):
            if coup.attacker is None:
                vector[self._block[coup.target] + DISADVANTAGE] += 1
            elif coup.attacker != self._seat:
                vector[self._block[coup.attacker] + TOPPLED] += 1
        for seat in view.eliminated:
            vector[self._block[seat] + ALIVE] = 0
        if not view.outcome and self._seat in view.alive:
            self._note_new_round()

    def _count(self, block: int, choice: Choice, learned: Learned | None) -> None:
        vector, settings = self._vector, self._view.settings
        effect = expected_effect(choice, learned, self._effects, settings)
        if effect.gains:
            vector[block + MINE] += effect.gains
        if effect.takes:
            vector[block + THEIRS] = max(0, vector[block + THEIRS] - effect.takes)
        if learned and learned.answer is not None:
            count, seen = (MINE, MINE_SEEN) if choice.see_mode == "mine" else (THEIRS, THEIRS_SEEN)
            vector[block + count], vector[block + seen] = learned.answer, learned.round
        elif learned and choice.type == "rozvrat" and not settings.news:
            # The dice tell of earlier failures, and a target that still stands of one more.
            known = max(vector[block + DISADVANTAGE], len(learned.dice) - 1)
            vector[block + DISADVANTAGE] = known + (choice.target in self._view.alive)

    def _note_new_round(self) -> None:
        view, vector = self._view, self._vector
        vector[ROUND] = view.round
        if view.leaking:
            vector[LEAK] = 1
            standing = vector[OWN + ALIVE :: RIVAL]
            vector[OWN + MINE :: RIVAL] += standing
            vector[OWN + THEIRS :: RIVAL] += standing


_PLACE_OF = {choice: at for at, choice in enumerate((SAVING, *AIMED), LAST_CHOICE)}

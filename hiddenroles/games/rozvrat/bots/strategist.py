"""A player of Rozvrat who wins by waiting."""

from collections.abc import Sequence
from random import Random

from hiddenroles.games.rozvrat.bots.simple import Counting
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.games.rozvrat.rules.odds import best_attack
from hiddenroles.games.rozvrat.rules.rules import SAVE
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.kit import N_

# Rounds of Save after each elimination, when rivals pick new targets.
CROWD_PATIENCE = 35
DUEL_PATIENCE = 17  # Time for 14 Snoops and 3 failures.
HUNT_ROUNDS = 35
"""What to allow for putting one rival out before the round cap."""
SURE_FACES = (13, 15, 16, 17)
"""The winning faces that it waits for, by the dice. More than is best, since it may miscount."""


class Strategist(Counting):
    """Lets the others miscount, then hunts them one by one.

    A Snoop against Save gains nothing, and nobody is told. So whoever goes for this bot attacks
    with an empty hand, and each failure adds to the Disadvantage that guards it for good.
    """

    pitch = N_("is hard to beat")

    def choose(self, view: RozvratState, options: Sequence[Choice], rng: Random) -> Choice:
        self.catch_up(view)
        hurry = view.settings.first_strike or view.leaking  # Save helps with neither.
        if not hurry and _can_wait(view):
            return SAVE
        others = view.rivals()
        most = max(self.mine[seat] for seat in others)
        target = rng.choice([seat for seat in others if self.mine[seat] == most])
        settings, dice = view.settings, self.dice[target]
        if hurry:
            wanted = best_attack(settings).secrets[dice - 1]
        else:
            wanted = settings.secrets_for(SURE_FACES[min(dice, len(SURE_FACES)) - 1])
        if most < wanted:
            return Choice("snoop", target)
        return self.attack_or_check(target)


def _can_wait(view: RozvratState) -> bool:
    rivals_left, cap = len(view.alive) - 1, view.settings.round_cap
    if cap and cap - view.round < HUNT_ROUNDS * rivals_left:
        return False
    quiet_rounds = view.round - max(view.eliminated.values(), default=0)
    return quiet_rounds <= (DUEL_PATIENCE if rivals_left == 1 else CROWD_PATIENCE)

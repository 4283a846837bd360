"""Rozvrat's hand-written bots.

Each keeps its notes by reading its own past moves from the view. So a new instance can take over
in mid-match, and being asked twice in one round counts nothing twice.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, repeat
from random import Random

from hiddenroles.games.rozvrat.rules import ACTIONS, SAVING, Choice, RozvratState, Settings
from hiddenroles.games.rozvrat.rules.actions import PLAIN, SNOOP, effects, expected_effect
from hiddenroles.games.rozvrat.rules.messages import Action, Learned
from hiddenroles.games.rozvrat.rules.odds import best_attack
from hiddenroles.kit import N_, Bot

# Rounds of Save after each elimination, when rivals pick new targets.
CROWD_PATIENCE = 35
DUEL_PATIENCE = 17  # Time for 14 Snoops and 3 failures.
HUNT_ROUNDS = 35
"""What to allow for putting one rival out before the round cap."""
SURE_FACES = (13, 15, 16, 17)
"""The winning faces that it waits for, by the dice. More than is best, since it may miscount."""


class Racer(Bot[RozvratState, Choice]):
    """Snoops on one target, and attacks when that would be best against a passive one."""

    pitch = N_("rushes to attack")

    def __init__(self) -> None:
        self.next_round = 1
        self.target: int | None = None
        self.secrets = self.failures = self.gain = 0
        self.earlier: dict[int | None, tuple[int, int]] = {}
        """The ST and failures of each former target, since a person before it may have switched."""
        self.attack_at: tuple[int, ...] = ()
        self.snoop = self.attack = SAVING
        """Its two moves against the target."""

    def choose(self, view: RozvratState, options: Sequence[Choice], rng: Random) -> Choice:
        if not self.attack_at:
            self.attack_at = best_attack(view.settings).secrets
            self.gain = effects(view.settings)[SNOOP][PLAIN].gains
        while (number := self.next_round) < view.round:
            past = view.plays[number]
            if past.target != self.target and past.type in ("snoop", "rozvrat"):
                self._turn_to(past.target, view.settings)
            if past.type == "snoop":
                self.secrets += self.gain
            elif past.type == "rozvrat" and view.learned[number].dice:
                self.failures = min(self.failures + 1, len(self.attack_at) - 1)
            self.next_round = number + 1
        if self.target not in view.alive:
            return _racers_moves(rng.choice(view.rivals()))[0]
        return self.attack if self.secrets >= self.attack_at[self.failures] else self.snoop

    def _turn_to(self, target: int | None, settings: Settings) -> None:
        self.earlier[self.target] = self.secrets, self.failures
        self.secrets, self.failures = self.earlier.get(target, (settings.starting_secrets, 0))
        self.target = target
        self.snoop, self.attack = _racers_moves(target)


@cache
def _racers_moves(target: int | None) -> tuple[Choice, Choice]:
    """A Snoop and a Rozvrat. The rules' caches find the very same objects quickest."""
    return Choice("snoop", target), Choice("rozvrat", target)


class Counting(Bot[RozvratState, Choice]):
    """Counts in its head as a person would, and is wrong where it met a Save or a Steal."""

    def __init__(self) -> None:
        self.next_round = 1
        self.target: int | None = None
        """Whom it last snooped on."""
        self.mine: list[int] = []
        self.theirs: list[int] = []
        self.dice: list[int] = []
        """The fewest dice that an attack on each seat can take."""
        self.doubted: set[int] = set()
        """The seats on which an attack has failed since it last checked its count."""

    def catch_up(self, view: RozvratState) -> None:
        if not self.mine:
            self.effects = effects(view.settings)
            start = view.settings.starting_secrets
            self.mine, self.theirs, self.dice = ([n] * len(view.names) for n in (start, start, 1))
        settings = view.settings
        while (number := self.next_round) < view.round:
            if settings.leaks_from and number >= settings.leaks_from:
                self.mine = [held + 1 for held in self.mine]
                self.theirs = [held + 1 for held in self.theirs]
            self.note(view.plays[number], view.learned.get(number), settings)
            self.next_round = number + 1

    def note(self, past: Choice, learned: Learned | None, settings: Settings) -> None:
        target = past.target
        if target is None or (learned and learned.blocked):
            return
        effect = expected_effect(past, learned, self.effects, settings)
        self.mine[target] += effect.gains
        if effect.takes:
            self.theirs[target] = max(0, self.theirs[target] - effect.takes)
        if past.type == "snoop":
            self.target = target
        elif learned and past.type == "rozvrat":
            self.dice[target] = settings.dice_count(len(learned.dice))
            self.doubted.add(target)
        elif learned and learned.answer is not None and past.see_mode == "mine":
            self.mine[target] = learned.answer
            self.doubted.discard(target)
        elif learned and learned.answer is not None:
            self.theirs[target] = learned.answer

    def attack_or_check(self, target: int) -> Choice:
        if target in self.doubted:
            return Choice("see", target, see_mode="mine")
        return Choice("rozvrat", target)


class Casual(Counting):
    """A plausible human mix of all six actions. `review/casual.py` plays it on arrays."""

    pitch = N_("plays a bit of everything")
    WANDERS = 0.1
    RISKS = 0.25
    MIX: tuple[Action, ...] = ("snoop", "save", "see", "steal", "sabotage")
    PERCENTS = (55, 15, 10, 10, 10)
    BY_PERCENT = tuple(chain.from_iterable(map(repeat, MIX, PERCENTS)))

    @staticmethod
    def urge(needed: int) -> float:
        """Its chance to attack: nothing when a 15 is needed, rising to a half when a 5 is."""
        return (15 - needed) / 20 if needed > 5 else 0.5

    def choose(self, view: RozvratState, options: Sequence[Choice], rng: Random) -> Choice:
        self.catch_up(view)
        others = view.rivals()
        target = self.target
        if target is None or target not in others or rng.random() < self.WANDERS:
            target = rng.choice(others)
        if rng.random() < self.urge(view.settings.number_needed(self.mine[target])):
            return Choice("rozvrat", target)
        action = self.BY_PERCENT[int(100 * rng.random())]
        risky = rng.random() < self.RISKS
        if action == "snoop":
            return Choice("snoop", target, risky)
        if action == "save":
            return SAVING
        if action == "see" and rng.random() < 0.5:
            return Choice("see", target, see_mode="mine")
        anyone = rng.choice(others)
        if action == "see":
            return Choice("see", anyone, see_mode="theirs")
        if action == "steal":
            return Choice("steal", anyone)
        return Choice("sabotage", anyone, risky, blocks=rng.choice(ACTIONS))


class Defender(Counting):
    """Watches who holds its secrets, takes them back, Saves often, and attacks late."""

    pitch = N_("plays it safe")
    ALARM = 4
    LATE = 16
    """The winning faces of the d20 that it waits for."""

    def choose(self, view: RozvratState, options: Sequence[Choice], rng: Random) -> Choice:
        self.catch_up(view)
        others = view.rivals()
        target = self.target if self.target in others else rng.choice(others)
        if self.mine[target] >= view.settings.secrets_for(self.LATE):
            return self.attack_or_check(target)
        luck = rng.random()
        if luck < 0.15:
            return Choice("see", rng.choice(others), see_mode="theirs")
        if luck < 0.45:
            return SAVING
        threat = max(others, key=self.theirs.__getitem__)
        if self.theirs[threat] >= self.ALARM and luck < 0.8:
            return Choice("steal", threat)
        return Choice("snoop", target)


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
            return SAVING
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

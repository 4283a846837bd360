"""Rivals from outside the champion's family. Each tries one trick that the search cannot."""

from hiddenroles.games.rozvrat.bots.champion import Champion
from hiddenroles.games.rozvrat.bots.simple import Counting
from hiddenroles.games.rozvrat.rules.messages import Choice
from hiddenroles.games.rozvrat.rules.rules import SAVING as SAVE


class Lurker(Counting):
    """Saves until one rival is left, and for 17 rounds more. Then it hunts."""

    def choose(self, view, options, rng):
        self.catch_up(view)
        if len(view.alive) > 2 or view.round <= max(view.eliminated.values()) + 17:
            return SAVE
        (target,) = view.rivals()
        return Choice("snoop", target) if self.mine[target] < 13 else self.attack_or_check(target)


class Gambler(Counting):
    """Bets on two rivals outliving the others, and gathers on those alone."""

    def choose(self, view, options, rng):
        self.catch_up(view)
        bets = sorted(view.rivals(), key=self.mine.__getitem__)[-2:]
        if len(view.alive) <= 3 and self.mine[bets[-1]] >= 9:
            return Choice("rozvrat", bets[-1])
        return Choice("snoop", bets[0])


class Sniper(Counting):
    """Attacks each rival once with an empty hand, to spoil the others' dice, and then races."""

    def choose(self, view, options, rng):
        self.catch_up(view)
        for target in view.rivals():
            if self.dice[target] == 1:
                return Choice("rozvrat", target)
        target = max(view.rivals(), key=self.mine.__getitem__)
        return Choice("rozvrat" if self.mine[target] >= 10 else "snoop", target)


class Trickster(Champion):
    """Plays as the champion does, but for the rounds in which it has a trick."""

    def choose(self, view, options, rng):
        honest = super().choose(view, options, rng)
        return self.trick(view, honest, rng) or honest


class FreeRider(Trickster):
    """Leaves the checking and the attacks to the others, until three are left."""

    def trick(self, view, honest, rng):
        if honest.type != "snoop" and len(view.alive) > 3:
            return Choice("snoop", rng.choice(view.rivals()))
        return None


class Blinder(Trickster):
    """In the duel it blocks See and Saves by turns, so that its guard goes unnoticed."""

    def trick(self, view, honest, rng):
        if len(view.alive) == 2 and honest.type != "rozvrat" and view.round % 3:
            (target,) = view.rivals()
            return SAVE if view.round % 3 == 2 else Choice("sabotage", target, blocks="see")
        return None


class Jammer(Trickster):
    """Blocks a rival's Rozvrat for the round in which it attacks that rival itself."""

    def trick(self, view, honest, rng):
        before = view.plays.get(view.round - 1)
        if honest.type == "rozvrat" and before and before.type != "sabotage":
            return Choice("sabotage", honest.target, blocks="rozvrat")
        return None


class Thief(Trickster):
    """Steals from each rival in turn for eight rounds after each elimination."""

    def trick(self, view, honest, rng):
        if view.eliminated and view.round <= max(view.eliminated.values()) + 8:
            return Choice("steal", view.rivals()[view.round % len(view.rivals())])
        return None


class Gunner(Trickster):
    """Attacks a new rival in each of the first four rounds."""

    def trick(self, view, honest, rng):
        if view.round <= 4:
            return Choice("rozvrat", view.rivals()[view.round % len(view.rivals())])
        return None


OUTSIDERS = Lurker, Gambler, Sniper, FreeRider, Blinder, Jammer, Thief, Gunner

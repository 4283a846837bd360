"""How far the champion can be exploited, measured in the real engine."""

from collections.abc import Iterator
from math import exp, sqrt

import numpy as np

from hiddenroles import simulate
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion import FamilyBot
from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.intervals import Z
from tools.search.genes import at_random, to_strategy
from tools.search.known import KNOWN_RIVALS
from tools.search.outsiders import OUTSIDERS
from tools.search.self_play import PLAYERS, Search

WILD_STARTS = 5


def as_bot(strategy: Strategy, name: str = "rival") -> type[FamilyBot]:
    return type(name, (FamilyBot,), {"strategy": lambda self, settings: strategy})


def fresh_rival(search: Search, champion: Strategy, generations: int) -> Strategy:
    """The best of many searches: from the champion, from each known rival, and from random ones."""
    wild = [to_strategy(at_random(search.rng)) for _ in range(WILD_STARTS)]
    return search.best_responses(champion, [champion, *KNOWN_RIVALS, *wild], generations)[-1]


class Verdict:
    """Lines of a report. Each table has five players, and the seed is new to the champion."""

    def __init__(self, house_rules: dict[str, object], matches: int, seed: int, jobs: int) -> None:
        self._run = {"settings": house_rules, "matches": matches, "seed": seed, "jobs": jobs}

    def alone_among(self, lone, others) -> str:
        seats = simulate("rozvrat", players=PLAYERS, bots=[lone, *[others] * 4], **self._run).seats
        won = seats["won"].to_numpy(float).reshape(-1, PLAYERS)
        own, other = won[:, 0], won[:, 1:].mean(axis=1)
        names = [getattr(bot, "name", bot) for bot in (lone, others)]
        line = f"{names[0]:<11} among {names[1]:<11}{own.mean():6.1%} to {other.mean():5.1%}"
        if not own.any() or not other.any():
            return line
        # The delta method, on the ratio's logarithm. A match is the unit.
        ratio = own.mean() / other.mean()
        margin = exp(Z * np.std(own / own.mean() - other / other.mean()) / sqrt(len(own)))
        return f"{line}  {ratio:.2f} times ({ratio / margin:.2f} to {ratio * margin:.2f})"

    def lines(self) -> Iterator[str]:
        own = simulate("rozvrat", players=PLAYERS, bots="champion", **self._run).matches
        decided = (own["ending"] == "won").mean()
        yield f"Five champions: {decided:.1%} have a winner, in {own.rounds.median():.0f} rounds"
        older = [name for name in GAME.bots.pitches if name != "champion"]
        yield from (self.alone_among(rival, "champion") for rival in (*OUTSIDERS, *older))
        yield from (self.alone_among("champion", others) for others in older)

"""Best responses, and the self-play that hardens a champion against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search import arena
from tools.search.genes import to_genes
from tools.search.known import CLASSICS, KNOWN_RIVALS, PLAIN_PLAYERS
from tools.search.optimiser import Optimiser, new_seed

PLAYERS = 5
DECIDED = 0.9
"""The share of its own matches in which a champion should have a winner."""
LONG = 55
"""The mean rounds past which its own matches count as dragging on."""
LEAD = 1.15
"""How many times as often as a racer it should win among them."""
PLAIN_LEAD = 1.1
"""The same among plain players."""
FINALISTS = 3
"""How many of the best responses to one champion get a second search."""
SHARPNESS = 6
"""How much more the champion trains against the rivals that exploit it most."""


class Rates(NamedTuple):
    """How often a lone strategy wins, and how often one of the others at its table does."""

    lone: float
    other: float

    @property
    def ratio(self) -> float:
        return (self.lone + 0.005) / (self.other + 0.005)  # Finite, where nobody ever wins.


def rates(settings: Settings, lone: Strategy, other: Strategy, matches: int, seed: int) -> Rates:
    won = arena.play([lone, *[other] * (PLAYERS - 1)], settings, matches, seed).won
    return Rates(won[:, 0].mean(), won[:, 1:].mean())


@dataclass
class Search:
    """One seeded search under some settings. Its results do not depend on `jobs`."""

    settings: Settings
    rng: np.random.Generator
    jobs: int = 1
    matches: int = 200
    """For each try of a candidate."""

    def seed(self) -> int:
        return new_seed(self.rng)

    def optimiser(self, start: Strategy, step: float, careful: bool = False) -> Optimiser:
        stages = 1 if self.settings.first_strike else len(start)
        return Optimiser(to_genes(start, stages), step, self.rng, self.jobs, careful)

    def rates(self, lone: Strategy, other: Strategy, matches: int) -> Rates:
        return rates(self.settings, lone, other, matches, self.seed())

    def best_response(self, champion: Strategy, start: Strategy, generations: int) -> Strategy:
        """The strategy that, alone among champions, wins most often for each win of theirs.

        It takes long steps at first, and short ones for the last third.
        """
        loss = partial(_rivals_loss, self.settings, champion, self.matches)
        for step, count in (0.15, generations - generations // 3), (0.06, generations // 3):
            optimiser = self.optimiser(start, step)
            for _ in range(count):
                optimiser.improve(loss)
            start = optimiser.strategy
        return start

    def best_responses(
        self, champion: Strategy, starts: Sequence[Strategy], generations: int
    ) -> list[Strategy]:
        """A search from each start, and a second one from the best few finds. The best is last.

        One start is not enough: the rivals that exploit most lie on narrow peaks, far apart.
        """
        for _ in range(2):
            found = [self.best_response(champion, start, generations) for start in starts]
            ratios = self.ratios(found, champion, 20 * self.matches)
            starts = [found[n] for n in np.argsort(ratios)[-FINALISTS:]]
        return starts

    def harden(
        self, start: Strategy, rounds: int, generations: int
    ) -> Iterator[tuple[Strategy, list[Strategy]]]:
        """Train a champion against a pool, and add best responses to it, round after round.

        Those start from the champion, from the pool's two best, and from each known rival.
        Yields each round's champion and the pool.
        """
        champion, pool = start, list(KNOWN_RIVALS)
        for _ in range(rounds):
            trained = self._train(champion, pool, generations)
            champion, ratios = self.best_of([champion, trained], pool)
            best = [pool[n] for n in np.argsort(ratios)[-2:]]
            starts = champion, *best, *KNOWN_RIVALS
            pool += self.best_responses(champion, starts, generations)
            yield champion, pool

    def best_of(
        self, champions: Sequence[Strategy], pool: Sequence[Strategy]
    ) -> tuple[Strategy, np.ndarray]:
        """The least exploited, with its flaws counted in, and each rival's ratio against it."""
        matches, seed = 20 * self.matches, self.seed()
        ratios = [self.ratios(pool, champion, matches) for champion in champions]
        flaws = [_flaws(self.settings, champion, matches, seed) for champion in champions]
        best = np.argmin(np.log(np.max(ratios, axis=1)) + flaws)
        return champions[best], ratios[best]

    def ratios(self, rivals: Sequence[Strategy], champion: Strategy, matches: int) -> np.ndarray:
        seed = self.seed()
        tasks = (delayed(rates)(self.settings, rival, champion, matches, seed) for rival in rivals)
        return np.array([each.ratio for each in Parallel(self.jobs)(tasks)])

    def standing(self, champion: Strategy, pool: Sequence[Strategy]) -> str:
        matches = 10 * self.matches
        ratios = self.ratios(pool, champion, matches)
        own = arena.play([champion] * PLAYERS, self.settings, matches, self.seed())
        return (
            f"the best of {len(pool)} rivals wins {max(ratios):.2f} times as often;"
            f" it wins {self.rates(champion, CLASSICS[0], matches).ratio:.2f} among racers;"
            f" its own matches take {np.median(own.rounds):.0f} rounds,"
            f" and {own.won.any(axis=1).mean():.0%} have a winner"
        )

    def _train(self, start: Strategy, pool: Sequence[Strategy], generations: int) -> Strategy:
        # Short steps, or chance would carry off the genes that only some future rival will test.
        optimiser, weights = self.optimiser(start, 0.04, careful=True), np.zeros(len(pool))
        for generation in range(generations):
            if generation % 4 == 0:
                ratios = self.ratios(pool, optimiser.strategy, 3 * self.matches)
                # A rival that it has just dealt with stays in view, or they would take turns.
                weights = np.maximum(weights / 2, ratios.clip(max=1.8) ** SHARPNESS)
            rivals = [pool[n] for n in self.rng.choice(len(pool), 6, p=weights / weights.sum())]
            optimiser.improve(partial(_champions_loss, self.settings, rivals, self.matches))
        return optimiser.strategy


def _rivals_loss(
    settings: Settings, champion: Strategy, matches: int, rival: Strategy, seed: int
) -> float:
    return -np.log(rates(settings, rival, champion, matches, seed).ratio)


def _champions_loss(
    settings: Settings, rivals: Sequence[Strategy], matches: int, champion: Strategy, seed: int
) -> float:
    exploited = np.array(
        [rates(settings, each, champion, matches, seed + n).ratio for n, each in enumerate(rivals)]
    )
    return np.log(np.mean(exploited**2)) / 2 + _flaws(settings, champion, matches, seed)


def _flaws(settings: Settings, champion: Strategy, matches: int, seed: int) -> float:
    """A price on drawing, on dragging on, and on not beating racers and plain players."""
    own = arena.play([champion] * PLAYERS, settings, matches, seed)
    among_racers = rates(settings, champion, CLASSICS[0], 3 * matches, seed).ratio
    among_plain = [rates(settings, champion, each, matches, seed).ratio for each in PLAIN_PLAYERS]
    return (
        0.7 * np.log(PLAIN_LEAD / np.array(among_plain)).clip(0).sum()
        + 4 * max(0, DECIDED - own.won.any(axis=1).mean())
        + max(0, np.log(own.rounds.mean() / LONG))
        + 1.5 * max(0, np.log(LEAD / among_racers))
    )

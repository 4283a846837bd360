"""Best responses, and the self-play that hardens a champion against them."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules.settings import Settings
from tools.search import arena
from tools.search.genes import to_genes, to_strategy
from tools.search.known import CLASSICS, FEINTS, HEDGEHOGS, PLAIN_PLAYERS, waiting_first

with warnings.catch_warnings(action="ignore"):  # That it could plot, with Matplotlib.
    import cma

PLAYERS = 5
POPULATION = 32
DECIDED = 0.9
"""The share of its own matches in which a champion should have a winner."""
LONG = 55
"""The mean rounds past which its own matches count as dragging on."""
LEAD = 1.15
"""How many times as often as a racer it should win among them."""
PLAIN_LEAD = 2
"""The same among plain players."""
SHARPNESS = 4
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
        return int(self.rng.integers(1, 2**31))

    def rates(self, lone: Strategy, other: Strategy, matches: int) -> Rates:
        return rates(self.settings, lone, other, matches, self.seed())

    def best_response(
        self,
        champion: Strategy,
        start: Strategy,
        generations: int,
        step: float = 0.2,
    ) -> Strategy:
        """The strategy that, alone among champions, wins most often for each win of theirs."""
        optimiser = self._optimiser(start, step)
        loss = partial(_rivals_loss, self.settings, champion, self.matches)
        for _ in range(generations):
            self._generation(optimiser, loss)
        return to_strategy(optimiser.mean)

    def adapt(self, start: Strategy, generations: int) -> Strategy:
        """Plain self-play, for a quick look at other rules: it learns to beat its recent selves.

        It goes round in circles, so the answer is the average of its later selves.
        """
        optimiser, selves, means = self._optimiser(start, 0.15), [start], []
        for _ in range(generations):
            recent = self.rng.integers(len(selves) // 2, len(selves), 3)
            rivals = [selves[n] for n in recent]
            self._generation(
                optimiser, partial(_own_loss, self.settings, rivals, self.matches // 3)
            )
            selves.append(to_strategy(optimiser.mean))
            means.append(optimiser.mean.copy())
        return to_strategy(np.mean(means[generations // 2 :], axis=0)) if means else start

    def harden(
        self, start: Strategy, rounds: int, generations: int
    ) -> Iterator[tuple[Strategy, list[Strategy]]]:
        """Train a champion against a pool, and add two best responses to it, round after round.

        One search starts from a rival that guards, since few others find their way there.
        Yields each round's champion and the pool.
        """
        guards = [*HEDGEHOGS, *FEINTS]
        pool = [*CLASSICS, *guards]
        champion = start
        for number in range(rounds):
            champion = self.best_of([champion, self._train(champion, pool, generations)], pool)
            ratios = [self.rates(rival, champion, 3 * self.matches).ratio for rival in pool]
            nearby = champion if number % 2 else pool[np.argmax(ratios)]
            for origin in guards[number % len(guards)], nearby:
                pool.append(self.best_response(champion, origin, 2 * generations))
            yield champion, pool

    def best_of(self, champions: Sequence[Strategy], pool: Sequence[Strategy]) -> Strategy:
        """The one that its worst rival exploits least, with its flaws counted in."""
        matches = 20 * self.matches

        def loss(champion: Strategy) -> float:
            worst = max(self.rates(rival, champion, matches).ratio for rival in pool)
            return np.log(worst) + _flaws(
                self.settings, champion, PLAIN_PLAYERS, matches, self.seed()
            )

        return min(champions, key=loss)

    def standing(self, champion: Strategy, pool: Sequence[Strategy]) -> str:
        matches = 10 * self.matches
        ratios = [self.rates(rival, champion, matches).ratio for rival in pool]
        own = arena.play([champion] * PLAYERS, self.settings, matches, self.seed())
        return (
            f"the best of {len(pool)} rivals wins {max(ratios):.2f} times as often;"
            f" it wins {self.rates(champion, CLASSICS[0], matches).ratio:.2f} among racers;"
            f" its own matches take {np.median(own.rounds):.0f} rounds,"
            f" and {own.won.any(axis=1).mean():.0%} have a winner"
        )

    def _train(self, start: Strategy, pool: Sequence[Strategy], generations: int) -> Strategy:
        # Short steps, or chance would carry off the genes that only some future rival will test.
        optimiser = self._optimiser(start, 0.05, CMA_cmean=0.5)
        for generation in range(generations):
            if generation % 5 == 0:
                champion = to_strategy(optimiser.mean)
                ratios = np.array([self.rates(r, champion, 2 * self.matches).ratio for r in pool])
                weights = ratios.clip(max=4) ** SHARPNESS
            rivals = [pool[n] for n in self.rng.choice(len(pool), 6, p=weights / weights.sum())]
            self._generation(
                optimiser, partial(_champions_loss, self.settings, rivals, self.matches)
            )
        return to_strategy(optimiser.mean)

    def _optimiser(self, start: Strategy, step: float, **more: float) -> cma.CMAEvolutionStrategy:
        options = {
            "popsize": POPULATION,
            "CMA_diagonal": True,  # There are too many genes to learn how they go together.
            "minstd": step / 4,
            "maxstd": step * 1.5,
            "randn": lambda *shape: self.rng.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
        }
        stages = 1 if self.settings.first_strike else len(start)
        return cma.CMAEvolutionStrategy(to_genes(start, stages), step, options | more)

    def _generation(
        self, optimiser: cma.CMAEvolutionStrategy, loss: Callable[[Strategy, int], float]
    ) -> None:
        candidates, seed = optimiser.ask(), self.seed()
        shares = np.array_split(candidates, min(POPULATION, effective_n_jobs(self.jobs)))
        losses = Parallel(self.jobs)(delayed(_losses)(loss, share, seed) for share in shares)
        optimiser.tell(candidates, np.concatenate(losses).tolist())


def _losses(loss: Callable[[Strategy, int], float], share: np.ndarray, seed: int) -> list[float]:
    """With a slight pull on genes past their span, which would otherwise drift off for good."""
    return [
        loss(to_strategy(genes), seed) + 0.02 * np.sum((genes - genes.clip(0, 1)) ** 2)
        for genes in share
    ]


def _rivals_loss(
    settings: Settings, champion: Strategy, matches: int, rival: Strategy, seed: int
) -> float:
    return -np.log(rates(settings, rival, champion, matches, seed).ratio)


def _own_loss(
    settings: Settings, rivals: Sequence[Strategy], matches: int, player: Strategy, seed: int
) -> float:
    wins = [rates(settings, player, each, matches, seed + n).lone for n, each in enumerate(rivals)]
    own = arena.play([player] * PLAYERS, settings, matches, seed)
    waited_out = rates(
        settings, waiting_first(player, (5, 10, 40)[seed % 3]), player, matches, seed
    )
    # Left to itself, self-play ends in endless Steals, and forgets how to deal with a waiter.
    return (
        3 * np.mean(own.rounds == settings.round_cap)
        + PLAYERS * max(0, waited_out.lone - 1 / PLAYERS)
        - PLAYERS * np.mean(wins)
    )


def _champions_loss(
    settings: Settings, rivals: Sequence[Strategy], matches: int, champion: Strategy, seed: int
) -> float:
    exploited = [
        rates(settings, rival, champion, matches // 2, seed + n).ratio
        for n, rival in enumerate(rivals)
    ]
    plain = [PLAIN_PLAYERS[seed % len(PLAIN_PLAYERS)]]
    return np.log(np.mean(exploited)) + _flaws(settings, champion, plain, matches, seed)


def _flaws(
    settings: Settings, champion: Strategy, plain: Sequence[Strategy], matches: int, seed: int
) -> float:
    """A price on drawing, on dragging on, and on not beating racers and plain players."""
    own = arena.play([champion] * PLAYERS, settings, matches, seed)
    among_racers = rates(settings, champion, CLASSICS[0], 2 * matches, seed).ratio
    among_plain = np.array([rates(settings, champion, each, matches, seed).ratio for each in plain])
    return (
        0.5 * np.log(PLAIN_LEAD / among_plain).clip(0).mean()
        + 4 * max(0, DECIDED - own.won.any(axis=1).mean())
        + max(0, np.log(own.rounds.mean() / LONG))
        + 0.7 * max(0, np.log(LEAD / among_racers))
    )

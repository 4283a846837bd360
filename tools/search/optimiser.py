"""CMA-ES over a strategy's genes, with each generation's matches on joblib."""

import warnings
from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from tools.search.genes import to_strategy

with warnings.catch_warnings(action="ignore"):  # That it could plot, with Matplotlib.
    import cma

POPULATION = 32
PULL = 0.04
"""The price of a gene's squared distance from where it belongs. Idle genes would drift off."""

Loss = Callable[[Strategy, int], float]
"""Of a candidate, on a seed that its whole generation shares."""


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(1, 2**31))


class Optimiser:
    """A `careful` one moves at half the pace, and is pulled back to its start."""

    def __init__(
        self,
        genes: np.ndarray,
        step: float,
        rng: np.random.Generator,
        jobs: int,
        careful: bool = False,
    ) -> None:
        options = {
            "popsize": POPULATION,
            "CMA_diagonal": True,  # There are too many genes to learn how they go together.
            "CMA_cmean": 0.5 if careful else 1,
            "minstd": step / 4,
            "maxstd": step * 1.5,
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
        }
        self._cma = cma.CMAEvolutionStrategy(genes, step, options)
        self._rng, self._jobs, self._home = rng, jobs, genes if careful else None

    @property
    def genes(self) -> np.ndarray:
        return self._cma.mean.copy()

    @property
    def strategy(self) -> Strategy:
        return to_strategy(self.genes)

    def improve(self, loss: Loss) -> None:
        """One generation."""
        candidates, seed = np.array(self._cma.ask()), new_seed(self._rng)
        shares = np.array_split(candidates, min(POPULATION, effective_n_jobs(self._jobs)))
        losses = Parallel(self._jobs)(delayed(_losses)(loss, share, seed) for share in shares)
        strays = candidates - (candidates.clip(0, 1) if self._home is None else self._home)
        self._cma.tell(list(candidates), list(np.concatenate(losses) + PULL * (strays**2).sum(1)))


def _losses(loss: Loss, share: np.ndarray, seed: int) -> list[float]:
    return [loss(to_strategy(genes), seed) for genes in share]

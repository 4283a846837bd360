"""A strategy as the plain list of numbers that an optimiser varies."""

from typing import get_args

import msgspec
import numpy as np

from hiddenroles.games.rozvrat.bots.champion.style import Span, Strategy, Style

SPANS: list[Span] = [get_args(field.type)[1] for field in msgspec.structs.fields(Style)]
STAGES = len(Strategy._fields)
_LOG = np.array([span.log for span in SPANS])
_LOW, _HIGH = (
    np.array([np.log(span[end]) if span.log else span[end] for span in SPANS]) for end in (0, 1)
)
_IS_CHANCE = np.array([span == Span(0, 1) for span in SPANS])


def to_genes(strategy: Strategy, stages: int) -> np.ndarray:
    """Each number's span runs from 0 to 1. One stage's genes serve where a match has only one."""
    values = np.array([msgspec.structs.astuple(style) for style in strategy[:stages]], float)
    values[:, _LOG] = np.log(values[:, _LOG])
    genes = (values - _LOW) / (_HIGH - _LOW)
    return np.where(_IS_CHANCE, np.sqrt(genes.clip(0)), genes).clip(0, 1).ravel()


def at_random(rng: np.random.Generator) -> np.ndarray:
    return rng.random(STAGES * len(SPANS))


def to_strategy(genes: np.ndarray) -> Strategy:
    """A gene past its span counts as its end, so that "never" is easy to find."""
    shares = np.reshape(genes, (-1, len(SPANS))).clip(0, 1)
    values = _LOW + np.where(_IS_CHANCE, shares**2, shares) * (_HIGH - _LOW)
    values[:, _LOG] = np.exp(values[:, _LOG])
    styles = [Style(*row) for row in values.round(3).tolist()]
    return Strategy(*(styles * STAGES)[:STAGES])

"""A survey of other numbers, for ones under which every action is worth playing."""

from collections.abc import Sequence
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from hiddenroles.engine.settings import read_settings
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion.style import Strategy
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.intervals import Z
from tools.search import arena
from tools.search.genes import to_strategy
from tools.search.known import FIRST_GUESS, waiting_first
from tools.search.self_play import PLAYERS, Search, rates

NUMBERS = [setting for setting in GAME.settings.values() if setting.about.advanced]
WANTED_ROUNDS = range(15, 26)
LIKELY_ROUNDS = range(8, 31)
"""The first guess's median, for numbers that are worth a search."""
ROUND_CAP = 60
MATCHES = 20_000
WAITS = 5, 10, 40
"""The rounds of Save with which the plans to wait begin."""


class Balance(NamedTuple):
    """How some numbers play, once a strategy has adapted to them."""

    numbers: dict[str, int]
    rounds: float
    waiting: float
    """How many times as often the best plan that begins with Saves wins among such players."""
    worth: dict[str, float]
    """The win rate that one of them loses when it is denied each action."""

    @property
    def idle_actions(self) -> list[str]:
        """Those whose worth cannot be told from nothing."""
        noise = Z * sqrt(0.2 * 0.8 / MATCHES)
        return [action for action, worth in self.worth.items() if worth <= noise]

    @property
    def flaws(self) -> int:
        return len(self.idle_actions) + (self.waiting > 1) + (self.rounds not in WANTED_ROUNDS)

    def __str__(self) -> str:
        numbers = " ".join(f"{name}={value}" for name, value in self.numbers.items())
        worth = " ".join(f"{action} {100 * each:+.1f}" for action, each in self.worth.items())
        return (
            f"{self.flaws} flaws: {numbers or 'the book'} | {self.rounds} rounds"
            f" | waiting {self.waiting:.2f} | {worth}"
        )


def one_more_change(parents: Sequence[dict[str, int]]) -> list[dict[str, int]]:
    """All likely numbers that differ from the book's in one place more than a parent does."""
    children = {
        tuple(sorted({**parent, setting.name: value}.items()))
        for parent in parents
        for setting in NUMBERS
        for value in setting.numbers
        if setting.name not in parent and value != setting.default
    }
    return [*filter(_is_likely, map(dict, sorted(children)))]


def measure(numbers: dict[str, int], generations: int, seed: int, rounds: int = 0) -> Balance:
    """With `rounds`, the strategy is also hardened against so many best responses."""
    search = Search(_settings(numbers), np.random.default_rng(seed))
    player = _adapted(search, generations)
    for hardened, _pool in search.harden(player, rounds, generations // 2):
        player = hardened
    own = arena.play([player] * PLAYERS, search.settings, MATCHES, search.seed())
    waiting = max(
        search.rates(waiting_first(player, wait), player, MATCHES // 4).ratio for wait in WAITS
    )
    worth = {
        action: own.won.mean() - search.rates(player.without(action), player, MATCHES).lone
        for action in ACTIONS
    }
    return Balance(numbers, round(np.median(own.rounds)), waiting, worth)


def summary(found: Sequence[Balance]) -> str:
    """How many meet each condition."""
    counts = {
        "of the wanted length": sum(each.rounds in WANTED_ROUNDS for each in found),
        "where waiting does not pay": sum(each.waiting <= 1 for each in found),
        **{f"where {a} pays": sum(a not in each.idle_actions for each in found) for a in ACTIONS},
        "with no flaw": sum(not each.flaws for each in found),
    }
    return f"Of {len(found)}: " + ", ".join(f"{count} {what}" for what, count in counts.items())


def _adapted(search: Search, generations: int) -> Strategy:
    """Plain self-play from the first guess: it learns to beat its recent selves.

    It goes round in circles, so the answer is the average of its later selves.
    """
    optimiser = search.optimiser(FIRST_GUESS, 0.1)
    selves = [optimiser.genes]
    for _ in range(generations):
        recent = search.rng.integers(len(selves) // 2, len(selves), 3)
        rivals = [to_strategy(selves[n]) for n in recent]
        optimiser.improve(partial(_loss, search.settings, rivals, search.matches // 3))
        selves.append(optimiser.genes)
    return to_strategy(np.mean(selves[len(selves) // 2 :], axis=0))


def _loss(
    settings: Settings, rivals: Sequence[Strategy], matches: int, player: Strategy, seed: int
) -> float:
    wins = [rates(settings, player, each, matches, seed + n).lone for n, each in enumerate(rivals)]
    own = arena.play([player] * PLAYERS, settings, matches, seed)
    waiter = waiting_first(player, WAITS[seed % len(WAITS)])
    # Left to itself, self-play ends in endless Steals, and forgets how to deal with a waiter.
    return (
        3 * np.mean(own.rounds == settings.round_cap)
        + PLAYERS * max(0, rates(settings, waiter, player, matches, seed).lone - 1 / PLAYERS)
        - PLAYERS * np.mean(wins)
    )


def _settings(numbers: dict[str, int]) -> Settings:
    return read_settings(Settings, {"round_cap": ROUND_CAP, **numbers})


def _is_likely(numbers: dict[str, int]) -> bool:
    rounds = arena.play([FIRST_GUESS] * PLAYERS, _settings(numbers), 200, seed=0).rounds
    return round(np.median(rounds)) in LIKELY_ROUNDS

"""A survey of other numbers, for ones under which every action is worth playing."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from hiddenroles.engine.settings import read_settings
from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.rules.messages import ACTIONS
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.kit.intervals import Z
from tools.search import arena
from tools.search.known import FIRST_GUESS, waiting_first
from tools.search.self_play import PLAYERS, Search

NUMBERS = [setting for setting in GAME.settings.values() if setting.about.advanced]
WANTED_ROUNDS = range(15, 26)
LIKELY_ROUNDS = range(8, 31)
"""The first guess's median, for numbers that are worth a search."""
ROUND_CAP = 60
MATCHES = 10_000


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


def candidates(tries: list[int], rng: np.random.Generator) -> Iterator[dict[str, int]]:
    """Each likely change of one number, and then so many at random of two, of three and so on."""
    others = {s.name: [value for value in s.numbers if value != s.default] for s in NUMBERS}
    singles = ({name: value} for name, values in others.items() for value in values)
    yield from filter(_is_likely, singles)
    for changes, wanted in enumerate(tries, 2):
        seen: list[dict[str, int]] = []
        while len(seen) < wanted:
            names = rng.choice(list(others), changes, replace=False)
            numbers = {name: int(rng.choice(others[name])) for name in others if name in names}
            if numbers not in seen and _is_likely(numbers):
                seen.append(numbers)
                yield numbers


def measure(numbers: dict[str, int], generations: int, seed: int, rounds: int = 0) -> Balance:
    """With `rounds`, the strategy is also hardened against so many best responses."""
    search = Search(_settings(numbers), np.random.default_rng(seed))
    player = search.adapt(FIRST_GUESS, generations)
    for hardened, _pool in search.harden(player, rounds, generations // 2):
        player = hardened
    own = arena.play([player] * PLAYERS, search.settings, MATCHES, search.seed())
    waiting = max(
        search.rates(waiting_first(player, wait), player, MATCHES // 4).ratio
        for wait in (5, 10, 40)
    )
    worth = {
        action: own.won.mean() - search.rates(player.without(action), player, MATCHES).lone
        for action in ACTIONS
    }
    return Balance(numbers, round(np.median(own.rounds)), waiting, worth)


def _settings(numbers: dict[str, int]) -> Settings:
    return read_settings(Settings, {"round_cap": ROUND_CAP, **numbers})


def _is_likely(numbers: dict[str, int]) -> bool:
    rounds = arena.play([FIRST_GUESS] * PLAYERS, _settings(numbers), 200, seed=0).rounds
    return round(np.median(rounds)) in LIKELY_ROUNDS

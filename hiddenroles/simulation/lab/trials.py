"""Trials: who plays in them, and playing their many matches, of which only sums are kept."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

from hiddenroles.engine.settings import SettingValue, read_settings
from hiddenroles.games import GAMES, game_named
from hiddenroles.kit.game import AnyGame
from hiddenroles.progress import progress_bar
from hiddenroles.simulation.arguments import Bots, check_size
from hiddenroles.simulation.bot_match import Plan, make_plan
from hiddenroles.simulation.lab.figures import ShareSums, Tally
from hiddenroles.simulation.run import batches, in_parallel

USUAL_PLAYERS = 5


def lab_games() -> list[AnyGame]:
    """The games that the Explorer's lab offers. Those with actions to count come first."""
    return sorted(GAMES.values(), key=lambda game: not game.lab.actions)


def game_or_default(name: str | None) -> AnyGame:
    """The named game, or else the first that the lab offers.

    The built-in games come first in the registry, so no installed game can change the default.
    """
    return lab_games()[0] if name is None else game_named(name)


class LabSeating(NamedTuple):
    """What the trials of one question share."""

    game: AnyGame
    players: int
    bots: Bots
    seed: int

    @classmethod
    def of(
        cls, name: str | None, players: int | None = None, bots: Bots | None = None, seed: int = 0
    ) -> Self:
        """Fill in five players or the nearest number, and the bot that plays most like people."""
        game = game_or_default(name)
        if players is None:
            counts = game.rules.player_counts(game.rules.settings())
            players = min(counts, key=lambda count: abs(count - USUAL_PLAYERS))
        return cls(game, players, game.bots.usual if bots is None else bots, seed)

    def plan(self, settings: Mapping[str, object] | None, bots: Bots | None = None) -> Plan:
        lineup = self.bots if bots is None else bots
        return make_plan(self.game, self.players, lineup, settings, self.seed)

    def presets(self) -> dict[str, Mapping[str, SettingValue]]:
        """The settings of each preset that these bots can play, or else the game's defaults."""
        rules = self.game.rules
        presets = {
            name: preset.settings
            for name, preset in self.game.simulated_presets.items()
            if self.players in rules.player_counts(read_settings(rules.settings, preset.settings))
        }
        return presets or {"defaults": {}}


class Trial:
    """Matches to play. Several plans take turns, and the nth plan watches the nth seat."""

    def __init__(self, *plans: Plan) -> None:
        self.plans = plans

    def play(self, indexes: range) -> Tally:
        return sum(map(self._play_one, indexes), Tally())

    def _play_one(self, index: int) -> Tally:
        watched = index % len(self.plans)
        plan = self.plans[watched]
        simulated, lab = plan.bot_match(index), plan.game.lab
        result = simulated.play()
        sides = result.shares_won(plan.game.side_of)
        chosen = Counter(lab.chosen_actions(simulated.match.referee))
        return Tally(
            1,
            result.unit,
            Counter([round(result.length, 2)]),
            Counter([result.ending]),
            int(watched in result.winners),
            ShareSums.of_match(len(result.winners), len(plan.bots)),
            Counter(sides.keys()),
            sides,
            {name: ShareSums.of_match(chosen[name], chosen.total()) for name in lab.actions},
        )


def play_all(
    trials: Sequence[Trial], matches: int, jobs: int, progress: bool | None
) -> list[Tally]:
    """Play that many matches of each trial, under one progress bar."""
    check_size(matches, jobs, len(trials))
    tallies, total = dict.fromkeys(trials, Tally()), matches * len(trials)
    with progress_bar("Simulating", total, "matches", progress) as bar:

        def keep(task: tuple[Trial, range], tally: Tally) -> None:
            tallies[task[0]] += tally
            bar.advance(tally.matches)

        tasks = list(product(trials, batches(matches, total)))
        in_parallel(_play_batch, tasks, jobs, keep)
    return list(tallies.values())


def _play_batch(task: tuple[Trial, range]) -> Tally:
    trial, indexes = task
    return trial.play(indexes)


def play_a_while(
    trials: Sequence[Trial], tallies: Sequence[Tally], matches: int, seconds: float
) -> list[Tally]:
    """Play on for some seconds. The trials stay level, so a stopped run can still be compared."""
    tallies, deadline = list(tallies), time.monotonic() + seconds
    while True:
        done, number = min((tally.matches, number) for number, tally in enumerate(tallies))
        if done < matches:
            tallies[number] += trials[number].play(range(done, done + 1))
        if done >= matches or time.monotonic() >= deadline:
            return tallies

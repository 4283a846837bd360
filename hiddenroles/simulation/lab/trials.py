"""Trials: many matches at one table, of which only running sums are kept."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hiddenroles.engine.messages import Ending
from hiddenroles.simulation.lab.figures import Figure, ShareSums, rate
from hiddenroles.simulation.limits import check_size
from hiddenroles.simulation.plan import Plan
from hiddenroles.simulation.run import BATCH, in_parallel


@dataclass(frozen=True)
class Tally:
    """What a trial's matches add up to. It is the same however they were shared out."""

    matches: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    wins: int = 0
    """Those of the watched seat."""
    winners: ShareSums = field(default_factory=ShareSums)
    """Among all seats."""
    actions: Mapping[str, ShareSums] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        if not self.matches:
            return other
        return Tally(
            self.matches + other.matches,
            self.rounds + other.rounds,
            self.endings + other.endings,
            self.wins + other.wins,
            self.winners.plus(other.winners),
            {name: sums.plus(other.actions[name]) for name, sums in self.actions.items()},
        )

    def share_ending(self, ending: Ending) -> Figure:
        return rate(self.endings[ending], self.matches)


class Trial(NamedTuple):
    """Its plans take turns, and each watches the seat of its own number. Most have one plan."""

    plans: tuple[Plan, ...]

    def play(self, indexes: range) -> Tally:
        return sum(map(self._play_one, indexes), Tally())

    def _play_one(self, index: int) -> Tally:
        watched = index % len(self.plans)
        plan = self.plans[watched]
        simulated, lab = plan.bot_match(index), plan.game.lab
        result = simulated.play()
        chosen = Counter(lab.chosen_actions(simulated.match.referee))
        return Tally(
            1,
            Counter([result.rounds or 0]),
            Counter([result.ending]),
            int(watched in result.winners),
            ShareSums.of_match(len(result.winners), len(plan.bots)),
            {name: ShareSums.of_match(chosen[name], chosen.total()) for name in lab.actions},
        )


def play_all(trials: Sequence[Trial], matches: int, jobs: int, progress: bool) -> list[Tally]:
    from tqdm import tqdm

    check_size(matches, jobs, len(trials))
    tallies = [Tally()] * len(trials)
    batches = [
        (number, trial, range(start, min(start + BATCH, matches)))
        for number, trial in enumerate(trials)
        for start in range(0, matches, BATCH)
    ]
    with tqdm(total=matches * len(trials), unit="match", leave=False, disable=not progress) as bar:

        def keep(played: tuple[int, Tally]) -> None:
            number, tally = played
            tallies[number] += tally
            bar.update(tally.matches)

        in_parallel(_play_batch, batches, jobs, keep)
    return tallies


def _play_batch(number: int, trial: Trial, indexes: range) -> tuple[int, Tally]:
    return number, trial.play(indexes)


def play_a_while(
    trials: Sequence[Trial], tallies: Sequence[Tally], matches: int, seconds: float
) -> list[Tally]:
    """The tallies after some more matches. They stay level, so a stop leaves a whole picture."""
    tallies, deadline = list(tallies), time.monotonic() + seconds
    while True:
        done, number = min((tally.matches, number) for number, tally in enumerate(tallies))
        if done < matches:
            tallies[number] += trials[number].play(range(done, done + 1))
        if done >= matches or time.monotonic() >= deadline:
            return tallies

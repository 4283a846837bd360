"""Trials: many matches at one table, of which only running sums are kept."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from hiddenroles.engine.messages import Ending
from hiddenroles.progress import progress_bar
from hiddenroles.simulation.lab.figures import Figure, ShareSums, pooled_share, rate
from hiddenroles.simulation.limits import check_size
from hiddenroles.simulation.plan import Plan
from hiddenroles.simulation.run import batches, in_parallel


@dataclass(frozen=True)
class Tally:
    """The sums of a trial's matches. They are the same however the matches were shared out."""

    matches: int = 0
    unit: str = "rounds"
    """The unit of `lengths`: rounds, or minutes in a game that counts no rounds."""
    lengths: Counter[float] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    wins: int = 0
    """The matches that the watched seat won."""
    winners: ShareSums = field(default_factory=ShareSums)
    """The winning seats among all seats."""
    sides_dealt: Counter[str] = field(default_factory=Counter)
    sides_won: Mapping[str, Fraction] = field(default_factory=dict)
    actions: Mapping[str, ShareSums] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        if not self.matches:
            return other
        dealt = self.sides_dealt + other.sides_dealt
        return Tally(
            self.matches + other.matches,
            self.unit,
            self.lengths + other.lengths,
            self.endings + other.endings,
            self.wins + other.wins,
            self.winners.plus(other.winners),
            dealt,
            {s: self.sides_won.get(s, 0) + other.sides_won.get(s, Fraction()) for s in dealt},
            {name: sums.plus(other.actions[name]) for name, sums in self.actions.items()},
        )

    def ending_share(self, ending: Ending) -> Figure:
        return rate(self.endings[ending], self.matches)

    def side_rate(self, side: str) -> Figure:
        """How often a seat of this side wins."""
        return rate(float(self.sides_won.get(side, 0)), self.sides_dealt[side])

    def action_share(self, action: str) -> Figure:
        return pooled_share(self.actions.get(action, ShareSums()))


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
    tallies, parts = [Tally()] * len(trials), batches(matches, matches * len(trials))
    tasks = [(number, trial, part) for number, trial in enumerate(trials) for part in parts]
    with progress_bar("Simulating", matches * len(trials), "matches", progress) as bar:

        def keep(played: tuple[int, Tally]) -> None:
            number, tally = played
            tallies[number] += tally
            bar.advance(tally.matches)

        in_parallel(_play_batch, tasks, jobs, keep)
    return tallies


def _play_batch(number: int, trial: Trial, indexes: range) -> tuple[int, Tally]:
    return number, trial.play(indexes)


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

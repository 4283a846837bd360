"""The question "Bot against bot": each bot alone at a table full of each other bot."""

from collections.abc import Sequence
from itertools import product

from hiddenroles.i18n import N_
from hiddenroles.simulation.lab.comparing import duel_trials
from hiddenroles.simulation.lab.figures import Figure, rate
from hiddenroles.simulation.lab.seating import LabSeating
from hiddenroles.simulation.lab.trials import Tally
from hiddenroles.simulation.lineup import read_bots
from hiddenroles.web.explorer.lab.base import HouseRules
from hiddenroles.web.explorer.lab.question import LabQuestion
from hiddenroles.web.explorer.lab.running import Run, Runner


class Duels(LabQuestion):
    label = N_("Bot against bot")
    heading = N_("Which way of playing wins?")
    invitation = N_("Under your house rules, each chosen bot sits alone at a table of each other.")

    def start(self, rules: HouseRules, seating: LabSeating, matches: int, runner: Runner) -> None:
        bots = read_bots(self.game, seating.bots)
        pairs = list(product(bots, bots))
        run = Run(duel_trials(seating, pairs, rules), matches)

        def draw(played: tuple[int, list[Figure]]) -> None:
            rates = {(a.name, b.name): r for (a, b), r in zip(pairs, played[1], strict=True)}
            self.answer.html = self.render(
                "duels", rates=rates, seating=seating, matches=played[0], rules=rules
            )

        runner.start(run, _win_rates, draw)


def _win_rates(tallies: Sequence[Tally]) -> tuple[int, list[Figure]]:
    """The fewest matches of any trial, and each trial's win rate."""
    return min(t.matches for t in tallies), [rate(t.wins, t.matches) for t in tallies]
